"""Rows of numbers: their directions, their principal axes, and their largest entries."""

import numpy as np

_BLOCK = 30
_QUERIES_AT_ONCE = 256


def unit(vectors: np.ndarray) -> np.ndarray:
    """The vectors scaled to length one along the last axis; zero stays zero."""
    return vectors / np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-20)[..., None]


def softmax(scores: np.ndarray) -> np.ndarray:
    """The softmax along the last axis. SciPy's takes a fifth of a second to import."""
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
    """Adds up the vectors in each of the `rows` (sums, terms), which gives (sums, d)."""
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


def principal_axes(points: np.ndarray, count: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` axes (count, d), and each one's share of the variance.

    Each points towards the first point, so that a picture does not flip when the others change a little.
    """
    centred = points.astype(np.float64) - points.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    largest = np.arange(len(variances))[::-1][:count]
    axes = axes[:, largest].T
    shares = np.maximum(variances[largest], 0) / max(variances.sum(), 1e-12)
    return axes * np.where(axes @ centred[0] < 0, -1, 1)[:, None], shares


def telling_plane(first: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Two axes (2, d) along which the `first` points differ most. If they are under three, the `rest` add axes."""
    axes = principal_axes(first, min(2, len(first) - 1))[0] if len(first) > 1 else np.zeros((0, rest.shape[1]))
    if len(axes) < 2:
        axes = np.vstack([axes, principal_axes(rest - rest @ axes.T @ axes, 2 - len(axes))[0]])
    return axes
