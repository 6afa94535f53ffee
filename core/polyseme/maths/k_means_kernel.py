"""The rounds of spherical k-means, compiled."""

import numpy as np

from polyseme.maths.k_means import ROUNDS
from polyseme.maths.kernels import DoubleMatrix, Floats, Integers, Matrix, Panels, kernel
from polyseme.maths.products import multiply, panels_of, whole
from polyseme.maths.tiles import COLUMNS, ROWS
from polyseme.maths.vectors import aligned_zeros


def _labels(points: np.ndarray, draws: np.ndarray) -> np.ndarray:
    points, rows = np.ascontiguousarray(points, np.float32), whole(len(draws), ROWS)
    panels, labels = panels_of(points), np.full(len(points), -1, np.int64)
    centres, scores = aligned_zeros(rows, points.shape[1]), aligned_zeros(rows, len(panels) * COLUMNS)
    first, second = np.empty((2, len(points)), np.float32)
    chosen = np.empty(len(draws) + draws.shape[1], np.int64)
    _start(points, panels, draws, centres, scores, first, second, chosen)
    centres[: len(draws)] = points[chosen[: len(draws)]]
    _improve(points, panels, centres, len(draws), ROUNDS, scores, first, np.empty_like(labels), labels)
    return labels


@kernel
def _start(
    points: Matrix,
    panels: Panels,
    draws: DoubleMatrix,
    trials: Matrix,
    scores: Matrix,
    distances: Floats,
    bounds: Floats,
    chosen: Integers,
) -> None:
    """Writes the points that are the first centres in `chosen`, whose end is room for each step's trials."""
    (count, width), (clusters, tries), one = points.shape, draws.shape, np.float32(1)
    for step in range(clusters):
        summed = np.float32(0)
        for point in range(count):
            distances[point] = distances[point] if step else 9
            summed += distances[point] * distances[point]
            bounds[point] = summed
        for trial in range(tries):
            low, high = 0, count - 1
            while low < high:
                middle = (low + high) >> 1
                low, high = (middle + 1, high) if bounds[middle] < draws[step, trial] * summed else (low, middle)
            chosen[clusters + trial] = point = low if step else int(draws[0, 0] * count)
            for at in range(width):
                trials[trial, at] = points[point, at]
        multiply(trials, panels, scores, tries, width)
        best, least = 0, np.float32(0)
        for trial in range(tries):
            left = np.float32(0)
            for point in range(count):
                left += min(distances[point], one - scores[trial, point])
            if trial == 0 or left < least:
                best, least = trial, left
        chosen[step] = chosen[clusters + best]
        for point in range(count):
            distances[point] = min(distances[point], one - scores[best, point])


@kernel
def _improve(
    points: Matrix,
    panels: Panels,
    centres: Matrix,
    clusters: int,
    rounds: int,
    scores: Matrix,
    best: Floats,
    nearest: Integers,
    labels: Integers,
) -> None:
    count, width = points.shape
    for _ in range(rounds):
        multiply(centres, panels, scores, clusters, width)
        for cluster in range(clusters):
            for point in range(count):
                nearer = (cluster == 0) | (scores[cluster, point] > best[point])
                best[point] = scores[cluster, point] if nearer else best[point]
                nearest[point] = cluster if nearer else nearest[point]
            for at in range(width):
                centres[cluster, at] = 0
        moved = clusters = 0
        for point in range(count):
            cluster = nearest[point]
            moved += cluster != labels[point]
            labels[point], clusters = cluster, max(clusters, cluster + 1)
            for at in range(width):
                centres[cluster, at] += points[point, at]
        if not moved:
            break
        for cluster in range(clusters):
            squared = np.float32(1e-30)
            for at in range(width):
                squared += centres[cluster, at] * centres[cluster, at]
            for at in range(width):
                centres[cluster, at] /= np.sqrt(squared)
