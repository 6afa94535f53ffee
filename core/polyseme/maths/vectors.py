"""Rows of numbers: their directions, and their largest entries."""

import math

import numpy as np

# A rounded number is at most this many steps from zero, and so fits a byte. Were it a round number, those that had
# been rounded before would often lie halfway between two steps, and machines would differ on where they go.
LEVELS = 127 - 1 / math.pi
# In bytes.
CACHE_LINE = 64

_BLOCK = 30


def aligned_zeros(*shape: int, kind: type = np.float32) -> np.ndarray:
    """They start on a cache line, so that a kernel loads each vector of them at once."""
    memory = np.zeros(math.prod(shape) * np.dtype(kind).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, kind, memory, -memory.__array_interface__["data"][0] % CACHE_LINE)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length one along the last axis; zero stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-20)[..., None]


def have_length(vectors: np.ndarray) -> np.ndarray:
    return np.vecdot(vectors, vectors) > 0


def rounded(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows in whole steps, and each one's step (rows, 1), which suits its largest number."""
    steps = (levels := np.abs(vectors)).max(axis=1, keepdims=True, initial=1e-20) / np.float32(LEVELS)
    return np.rint(np.multiply(vectors, 1 / steps, out=levels), out=levels), steps


def distinct(ids: np.ndarray) -> np.ndarray:
    """As `np.unique`, and many times as fast, for numbers that count from 0."""
    present = np.zeros(ids.max(initial=-1) + 1, bool)
    present[ids] = True
    return present.nonzero()[0]


def edges_of_runs(numbers: np.ndarray) -> np.ndarray:
    """Where each run of equal numbers starts, and where the last one ends."""
    starts = np.ones(len(numbers) + 1, bool)
    np.not_equal(numbers[1:], numbers[:-1], out=starts[1:-1])
    return starts.nonzero()[0]


def tally(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each different number, rising, and how often it occurs. For few numbers it is quicker than `np.unique`."""
    edges = edges_of_runs(ordered := np.sort(numbers))
    return ordered[edges[:-1]], edges[1:] - edges[:-1]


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
