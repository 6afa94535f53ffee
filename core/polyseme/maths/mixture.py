"""A Gaussian mixture over one word's topic vectors: the paper's smoothing.

A word has at most K points in d dimensions, so a full covariance would be singular; these components are spherical.
"""

from typing import NamedTuple

import numpy as np

# scikit-learn's defaults for GaussianMixture.
_MIN_VARIANCE = 1e-6
_TOLERANCE = 1e-3
_MAX_ITERATIONS = 100


class Mixture(NamedTuple):
    """`means` (N, d), `variances` (N), `weights` (N), and `responsibilities` (points, N), heaviest component first."""

    means: np.ndarray
    variances: np.ndarray
    weights: np.ndarray
    responsibilities: np.ndarray


def fit_mixture(points: np.ndarray, components: int) -> Mixture:
    """Fits a mixture by EM from a k-means start. There are never more components than distinct points."""
    points = points.astype(np.float64)
    labels = np.unique(_k_means(points, components), return_inverse=True)[1]
    responsibilities, before = np.eye(labels.max() + 1)[labels], -np.inf
    for _ in range(_MAX_ITERATIONS):
        sizes = responsibilities.sum(axis=0) + 1e-15
        means = responsibilities.T @ points / sizes[:, None]
        distances = _squared_distances(points, means)
        variances = (responsibilities * distances).sum(axis=0) / (sizes * points.shape[1]) + _MIN_VARIANCE
        log_densities = -(points.shape[1] * np.log(2 * np.pi * variances) + distances / variances) / 2
        logs = np.log(sizes / len(points)) + log_densities
        totals = np.logaddexp.reduce(logs, axis=1, keepdims=True)
        responsibilities = np.exp(logs - totals)
        if abs(totals.mean() - before) < _TOLERANCE:
            break
        before = totals.mean()
    # Components of one weight stand in the order of their points, so that a tie never rests on the random start.
    order = np.lexsort((responsibilities.argmax(axis=0), -sizes.round(6)))
    weights = sizes[order] / len(points)
    return Mixture(means[order].astype(np.float32), variances[order], weights, responsibilities[:, order])


def _k_means(points: np.ndarray, clusters: int) -> np.ndarray:
    random, between = np.random.default_rng(0), _squared_distances(points, points)
    chosen = [random.integers(len(points))]
    while len(chosen) < clusters and (nearest := between[chosen].min(axis=0)).max() > 1e-9:
        trials = np.searchsorted(np.cumsum(nearest), random.random(3) * nearest.sum())
        # Two points that are each other's nearest leave the same spread, and rounding must not choose between them.
        spreads = np.minimum(nearest, between[trials]).sum(axis=1)
        chosen.append(trials[np.argmax(spreads <= spreads.min() * (1 + 1e-5))])
    labels = between[chosen].argmin(axis=0)
    for _ in range(_MAX_ITERATIONS):
        members = labels == np.unique(labels)[:, None]
        means = members @ points / members.sum(axis=1)[:, None]
        labels, before = _squared_distances(points, means).argmin(axis=1), labels
        if (labels == before).all():
            break
    return labels


def _squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.maximum(np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1) - 2 * first @ second.T, 0)
