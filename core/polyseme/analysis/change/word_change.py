"""How much does one word's use differ among groups of documents? Its uses are compared, and not its senses."""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.encoders.reader import Reader
from polyseme.maths.separation import separation
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.finding.sample import capitals_of, evenly
from polyseme.text.tokenised import REPEAT

SAMPLED_USES = 600
SHUFFLES = 59
MOST_GROUPS = 40

# The correlation assumed between two uses in one document. It sets only how much a long document counts.
_ALIKE = 0.15
_MOST_IN_A_DOCUMENT = 10
_FEWEST_DOCUMENTS = 2


class Readings(NamedTuple):
    """Some uses of a word, in the text's order. Each has its document, its reading, and `capitals_of` it."""

    uses: Uses
    documents: np.ndarray
    vectors: np.ndarray
    capitals: np.ndarray

    def take(self, rows: np.ndarray) -> "Readings":
        return Readings(self.uses.take(rows), self.documents[rows], self.vectors[rows], self.capitals[rows])

    def by_document(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The documents, their mean readings, and how many independent uses each is worth."""
        documents, firsts, sizes = np.unique(self.documents, return_index=True, return_counts=True)
        means = np.add.reduceat(self.vectors, firsts) / sizes[:, None].astype(np.float32)
        return documents, means, sizes / (1 + _ALIKE * (sizes - 1))


class Change(NamedTuple):
    """`scores` has the real one, and then one for each shuffle. `Sides.at(group)` are the two that differ most.

    `capitalised` is the share of uses with a capital, on the side that has more.
    """

    scores: np.ndarray
    group: int
    capitalised: float


def reader_of(model: Contents) -> Reader:
    method = model.using("uses").method
    assert isinstance(method, ByUses)
    return method.part.reader


def sample_uses(corpus: Corpus, uses: Uses, grouping: Grouping, most: int = SAMPLED_USES) -> Uses:
    """From as many documents as may be, shared fairly among the groups. Copied sentences are left out.

    Every document gives up to the same number of uses, whatever its group, so that documents can be shuffled.
    """
    documents, groups = corpus.documents_of(uses.places), grouping.groups
    rows = np.flatnonzero((groups[documents] >= 0) & (corpus.marks(uses.places) & REPEAT == 0))
    documents, firsts, sizes = np.unique(documents[rows], return_index=True, return_counts=True)
    if len(documents) > most:
        own, counts = groups[documents], np.bincount(groups[documents])
        largest = _largest(counts, grouping)
        quota = max(_fair_share(counts[largest], most, most), _FEWEST_DOCUMENTS)
        kept = np.sort(np.concatenate([np.flatnonzero(own == g)[evenly(counts[g], quota)] for g in largest.tolist()]))
        firsts, sizes = firsts[kept], sizes[kept]
    taken = sizes.clip(max=_fair_share(sizes, most, _MOST_IN_A_DOCUMENT))
    steps = np.arange(taken.sum()) - np.repeat(taken.cumsum() - taken, taken)
    return uses.take(rows[np.repeat(firsts, taken) + ((steps + 0.5) * np.repeat(sizes / taken, taken)).astype(int)])


def read_sample(corpus: Corpus, reader: Reader, uses: Uses, own: list[int]) -> Readings:
    """Uses with no context are left out."""
    windows = corpus.windows(uses)
    vectors = reader.read(reader.words_around(windows), own)
    readings = Readings(uses, corpus.documents_of(uses.places), vectors, capitals_of(windows, trusting=True))
    return readings.take(np.flatnonzero(vectors.any(axis=1)))


def shuffle_keys(documents: int) -> np.ndarray:
    """(documents, shuffles). All words are shuffled by the same keys, so words that go together still do."""
    return np.random.default_rng(0).integers(0, 1 << 16, (documents, SHUFFLES), np.uint16)


def measure_change(readings: Readings, grouping: Grouping, keys: np.ndarray) -> Change | None:
    """None unless two groups each have the word in two documents."""
    counts = np.bincount(grouping.groups[np.unique(readings.documents)] + 1, minlength=1)[1:]
    present = _largest(counts, grouping)
    if len(present := np.sort(present[counts[present] >= _FEWEST_DOCUMENTS])) < 2:
        return None
    readings = readings.take(np.flatnonzero(np.isin(grouping.groups[readings.documents], present)))
    documents, means, weights = readings.by_document()
    groups = np.searchsorted(present, grouping.groups[documents])
    # Each group keeps its number of this word's documents: a word that is merely commoner in one has not changed.
    deals = np.vstack([groups, np.sort(groups)[keys[documents].T.argsort(axis=1, kind="stable").argsort(axis=1)]])
    scores = separation(means, weights, deals, present if grouping.ordered else None)

    places = np.arange(len(present))
    sides = (places[1:, None] <= groups if grouping.ordered else places[:, None] == groups) * weights
    sizes, pulls = sides.sum(axis=1), sides @ (means - weights @ means / weights.sum())
    best = int((np.square(pulls).sum(axis=1) / (sizes * (weights.sum() - sizes))).argmax())
    inside, telling = sides[best, np.searchsorted(documents, readings.documents)] > 0, ~np.isnan(readings.capitals)
    capitals = [readings.capitals[telling & side] for side in (inside, ~inside)]
    capitalised = max(own.sum() / max(len(own), 1) for own in capitals)
    return Change(scores, int(present[best + grouping.ordered]), float(capitalised))


def _largest(counts: np.ndarray, grouping: Grouping) -> np.ndarray:
    """The groups that are compared: every period, or the categories with most of the word's documents."""
    return np.argsort(-counts, kind="stable")[: None if grouping.ordered else MOST_GROUPS]


def _fair_share(sizes: np.ndarray, total: int, most: int) -> int:
    """The most that each may give, and at least one, if together they are to give no more than `total`."""
    return max(int((np.minimum(sizes[:, None], np.arange(1, most + 1)).sum(axis=0) <= total).sum()), 1)
