"""The mean products of sets of vectors, compiled."""

import numpy as np

from polyseme.maths.kernels import Integers, Matrix, kernel


def _summed_by_set(vectors: np.ndarray, sets: np.ndarray, largest: float) -> tuple[np.ndarray, np.ndarray]:
    count = int(sets.max()) + 1
    sums, rows, squares = (np.zeros((count, width), np.float32) for width in (vectors.shape[1], len(sets), count))
    _add(vectors, vectors @ vectors.T, sets.astype(np.int64), largest, sums, rows, squares)
    return sums, squares


@kernel
def _add(
    vectors: Matrix, products: Matrix, sets: Integers, largest: float, sums: Matrix, rows: Matrix, squares: Matrix
) -> None:
    most = np.float32(largest * largest)
    for one in range(len(sets)):
        own = sets[one]
        for at in range(vectors.shape[1]):
            sums[own, at] += vectors[one, at]
        for other in range(len(sets)):
            rows[own, other] += min(products[one, other] * products[one, other], most)
    for own in range(len(rows)):
        for other in range(len(sets)):
            squares[own, np.uint64(sets[other])] += rows[own, other]
