"""The paper's test of an anchor: a word's row of similarities should look the same in every space."""

from collections.abc import Sequence

import numpy as np

_ROWS_AT_ONCE = 256


def row_distances(global_vectors: np.ndarray, topic_vectors: Sequence[np.ndarray]) -> np.ndarray:
    """For each word, the distance between its row of cosines in the global space and its mean row in the topics.

    Every array is (V, d), with the same words. A row's squared distance is a quadratic form in the products Xᵢᵀ Xⱼ of
    the spaces, each d × d, so no V × V matrix is made.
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
    """As `row_distances`, with every row first scaled to [0, 1], as in the authors' code."""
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
