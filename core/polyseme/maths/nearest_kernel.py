"""The search for the nearest vectors, compiled. Each product is looked at while it is in the cache, and not kept."""

from weakref import WeakKeyDictionary

import numpy as np

from polyseme.maths.kernels import COLUMNS, ROWS, IntegerMatrix, Matrix, Panels, kernel, multiply, panels_of, whole
from polyseme.maths.nearest import Candidates
from polyseme.maths.vectors import aligned_zeros

_QUERIES_AT_ONCE = 32 * ROWS

_panels: "WeakKeyDictionary[Candidates, np.ndarray]" = WeakKeyDictionary()


def nearest(queries: np.ndarray, candidates: Candidates, count: int) -> np.ndarray:
    if (panels := _panels.get(candidates)) is None:
        panels = _panels[candidates] = panels_of(candidates.vectors)
    rows, best = np.zeros((len(queries), count), np.int64), np.full((len(queries), count), -9e9, np.float32)
    left = np.zeros((whole(min(len(queries), _QUERIES_AT_ONCE), ROWS), queries.shape[1]), np.float32)
    products = aligned_zeros(len(left), COLUMNS)
    for start in range(0, len(queries) if count else 0, _QUERIES_AT_ONCE):
        some = slice(start, start + _QUERIES_AT_ONCE)
        left[: len(rows[some])] = queries[some]
        _search(left, panels, len(candidates.vectors), products, best[some], rows[some])
    return rows


@kernel
def _search(
    queries: Matrix, panels: Panels, candidates: int, products: Matrix, best: Matrix, rows: IntegerMatrix
) -> None:
    last = best.shape[1] - 1
    for panel in range(len(panels)):
        multiply(queries, panels[panel : panel + 1], products, len(rows), queries.shape[1])
        for query in range(len(rows)):
            least, better = best[query, last], np.int32(0)
            for column in range(COLUMNS):
                better |= np.int32(products[query, column] > least)
            for column in range(min(COLUMNS, candidates - panel * COLUMNS) if better else 0):
                product, place = products[query, column], last
                if product > best[query, last]:
                    while place and best[query, place - 1] < product:
                        best[query, place], rows[query, place] = best[query, place - 1], rows[query, place - 1]
                        place -= 1
                    best[query, place], rows[query, place] = product, panel * COLUMNS + column
