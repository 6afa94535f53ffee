"""Principal component analysis."""

import numpy as np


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
