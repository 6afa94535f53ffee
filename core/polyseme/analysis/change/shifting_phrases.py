"""Which of a word's collocations belong to one side of a comparison, such as its earlier or its later uses?"""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.change.design import design_of
from polyseme.analysis.lines.uses import find_uses
from polyseme.contents import Contents
from polyseme.corpus.collocations import Phrase, adjoining, find_collocations
from polyseme.corpus.grouping import Grouping
from polyseme.maths.vectors import evenly

_USES_A_SIDE = 20_000
# A phrase is listed if it is this many times as common on its side, and this many standard errors commoner.
_LEAST_RATIO, _LEAST_ERRORS = 2, 1.96


class Sides(NamedTuple):
    """Two sets of a grouping's groups. `of_groups` has the side of each, which is 0 or 1."""

    labels: tuple[str, str]
    of_groups: np.ndarray

    @classmethod
    def at(cls, grouping: Grouping, group: int) -> "Sides":
        """Sets the periods before this one against the rest, or this category against the others."""
        places, labels = np.arange(len(grouping.labels)), grouping.labels
        if len(labels) == 2:
            return cls((labels[0], labels[1]), places)
        if not grouping.ordered:
            return cls((labels[group], "the others"), (places != group).astype(int))
        start = labels[group].partition("\N{EN DASH}")[0]
        return cls((f"before {start}", f"from {start}"), (places >= group).astype(int))


class Shift(NamedTuple):
    """A phrase, its words `before` and `after` the word, and its share of the word's uses on each side."""

    phrase: str
    before: list[str]
    after: list[str]
    shares: tuple[float, float]


def middle_group(model: Contents, word: str, grouping: Grouping) -> int:
    """The period that best halves the word's uses, or the category that has most."""
    groups = grouping.groups[model.corpus.documents_of(find_uses(model, word).places)]
    uses = np.bincount(groups + 1, minlength=len(grouping.labels) + 1)[1:]
    if not grouping.ordered or len(uses) < 2:
        return int(uses.argmax())
    return 1 + int(np.abs(uses.cumsum()[:-1] - uses.sum() / 2).argmin())


def shifting_phrases(model: Contents, word: str, grouping: Grouping, sides: Sides) -> tuple[list[Shift], list[Shift]]:
    """The collocations that mark the first side and those that mark the second, the largest difference first."""
    corpus, vocabulary, design = model.corpus, model.vocabulary, design_of(model.corpus, grouping)
    uses = design.counted(corpus, find_uses(model, word))
    side = sides.of_groups[design.groups[design.stretches_of(uses)]]
    halves = [(own := np.flatnonzero(side == number))[evenly(len(own), _USES_A_SIDE)] for number in range(2)]
    found: tuple[list[Shift], list[Shift]] = [], []
    if not all(map(len, halves)):
        return found
    uses, side = uses.take(np.concatenate(halves)), side[np.concatenate(halves)]
    around = corpus.lexicon.translate(adjoining(corpus.windows(uses, 2)), vocabulary)
    units = np.unique(design.units[design.stretches_of(uses)], return_inverse=True)[1]
    for number, shifts in enumerate(found):
        own = side == number
        for phrase in find_collocations(around[own], vocabulary.counts, model.trained.corpus["words"]):
            has = _stands_in(around, phrase)
            # A score test whose variance comes from whole units, so that one text's or author's refrain is no change.
            by_unit = np.bincount(units, (has - has.mean()) * (own - own.mean()))
            clear = by_unit.sum() >= _LEAST_ERRORS * np.linalg.norm(by_unit)
            if clear and has[own].mean() >= _LEAST_RATIO * has[~own].mean():
                before, after = vocabulary.spell(phrase.before), vocabulary.spell(phrase.after)
                shares = float(has[side == 0].mean()), float(has[side == 1].mean())
                shifts.append(Shift(" ".join([*before, model.query(word).name, *after]), before, after, shares))
        shifts.sort(key=lambda shift: -abs(shift.shares[0] - shift.shares[1]))
    return found


def _stands_in(around: np.ndarray, phrase: Phrase) -> np.ndarray:
    return (around[:, 2 - len(phrase.before) : 2 + len(phrase.after)] == [*phrase.before, *phrase.after]).all(axis=1)
