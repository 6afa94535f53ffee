"""The mathematics of aligning spaces: the paper's test of an anchor, rotations, and rows that span their space."""

from collections.abc import Sequence

import numpy as np

RIDGE = 0.3

_ROWS_AT_ONCE = 256
_SHORTLIST = 384
_FEWEST_A_ROUND = 32


def row_distances(global_vectors: np.ndarray, topic_vectors: Sequence[np.ndarray]) -> np.ndarray:
    """For each word, the distance between its row of cosines in the global space and its mean row in the topics.

    A good anchor's rows look the same. Every array is (V, d), with the same words. A row's squared distance is a
    quadratic form in the products Xᵢᵀ Xⱼ of the spaces, each d × d, so no V × V matrix is made.
    """
    spaces = [global_vectors, *topic_vectors]
    weights = [1.0, *(-1 / len(topic_vectors) for _ in topic_vectors)]
    squares = np.zeros(len(global_vectors))
    for i, first in enumerate(spaces):
        for j, second in enumerate(spaces[: i + 1]):
            products = np.einsum("vd,vd->v", first @ (first.T @ second), second)
            squares += (1 if i == j else 2) * weights[i] * weights[j] * products
    return np.sqrt(np.maximum(squares, 0)).astype(np.float32)


def scaled_row_distances(global_vectors: np.ndarray, topic_vectors: Sequence[np.ndarray]) -> np.ndarray:
    """Computes `row_distances` with every row first scaled to [0, 1], as the authors' code does."""
    distances = np.empty(len(global_vectors), np.float32)
    for start in range(0, len(distances), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        mean = sum(_scaled(vectors[block] @ vectors.T) for vectors in topic_vectors) / len(topic_vectors)
        distances[block] = np.linalg.norm(_scaled(global_vectors[block] @ global_vectors.T) - mean, axis=1)
    return distances


def _scaled(rows: np.ndarray) -> np.ndarray:
    rows -= rows.min(axis=1, keepdims=True)
    rows /= np.maximum(rows.max(axis=1, keepdims=True), 1e-12)
    return rows


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal (d, d) matrix R that brings `source @ R` nearest to `target`, both (n, d)."""
    left, _, right = np.linalg.svd(source.T @ target)
    return left @ right


def spanning_order(rows: np.ndarray, count: int) -> np.ndarray:
    """Chooses `count` of the rows (n, d) by a greedy D-optimal design.

    Each next is the y with the largest yᵀ(AᵀA + ridge)⁻¹y, where A has those before. That order is the pivoting of a
    Cholesky factorisation of I + Y(AᵀA + ridge)⁻¹Yᵀ. A round factorises it for the rows that gain most as the round
    starts, and takes the first pivots, so it is exact for up to `_SHORTLIST` rows.
    """
    from scipy.linalg.lapack import spstrf

    rows, dim = rows.astype(np.float32), rows.shape[1]
    scatter, free, order = RIDGE * np.eye(dim), np.ones(len(rows), bool), np.zeros(0, np.int64)
    while (wanted := min(count, len(rows)) - len(order)) > 0:
        whitened = rows @ np.linalg.inv(np.linalg.cholesky(scatter)).T.astype(np.float32)
        gains = np.where(free, np.einsum("nd,nd->n", whitened, whitened), -1)
        shortlist = np.argsort(-gains, kind="stable")[: min(_SHORTLIST, free.sum())]
        kernel = whitened[shortlist] @ whitened[shortlist].T + np.eye(len(shortlist), dtype=np.float32)
        # The more there are already, the less each one changes what the others would add.
        taken = shortlist[spstrf(kernel)[1][: min(wanted, max(_FEWEST_A_ROUND, len(order) // 2))] - 1]
        scatter += rows[taken].T @ rows[taken]
        free[taken], order = False, np.concatenate([order, taken])
    return order


def coverage(rows: np.ndarray) -> float:
    """How evenly the rows (n, d) reach all directions, from 0 to 1.

    It is the effective number of dimensions of their scatter (the exponential of its eigenvalues' entropy), over d.
    """
    shares = np.maximum(np.linalg.eigvalsh(rows.T @ rows), 1e-12)
    shares /= shares.sum()
    return float(np.exp(-shares @ np.log(shares)) / rows.shape[1])
