"""Spherical k-means. A page can use it without waiting for scikit-learn to load."""

import numpy as np

from polyseme.maths.vectors import unit

_ROUNDS = 8
_TRIALS = 3


def members_of(labels: np.ndarray) -> np.ndarray:
    """(groups, points): 1 where a point is in a group."""
    return (labels == np.arange(labels.max(initial=-1) + 1)[:, None]).astype(np.float32)


def by_size(labels: np.ndarray, sizes: np.ndarray | None = None) -> np.ndarray:
    """The same groups, numbered from 0 in falling order of their members' number, or of their summed `sizes`."""
    totals = np.where(np.bincount(labels), np.bincount(labels, sizes), -1)
    return (-totals).argsort(kind="stable").argsort()[labels]


def spherical_k_means(points: np.ndarray, clusters: int, seed: int) -> np.ndarray:
    """A label from 0 for each unit vector, from a greedy k-means++ start. Empty clusters are dropped."""
    draws = np.random.default_rng(seed).random((clusters, _TRIALS))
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
    for _ in range(_ROUNDS - 1):
        labels, before = (points @ unit(members_of(labels) @ points).T).argmax(axis=1), labels
        if (labels == before).all():
            break
    return np.unique(labels, return_inverse=True)[1]
