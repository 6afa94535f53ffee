"""How far does one word's meaning differ among groups of documents, and how far its subject?

Uses are compared in pairs, and not by their senses, since a draft may hold two meanings in one sense.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.analysis.change.design import Design
from polyseme.corpus.collocations import adjoining
from polyseme.corpus.facets import capitalised_share, capitals_of_tokens
from polyseme.corpus.stream import Uses, sampled_rows
from polyseme.encoders.base import Encoder
from polyseme.encoders.store import readings_of
from polyseme.maths.separation import cautious_distances, means_of_sets, sameness, squared_distances, standardised
from polyseme.maths.vectors import edges_of_runs, evenly, have_length, unit
from polyseme.senses.drafts.draft import SAMPLED_USES as DRAFTED_USES
from polyseme.senses.drafts.draft import Drafter, limit_of_word
from polyseme.spaces.trained import are_grammar
from polyseme.text.query import Query

# The kinds of difference, as the first index of an array. Unless the encoder `parts_meaning`, there is only the first.
MEANING, SUBJECT = 0, 1

SAMPLED_USES = 600
MOST_GROUPS = 40
# Each side of a comparison needs this many uses, in this many independent units or in all that it has.
USES_A_SIDE, UNITS_A_SIDE = 10, 3
# Two uses differ in meaning beyond this many times the distance that parts two senses. Nearer ones may differ only in
# their phrasing, as two centuries' uses of any word do. It holds for an encoder that `parts_meaning`.
FURTHER = 1.3

# A change that lies in a fixed phrase or a name keeps this share of its squared distance: "cold war" is no new sense.
_FIXED = 0.25
# The correlation assumed between two uses in one unit. It sets only how much a long document counts.
_ALIKE = 0.15
_MOST_IN_A_DOCUMENT = 10
_FEWEST_UNITS = 2
# Time is cut in two at no more than this many places.
_MOST_CUTS = 16

_grammar: WeakKeyDictionary[Drafter, np.ndarray] = WeakKeyDictionary()


class DrawnUses(NamedTuple):
    """The `uses` of a query that are read. `everywhere` has the stretch of each use that they were drawn from."""

    query: Query
    uses: Uses
    everywhere: np.ndarray


class ReadUses(NamedTuple):
    """Some uses of a word. Each has its stretch of a `Design`, its reading, and its capital.

    `neighbours` (uses, 2) has the ids of the words on its left and right, or -1 for grammar and punctuation.
    Two meanings lie over `limit` apart. With a `meaning_width`, so many numbers of a reading say what the word means,
    and the subject and a mark for the capital follow.
    """

    uses: Uses
    stretches: np.ndarray
    vectors: np.ndarray
    capitals: np.ndarray
    neighbours: np.ndarray
    everywhere: np.ndarray
    meaning_width: int
    limit: float

    def likeness(self, rows: np.ndarray) -> np.ndarray:
        """(kinds, rows, rows): whether two uses mean the same, and how alike their subjects are."""
        vectors = self.vectors[rows]
        if not self.meaning_width:
            return sameness(vectors, self.limit)[None]
        meanings, subjects = unit(vectors[:, : self.meaning_width]), unit(vectors[:, self.meaning_width : -1])
        return np.stack([sameness(meanings, self.limit), subjects @ subjects.T])

    def are_fixed(self, rows: np.ndarray) -> np.ndarray:
        """(rows, rows): whether two uses stand beside the same word, or are both names."""
        marks = [*self.neighbours[rows].T, np.where(self.capitals[rows] == 1, 0, -1)]
        return np.any([(mark[:, None] == mark) & (mark >= 0) for mark in marks], axis=0)


class WordChange(NamedTuple):
    """Each array has a row for each kind of difference. `Sides.at(group)` are the two that differ most.

    `distances`, and the `evidence` that is tested, are for the real groups and then for each shuffle. `capitalised`
    is the share of uses with a capital, on the side that has more. `whole` is the distance of meaning with fixed
    phrases and names counted in full.
    """

    distances: np.ndarray
    evidence: np.ndarray
    groups: np.ndarray
    capitalised: np.ndarray
    whole: float


def parts_meaning(encoder: Encoder) -> bool:
    """Whether the encoder was taught what senses are, and so reads a word's meaning apart from its subject."""
    return encoder.reads_definitions


def draw_uses(drafter: Drafter, query: Query, design: Design) -> DrawnUses:
    """Samples the uses to be read. A slow encoder's are drawn from the sentences that a build reads first."""
    corpus = drafter.corpus
    counted = design.counted(corpus, corpus.find(query))
    if drafter.encoder.slow:
        counted = counted.take(sampled_rows(corpus, counted, DRAFTED_USES))
    everywhere = design.stretches_of(counted)
    return DrawnUses(query, counted.take(sample_rows(everywhere, design)), everywhere)


def read_uses(drafter: Drafter, drawn: DrawnUses, design: Design) -> ReadUses:
    """Reads the drawn uses that have a context. The forms of a lemma are levelled, as when senses are found."""
    corpus, encoder = drafter.corpus, drafter.encoder
    vectors = readings_of(encoder, corpus, drawn.uses)
    uses = drawn.uses.take(readable := have_length(vectors))
    vectors = drafter.without_inflection(drawn.query, uses, vectors[readable])
    width, limit = 0, limit_of_word(drafter.limit, encoder, drawn.query.single_words)
    if parts_meaning(encoder):
        width, limit = encoder.width - encoder.fast.width - 1, FURTHER * limit
    capitals = capitals_of_tokens(corpus.marks(uses.places)) * drafter.capitals_mark_names
    neighbours = corpus.lexicon.translate(adjoining(corpus.windows(uses, 2)), drafter.trained.vocabulary)[:, 1:3]
    neighbours[np.isin(neighbours, _grammar_of(drafter))] = -1
    return ReadUses(uses, design.stretches_of(uses), vectors, capitals, neighbours, drawn.everywhere, width, limit)


def _grammar_of(drafter: Drafter) -> np.ndarray:
    if drafter not in _grammar:
        trained = drafter.trained
        _grammar[drafter] = np.flatnonzero(are_grammar(trained, np.arange(trained.vocabulary.commonest)))
    return _grammar[drafter]


def sample_rows(stretches: np.ndarray, design: Design, most: int = SAMPLED_USES) -> np.ndarray:
    """Samples the uses in these rising `stretches`, from as many cells as may be, and fairly among the groups.

    Every cell gives up to the same number of uses, whatever its group, so that cells can be shuffled.
    """
    rows, cells, firsts, sizes = _by_cell(stretches, design)
    limit = _MOST_IN_A_DOCUMENT * (len(edges_of_runs(stretches)) - 1) // max(len(cells), 1)
    if len(cells) > most:
        own, counts = design.groups[cells], np.bincount(design.groups[cells])
        # Every period is compared, but only the categories with most of the word's cells.
        largest = np.argsort(-counts, kind="stable")[: None if design.ordered else MOST_GROUPS]
        quota = max(_fair_share(counts[largest], most, most), _FEWEST_UNITS)
        kept = np.sort(np.concatenate([np.flatnonzero(own == g)[evenly(counts[g], quota)] for g in largest.tolist()]))
        firsts, sizes = firsts[kept], sizes[kept]
    taken = sizes.clip(max=_fair_share(sizes, most, min(limit, most)))
    steps = np.arange(taken.sum()) - (taken.cumsum() - taken).repeat(taken)
    return np.sort(rows[firsts.repeat(taken) + ((steps + 0.5) * (sizes / taken).repeat(taken)).astype(int)])


def measure_change(read: ReadUses, design: Design) -> WordChange | None:
    """Compares a word's uses across each cut through the groups. None unless some cut has enough on both sides."""
    rows, cells, _, sizes = _by_cell(read.stretches, design)
    compared, named, cuts = _cuts(read.everywhere, cells, design)
    if not len(cuts):
        return None
    kept = compared[design.groups[cells]]
    rows, cells, sizes = rows[kept.repeat(sizes)], cells[kept], sizes[kept]
    weights = sizes / (1 + _ALIKE * (sizes - 1))
    # Each group keeps its number of this word's cells: a word that is merely commoner in one has not changed.
    sides = cuts[:, design.deals(cells)]
    likeness = read.likeness(rows)
    likeness = np.concatenate([likeness, likeness[None, MEANING] * read.are_fixed(rows)])
    squared = squared_distances(means_of_sets(likeness, sizes), weights, design.units[cells], sides)
    squared, in_phrases = squared[:-1], squared[-1]
    whole = float(cautious_distances(squared[MEANING])[:, 0].max())
    squared[MEANING] -= (1 - _FIXED) * np.minimum(in_phrases, squared[MEANING]).clip(0)
    # Weighted so, a distance is the variance that its cut explains, and a small side does not win by its noise.
    shares = sides @ weights / weights.sum()
    explained = squared * shares * (1 - shares)
    best = explained.argmax(axis=1)
    distances = np.take_along_axis(cautious_distances(squared), best[:, None], axis=1)[:, 0]
    # Among a few authors, a real change widens its own shuffles, and stands only a few standard errors from them. A
    # fluke does so too, but is slight or lies in a rare word.
    evidence = standardised(explained.sum(axis=1)) * np.sqrt(distances * len(rows))
    capitals = read.capitals[rows]
    capitalised = [
        max(capitalised_share(capitals[inside]), capitalised_share(capitals[~inside]))
        for inside in sides[best[:, 0], 0].repeat(sizes, axis=1)
    ]
    distances, evidence = distances.astype(np.float32), evidence.astype(np.float32)
    return WordChange(distances, evidence, named[best[:, 0]], np.array(capitalised), whole)


def _cuts(everywhere: np.ndarray, cells: np.ndarray, design: Design) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A mask of the groups that are compared; the group that names each cut; and a mask (cuts, groups) of its side.

    A cut sets the periods from one on against the earlier ones, or one category against the others.
    """
    count, groups = len(design.sizes), design.groups[cells]
    uses, own_cells = np.bincount(design.groups[everywhere], minlength=count), np.bincount(groups, minlength=count)
    compared = own_cells > 0
    if not design.ordered:
        compared = _enough(uses, own_cells, design.sizes)
        compared[np.argsort(-own_cells * compared, kind="stable")[MOST_GROUPS:]] = False
    present = np.flatnonzero(compared)
    # With two categories, the second cut would be the first again.
    named = present[1:] if design.ordered else present[:1] if len(present) == 2 else present
    cuts = named[:, None] <= np.arange(count) if design.ordered else named[:, None] == np.arange(count)
    units = np.unique(design.units[cells], return_inverse=True)[1]
    has_unit = np.zeros((count, len(cells)), np.float32)
    has_unit[groups, units] = 1
    sides = np.stack([cuts, ~cuts]) & compared
    enough = _enough(sides @ uses, np.count_nonzero(sides @ has_unit, axis=2), sides @ design.sizes)
    possible = np.flatnonzero(enough.all(axis=0))
    possible = possible[evenly(len(possible), _MOST_CUTS if design.ordered else MOST_GROUPS)]
    return compared, named[possible], cuts[possible]


def _enough(uses: np.ndarray, units: np.ndarray, all_units: np.ndarray) -> np.ndarray:
    return (uses >= USES_A_SIDE) & (units >= np.clip(all_units, _FEWEST_UNITS, UNITS_A_SIDE))


def _fair_share(sizes: np.ndarray, total: int, most: int) -> int:
    """Finds the highest cap, from 1 to `most`, under which groups of these `sizes` give no more than `total`."""
    return max(int((np.minimum(sizes[:, None], np.arange(1, most + 1)).sum(axis=0) <= total).sum()), 1)


def _by_cell(stretches: np.ndarray, design: Design) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The rows in the order of their cells; and each cell, with its first place in that order and its size."""
    rows = (cells := design.cells[stretches]).argsort(kind="stable")
    edges = edges_of_runs(cells := cells[rows])
    return rows, cells[edges[:-1]], edges[:-1], edges[1:] - edges[:-1]
