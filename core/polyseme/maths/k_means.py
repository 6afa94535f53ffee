"""Spherical k-means, for thousands of small problems. `benchmarks/own_routines.py` times it beside scikit-learn's."""

from functools import lru_cache

import numpy as np

from polyseme.maths.compiling import has_kernel
from polyseme.maths.vectors import unit

ROUNDS = 8
_TRIALS = 3


def members_of(labels: np.ndarray) -> np.ndarray:
    """(groups, points): 1 where a point is in a group."""
    return (labels == np.arange(labels.max(initial=-1) + 1)[:, None]).astype(np.float32)


def spherical_k_means(points: np.ndarray, clusters: int, seed: int) -> np.ndarray:
    """A label from 0 for each unit vector, from a greedy k-means++ start. Empty clusters are dropped."""
    labels = _labels(points, _draws(seed, clusters))
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


@lru_cache(maxsize=256)
def _draws(seed: int, clusters: int) -> np.ndarray:
    """Seeding a generator takes as long as clustering a small word."""
    return np.random.default_rng(seed).random((clusters, _TRIALS))


@has_kernel
def _labels(points: np.ndarray, draws: np.ndarray) -> np.ndarray:
    chosen = [int(draws[0, 0] * len(points))]
    distances = 1 - points @ points[chosen[0]]
    for draw in draws[1:]:
        bounds = np.cumsum(distances * distances)
        trials = np.minimum(bounds.searchsorted(draw * bounds[-1]), len(points) - 1)
        options = np.minimum(distances, 1 - points[trials] @ points.T)
        best = options.sum(axis=1).argmin()
        chosen.append(trials[best])
        distances = options[best]
    labels = (points @ points[chosen].T).argmax(axis=1)
    for _ in range(ROUNDS - 1):
        labels, before = (points @ unit(members_of(labels) @ points).T).argmax(axis=1), labels
        if (labels == before).all():
            break
    return labels
