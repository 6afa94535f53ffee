"""Rows of numbers: their directions, and their largest entries."""

import math

import numpy as np

# In bytes.
CACHE_LINE = 64

_BLOCK = 30
_QUERIES_AT_ONCE = 256


def aligned_zeros(*shape: int, kind: type = np.float32) -> np.ndarray:
    """They start on a cache line, so that a kernel loads each vector of them at once."""
    memory = np.zeros(math.prod(shape) * np.dtype(kind).itemsize + CACHE_LINE, np.uint8)
    return np.ndarray(shape, kind, memory, -memory.__array_interface__["data"][0] % CACHE_LINE)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length one along the last axis; zero stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-20)[..., None]


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the last axis. SciPy's takes a fifth of a second to import."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True, initial=-np.inf))
    return weights / weights.sum(axis=-1, keepdims=True)


def have_length(vectors: np.ndarray) -> np.ndarray:
    return np.vecdot(vectors, vectors) > 0


def evenly(size: int, most: int) -> np.ndarray:
    """At most so many rows, spread evenly over `size`."""
    return np.arange(min(size, most)) * size // max(min(size, most), 1)


def rows_among(numbers: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Where each number stands `among` some rising ones; -1 if it does not."""
    rows = np.searchsorted(among, numbers).clip(max=len(among) - 1)
    return np.where(among[rows] == numbers, rows, -1) if len(among) else np.full(len(numbers), -1)


def sums_of_rows(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(sums, d), given each sum's `rows` (sums, terms)."""
    return sum((vectors[column] for column in rows.T), np.zeros((len(rows), vectors.shape[1]), np.float32))


def nearest(queries: np.ndarray, candidates: np.ndarray, count: int) -> np.ndarray:
    """(queries, count): the rows of the candidates with the largest products, largest first."""
    rows = np.empty((len(queries), count), np.int64)
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        some = slice(start, start + _QUERIES_AT_ONCE)
        rows[some] = largest(queries[some].astype(np.float32) @ candidates.T, count)
    return rows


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
