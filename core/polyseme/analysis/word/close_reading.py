"""What would reading a word closely take, and is it called for?"""

from polyseme.contents import Contents
from polyseme.encoders.pretrained.checkpoint import is_pretrained
from polyseme.senses.finding.drafting import CLOSE_USES


def uses_to_read(model: Contents, word: str) -> int:
    return min(len(model.by_uses.part.finder(model.query(word)).sample), CLOSE_USES)


def has_only_bags(model: Contents, word: str) -> bool:
    """Whether the word's senses are a draft from bags of words, which nobody has worked on."""
    part, query = model.by_uses.part, model.query(word)
    return not (part.encoder.guesses or is_pretrained(part.drafted_by(query)) or model.method.entry(query))
