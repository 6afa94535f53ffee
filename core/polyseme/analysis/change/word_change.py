"""How much does one word's use differ among groups of documents? Its uses are compared, and not its senses."""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.change.design import Design
from polyseme.corpus.capitals import capitalised_share, capitals_of_tokens
from polyseme.corpus.kept import Corpus
from polyseme.corpus.sampling import sampled_rows
from polyseme.corpus.stream import Uses
from polyseme.encoders.base import Encoder
from polyseme.encoders.store import readings_of
from polyseme.maths.separation import likeness_of_sets, separation
from polyseme.maths.vectors import edges_of_runs, evenly, have_length
from polyseme.senses.drafts.draft import SAMPLED_USES as DRAFTED_USES

SAMPLED_USES = 600
MOST_GROUPS = 40
# Each side of a comparison needs this many uses, in this many independent units or in all that it has.
USES_A_SIDE, UNITS_A_SIDE = 10, 3

# The correlation assumed between two uses in one unit. It sets only how much a long document counts.
_ALIKE = 0.15
_MOST_IN_A_DOCUMENT = 10
_FEWEST_UNITS = 2
# Sides are unequal if one has this many times the weight of the other.
_UNEQUAL = 1.5


class Sample(NamedTuple):
    """Some uses of a word. Each has its stretch of a `Design`, its reading, and its capital.

    `everywhere` has the stretch of each use that the sample was drawn from.
    """

    uses: Uses
    stretches: np.ndarray
    vectors: np.ndarray
    capitals: np.ndarray
    everywhere: np.ndarray

    def take(self, rows: np.ndarray) -> "Sample":
        return Sample(
            self.uses.take(rows), self.stretches[rows], self.vectors[rows], self.capitals[rows], self.everywhere
        )


class Change(NamedTuple):
    """`separation` is for the real groups, and then for each shuffle. `Sides.at(group)` are the two that differ most.

    `capitalised` is the share of uses with a capital, on the side that has more.
    """

    separation: np.ndarray
    group: int
    capitalised: float


def drawn_uses(corpus: Corpus, uses: Uses, design: Design, encoder: Encoder) -> tuple[Uses, np.ndarray, np.ndarray]:
    """Some of the uses that the design counts; their stretches; and the stretches of all that they were drawn from.

    A slow encoder's are drawn from the sentences that a build reads first.
    """
    counted = design.counted(corpus, uses)
    if encoder.slow:
        counted = counted.take(sampled_rows(corpus, counted, DRAFTED_USES))
    rows = sample_rows(everywhere := design.stretches_of(counted), design)
    return counted.take(rows), everywhere[rows], everywhere


def read_sample(corpus: Corpus, uses: Uses, design: Design, encoder: Encoder) -> Sample:
    """Uses with no context are left out."""
    some, stretches, everywhere = drawn_uses(corpus, uses, design, encoder)
    vectors, capitals = readings_of(encoder, corpus, some), capitals_of_tokens(corpus.marks(some.places))
    return Sample(some, stretches, vectors, capitals, everywhere).take(np.flatnonzero(have_length(vectors)))


def sample_rows(stretches: np.ndarray, design: Design, most: int = SAMPLED_USES) -> np.ndarray:
    """Of uses in these rising `stretches`: from as many cells as may be, shared fairly among the groups.

    Every cell gives up to the same number of uses, whatever its group, so that cells can be shuffled.
    """
    rows, cells, firsts, sizes = _by_cell(stretches, design)
    limit = _MOST_IN_A_DOCUMENT * (len(edges_of_runs(stretches)) - 1) // max(len(cells), 1)
    if len(cells) > most:
        own, counts = design.groups[cells], np.bincount(design.groups[cells])
        largest = _largest(counts, design)
        quota = max(_fair_share(counts[largest], most, most), _FEWEST_UNITS)
        kept = np.sort(np.concatenate([np.flatnonzero(own == g)[evenly(counts[g], quota)] for g in largest.tolist()]))
        firsts, sizes = firsts[kept], sizes[kept]
    taken = sizes.clip(max=_fair_share(sizes, most, min(limit, most)))
    steps = np.arange(taken.sum()) - (taken.cumsum() - taken).repeat(taken)
    return np.sort(rows[firsts.repeat(taken) + ((steps + 0.5) * (sizes / taken).repeat(taken)).astype(int)])


def measure_change(readings: Sample, design: Design) -> Change | None:
    """None unless the word has enough uses on both sides of some division of the groups."""
    rows, cells, _, sizes = _by_cell(readings.stretches, design)
    uses = np.bincount(design.groups[readings.everywhere] + 1, minlength=len(design.sizes) + 1)[1:]
    units = np.bincount(design.groups[cells] + 1, minlength=len(uses) + 1)[1:]
    # Periods are judged together with their neighbours, and a category by itself.
    usable = (units >= _FEWEST_UNITS) & (design.ordered | _enough(uses, units, design.sizes))
    present = np.sort(_largest(units * usable, design)[: usable.sum()])
    places = np.arange(len(present))
    sides = places[1:, None] <= places if design.ordered else places[:, None] == places
    tallies = np.array([uses, units, design.sizes])[:, present]
    (possible,) = (_enough(*tallies @ sides.T) & _enough(*tallies @ ~sides.T)).nonzero()
    if len(present) < 2 or not len(possible):
        return None

    numbers = np.full(len(uses) + 1, -1)
    numbers[present] = places
    compared = numbers[design.groups[cells]] >= 0
    rows, cells, sizes = rows[compared.repeat(sizes)], cells[compared], sizes[compared]
    vectors, weights = readings.vectors[rows], sizes / (1 + _ALIKE * (sizes - 1))
    # Each group keeps its number of this word's cells: a word that is merely commoner in one has not changed.
    deals, times = numbers[design.deals(cells)], present if design.ordered else None
    likeness = likeness_of_sets(products := vectors @ vectors.T, sizes, weights)
    apart = separation(likeness, weights, deals, times)

    members = sides[possible][:, deals[0]] * weights
    pulls, amounts = ((members @ likeness.sum(axis=0)) * members).sum(axis=1), members.sum(axis=1)
    best = possible[(pulls / (amounts * (weights.sum() - amounts))).argmax()]
    inside = sides[best, deals[0]]
    # Seen from the mean of all uses, a small side lies far out, and would seem to have changed more. The test is not
    # misled, since its shuffles are as unequal. The distance must also hold from halfway between the sides.
    if (totals := np.bincount(inside, weights)).max() > _UNEQUAL * totals.min():
        halfway = likeness_of_sets(products, sizes, weights / totals[inside.astype(int)])
        apart[0, 0] = min(apart[0, 0], separation(halfway, weights, deals[:1], times)[0, 0])
    inside, capitals = inside.repeat(sizes), readings.capitals[rows]
    capitalised = max(capitalised_share(capitals[side]) for side in (inside, ~inside))
    return Change(apart, int(present[best + design.ordered]), capitalised)


def _enough(uses: np.ndarray, units: np.ndarray, all_units: np.ndarray) -> np.ndarray:
    return (uses >= USES_A_SIDE) & (units >= np.minimum(all_units, UNITS_A_SIDE))


def _largest(counts: np.ndarray, design: Design) -> np.ndarray:
    """The groups that are compared: every period, or the categories with most of the word's cells."""
    return np.argsort(-counts, kind="stable")[: None if design.ordered else MOST_GROUPS]


def _fair_share(sizes: np.ndarray, total: int, most: int) -> int:
    """The most that each may give, and at least one, if together they are to give no more than `total`."""
    return max(int((np.minimum(sizes[:, None], np.arange(1, most + 1)).sum(axis=0) <= total).sum()), 1)


def _by_cell(stretches: np.ndarray, design: Design) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The rows in the order of their cells; and each cell, with its first place in that order and its size."""
    rows = (cells := design.cells[stretches]).argsort(kind="stable")
    edges = edges_of_runs(cells := cells[rows])
    return rows, cells[edges[:-1]], edges[:-1], edges[1:] - edges[:-1]
