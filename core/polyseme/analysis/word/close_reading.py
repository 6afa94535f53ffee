"""What would reading a word with a pretrained encoder take, and is it called for?"""

from polyseme.contents import Contents
from polyseme.encoders.bags import Bags
from polyseme.senses.by_uses.word import COUNTED_IF_SLOW


def uses_to_read(model: Contents, word: str) -> int:
    return min(model.word(word).lines.uses.size, COUNTED_IF_SLOW)


def is_read_closely(model: Contents, word: str) -> bool:
    return model.word(word).encoder.slow


def has_only_bags(model: Contents, word: str) -> bool:
    """Whether the word's senses are a draft from bags of words, which nobody has worked on."""
    return type((opened := model.word(word)).encoder) is Bags and not opened.edited
