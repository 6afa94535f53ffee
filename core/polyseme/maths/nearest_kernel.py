"""The search for the nearest vectors, compiled. Rough products rule most out, and the rest are compared exactly."""

from weakref import WeakKeyDictionary

import numpy as np

from polyseme.maths.kernels import Floats, IntegerMatrix, Integers, Matrix, kernel
from polyseme.maths.nearest import Candidates
from polyseme.maths.products import RoundedVectors, as_matrix, multiply_roughly, room_to_round, whole
from polyseme.maths.simd import LANES, larger, load, lowest_bit, reaching, splat, store
from polyseme.maths.tiles import COLUMNS, ROWS

_QUERIES_AT_ONCE = 4 * ROWS
# A candidate stays in if it is within this many standard errors of a rough product of the least that is wanted.
_STANDARD_ERRORS = 8
_NONE = np.float32(-1e30)

_rounded: "WeakKeyDictionary[Candidates, RoundedVectors]" = WeakKeyDictionary()
_factors: "WeakKeyDictionary[Candidates, tuple[np.ndarray, np.ndarray]]" = WeakKeyDictionary()


def nearest(queries: np.ndarray, candidates: Candidates, count: int) -> np.ndarray:
    queries, vectors = as_matrix(queries), as_matrix(candidates.vectors)
    if candidates not in _factors:
        if (whole_table := candidates.whole or candidates) not in _rounded:
            _rounded[whole_table] = RoundedVectors(vectors)
        _factors[candidates] = _rounded[whole_table].factor(candidates.rows)
    searched = np.arange(len(vectors)) if candidates.rows is None else candidates.rows
    panels, steps = _factors[candidates]
    rows, best = np.zeros((len(queries), count), np.int64), np.empty(count, np.float32)
    rounded, notes = room_to_round(whole(min(len(queries), _QUERIES_AT_ONCE), ROWS), queries.shape[1])
    products = np.empty((len(notes), len(panels) * COLUMNS), np.float32)
    maxima, coarsest = np.empty(whole(3 * count, LANES), np.float32), float(steps.max(initial=0))
    for start in range(0, len(queries) if count else 0, _QUERIES_AT_ONCE):
        some = slice(start, start + _QUERIES_AT_ONCE)
        multiply_roughly(queries[some], panels, steps, rounded, notes, products, *queries[some].shape)
        _choose(queries[some], vectors, searched, products, notes, coarsest, maxima, best, rows[some])
    return rows


@kernel
def _choose(
    queries: Matrix,
    vectors: Matrix,
    searched: Integers,
    products: Matrix,
    notes: Matrix,
    coarsest: float,
    maxima: Floats,
    best: Floats,
    rows: IntegerMatrix,
) -> None:
    """The candidates are dealt into groups. The `least` of the best groups' maxima is reached by enough of them."""
    size, width, last = len(searched), vectors.shape[1], len(best) - 1
    for query in range(len(queries)):
        own, least, squared = products[query], _NONE, np.float32(0)
        for candidate in range(size, len(own)):
            own[candidate] = _NONE
        for group in range(0, len(maxima), LANES):
            largest = splat(_NONE)
            for candidate in range(group, size, len(maxima)):
                largest = larger(largest, load(own, candidate))
            store(maxima, group, largest)
        for group in range(len(maxima)):
            reached = np.int32(0)
            for other in range(len(maxima)):
                reached = np.int32(reached + (maxima[other] >= maxima[group]))
            least = maxima[group] if (reached > last) & (maxima[group] > least) else least
        for at in range(width):
            squared += queries[query, at] * queries[query, at]
        # Rounding to a step errs evenly within it, which has a variance of a twelfth of its square.
        error = np.sqrt((notes[query, 0] * notes[query, 0] + coarsest * coarsest * squared) / 12)
        bar, found = splat(max(least - _STANDARD_ERRORS * error, _NONE / 2)), 0
        for first in range(0, size, LANES):
            lanes = reaching(load(own, first), bar)
            while lanes:
                candidate, product = searched[first + lowest_bit(lanes)], np.float32(0)
                lanes &= lanes - 1
                for at in range(width):
                    product += queries[query, at] * vectors[candidate, at]
                if found <= last or product > best[last]:
                    place, found = min(found, last), found + 1
                    while place and best[place - 1] < product:
                        best[place], rows[query, place] = best[place - 1], rows[query, place - 1]
                        place -= 1
                    best[place], rows[query, place] = product, candidate
