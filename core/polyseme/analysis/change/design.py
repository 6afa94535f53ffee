"""Which stretches of the text does a test of change count, on which side, and which are shuffled together?"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.corpus.grouping import Grouping
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.text.tokenised import REPEAT

SHUFFLES = 59

_SHUFFLED_ROWS = np.arange(1, 1 + SHUFFLES)[:, None]
_designs: WeakKeyDictionary[Grouping, "Design"] = WeakKeyDictionary()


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


class Design(NamedTuple):
    """The arrays have a row for each *stretch*: a document or, where those are too few, a passage of one.

    `starts` has its first token. `groups` is -1 for one that is not counted, such as the second version of a text. A
    *cell* is a unit's text in one group; `units` and `cells` name each by its first stretch. `standing_in` marks the
    copies that are counted in place of their originals. `sizes` has each group's number of cells.
    """

    ordered: bool
    starts: np.ndarray
    groups: np.ndarray
    units: np.ndarray
    cells: np.ndarray
    standing_in: np.ndarray
    sizes: np.ndarray

    def stretches_of(self, uses: Uses) -> np.ndarray:
        return self.starts.searchsorted(uses.places, side="right") - 1

    def counted(self, corpus: Corpus, uses: Uses) -> Uses:
        """The uses that lie in the groups, with one version of each text and of each sentence."""
        stretches = self.stretches_of(uses)
        original = (corpus.marks(uses.places) & REPEAT == 0) | self.standing_in[stretches]
        return uses.take(np.flatnonzero((self.groups[stretches] >= 0) & original))

    def deals(self, cells: np.ndarray) -> np.ndarray:
        """(1 + SHUFFLES, cells): these cells' groups, and then their groups in each shuffle.

        Whole units trade places with those that lie in as many groups, and a unit's cells with each other. So each
        group keeps its number of cells. All words are shuffled by the same keys, and words that go together still do.
        """
        groups, ordered = self.groups[cells], np.sort(own := self.units[cells])
        units = ordered.searchsorted(own)
        sizes = ordered.searchsorted(own, side="right") - units
        # Sorted by these keys, each unit's cells stand together, among the units of its size.
        keys = _random_bits(own, SHUFFLES, 0) << np.uint64(32) | (sizes << 54 | units << 20).astype(np.uint64)
        if sizes.max() > 1:
            keys |= _random_bits(cells, SHUFFLES, 1) >> np.uint64(2)
        deals = np.empty((1 + SHUFFLES, len(cells)), np.int64)
        deals[0], deals[_SHUFFLED_ROWS, keys.argsort(axis=1)] = groups, groups[np.lexsort((groups, units, sizes))]
        return deals


def design_of(corpus: Corpus, grouping: Grouping) -> Design:
    if grouping not in _designs:
        _designs[grouping] = _design(corpus.document_tokens.astype(np.int64), grouping)
    return _designs[grouping]


def _design(firsts: np.ndarray, grouping: Grouping) -> Design:
    lengths, count = np.diff(firsts), len(grouping.groups)
    groups = np.where(_versions_counted(lengths, grouping), grouping.groups, -1)
    documents, starts, units = np.arange(count), firsts[:-1], grouping.units
    if grouping.passage_words:
        pieces = np.where(groups < 0, 1, np.round(lengths / grouping.passage_words).clip(1)).astype(np.int64)
        documents = np.repeat(documents, pieces)
        units = np.arange(len(documents))
        steps = units - (pieces.cumsum() - pieces)[documents]
        starts, groups = firsts[documents] + steps * lengths[documents] // pieces[documents], groups[documents]
    _, cells, rows = np.unique(units * (len(grouping.labels) + 1) + groups, return_index=True, return_inverse=True)
    sizes = np.bincount(groups[cells] + 1, minlength=len(grouping.labels) + 1)[1:]
    standing_in = grouping.originals[documents] != documents
    return Design(grouping.ordered, starts, groups, units, cells[rows], standing_in, sizes)


def _versions_counted(lengths: np.ndarray, grouping: Grouping) -> np.ndarray:
    """A mask of one document from each family of near copies: in the earliest period, and otherwise at random.

    To take the first would give all the stories that two newspapers share to the one that was read first. An excerpt
    does not stand for the whole.
    """
    inside, longest = np.flatnonzero(grouping.groups >= 0), np.zeros(len(lengths), np.int64)
    families = grouping.originals[inside]
    np.maximum.at(longest, families, lengths[inside])
    excerpts = 2 * lengths[inside] < longest[families]
    periods = grouping.groups[inside] if grouping.dated and grouping.ordered else np.zeros_like(inside)
    order = np.lexsort((_random_bits(inside, 1, 2)[0], periods, excerpts, families))
    counted = np.zeros(len(lengths), bool)
    counted[inside[order[np.diff(families[order], prepend=-1) != 0]]] = True
    return counted


def _random_bits(numbers: np.ndarray, draws: int, seed: int) -> np.ndarray:
    """(draws, numbers): 22 bits that depend only on the number, the draw and the seed."""
    mixed = numbers.astype(np.uint64) << np.uint64(16) | np.arange(draws, dtype=np.uint64)[:, None] * 4 + seed
    for factor in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed ^= mixed >> np.uint64(30)
        mixed *= np.uint64(factor)
    return mixed >> np.uint64(42)
