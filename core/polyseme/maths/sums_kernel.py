"""Sums of chosen rows, compiled."""

import numpy as np

from polyseme.maths.kernels import Floats, Integers, Matrix, kernel
from polyseme.maths.products import as_matrix
from polyseme.maths.simd import LANES, prefetch_to_read

_ROWS_AHEAD = 6


def sums_by_group(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return weighted_sums(vectors, np.arange(len(groups)), None, groups, groups.max(initial=-1) + 1)


def sums_of_rows(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return weighted_sums(vectors, rows.ravel(), None, np.arange(len(rows)).repeat(rows.shape[1]), len(rows))


def weighted_sums(
    vectors: np.ndarray, rows: np.ndarray, weights: np.ndarray | None, groups: np.ndarray, count: int
) -> np.ndarray:
    """Each of the `rows` is added to one of `count` sums."""
    sums = np.zeros((count, vectors.shape[1]), np.float32)
    weights = np.ones(len(rows), np.float32) if weights is None else weights
    _add(
        as_matrix(vectors), np.ascontiguousarray(rows, np.int64), weights, np.ascontiguousarray(groups, np.int64), sums
    )
    return sums


@kernel
def _add(vectors: Matrix, rows: Integers, weights: Floats, groups: Integers, sums: Matrix) -> None:
    width = vectors.shape[1]
    for term in range(len(rows)):
        for at in range(0, width, LANES):
            prefetch_to_read(vectors, rows[min(term + _ROWS_AHEAD, len(rows) - 1)] * width + at)
        row, group, weight = rows[term], groups[term], weights[term]
        for at in range(width):
            sums[group, at] += weight * vectors[row, at]
