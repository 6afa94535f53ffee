"""Which sentences and documents show each sense best?"""

from weakref import WeakKeyDictionary

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.stream import Line, Uses, sampled_rows
from polyseme.senses.inventory import Inventory, Occurrences
from polyseme.spaces.trained import Citation, Example
from polyseme.text.tokenised import SENTENCE

_USES_CONSIDERED = 300
_LINES_READ = 40
# A sentence of fewer or more words is hard to read as an example.
_EASY_WORDS = (6, 35)
_LONGEST_SIDE = 60

# Every click on a word's page asks for its examples again.
_filed: WeakKeyDictionary[Inventory, list[Occurrences]] = WeakKeyDictionary()


def file_examples(model: Contents, word: str) -> list[Occurrences]:
    """Examples for each of the word's senses. With text, they are whole, typical sentences from different documents."""
    if (inventory := model.inventory(word)) not in _filed:
        _filed[inventory] = _from_lines(model, word, inventory) if model.has_text else inventory.saved_occurrences()
    return _filed[inventory]


def _from_lines(model: Contents, word: str, inventory: Inventory) -> list[Occurrences]:
    uses = model.corpus.find(model.query(word))
    uses = uses.take(sampled_rows(model.corpus, uses, _USES_CONSIDERED))
    tags = inventory.tag(model.corpus, uses, typicality=True)
    lengths = (model.corpus.windows(uses, _LONGEST_SIDE, SENTENCE).words >= 0).sum(axis=1) + uses.lengths
    order = np.lexsort((-tags.typicality, (lengths < _EASY_WORDS[0]) | (lengths > _EASY_WORDS[1])))
    return [
        _occurrences(model, uses.take(order[tags.senses[order] == sense][:_LINES_READ]))
        for sense in range(len(inventory.senses))
    ]


def _occurrences(model: Contents, best_first: Uses) -> Occurrences:
    lines = sorted(model.corpus.lines(best_first, _LONGEST_SIDE, SENTENCE), key=lambda line: not _reads_well(line))
    chosen: dict[int, Line] = {}
    for line in lines:
        if all(line[3:] != other[3:] for other in chosen.values()):
            chosen.setdefault(line.document, line)
    examples = as_examples(model, list(chosen.values()))
    documents = [example.document for example in examples if any(example.document)]
    return Occurrences(examples[: model.trained.settings.examples or None], documents)


def as_examples(model: Contents, lines: list[Line]) -> list[Example]:
    sources = model.corpus.metadata.titles_and_links(line.document for line in lines)
    return [
        Example(before + word + after, Citation(*source), (len(before), len(before + word)))
        for (*_, before, word, after), source in zip(lines, sources, strict=True)
    ]


def _reads_well(line: Line) -> bool:
    """Whether the line is prose, and neither a heading nor the tail of something else."""
    sentence = line.before + line.word + line.after
    prose = sum(map(str.isalpha, sentence)) + sum(map(str.isspace, sentence)) >= 0.88 * len(sentence)
    return prose and not sentence[0].islower() and not sentence[-1].isalnum()
