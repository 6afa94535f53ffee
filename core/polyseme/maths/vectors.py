"""Rows of numbers: their directions, and their largest entries."""

import math

import numpy as np

_BLOCK = 30
_FLOATS_IN_A_CACHE_LINE = 16


def aligned_zeros(*shape: int) -> np.ndarray:
    """Floats that start on a cache line, so that a kernel loads each vector of them at once."""
    size = math.prod(shape)
    memory = np.zeros(size + _FLOATS_IN_A_CACHE_LINE, np.float32)
    start = -(memory.__array_interface__["data"][0] // 4) % _FLOATS_IN_A_CACHE_LINE
    return memory[start : start + size].reshape(shape)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length one along the last axis; zero stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, 1e-20)


def largest(scores: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` largest scores, largest first."""
    rows, width = scores.shape
    columns = np.broadcast_to(np.arange(width), scores.shape)
    if (blocks := width // _BLOCK) > 2 * count > 0:
        # The largest scores lie in the blocks with the largest maxima, and maxima are much cheaper than a partition.
        maxima = scores[:, : blocks * _BLOCK].reshape(rows, _BLOCK, blocks).max(axis=1)
        best = np.argpartition(maxima, -count, axis=1)[:, -count:, None] + blocks * np.arange(_BLOCK)
        columns = np.concatenate([best.reshape(rows, -1), columns[:, blocks * _BLOCK :]], axis=1)
        scores = np.take_along_axis(scores, columns, axis=1)
    top = np.argpartition(scores, -count, axis=1)[:, scores.shape[1] - count :]
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, axis=1), axis=1), axis=1)
    return np.take_along_axis(columns, top, axis=1)
