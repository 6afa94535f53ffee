"""Kernel ridge regression from readings to senses. `benchmarks/annotating.py` measures it."""

from dataclasses import dataclass

import numpy as np

from polyseme.maths.vectors import unit

_USES_AT_ONCE = 4096


def kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Of unit vectors: 1 for equal ones, and 1/e for unrelated ones."""
    products = first @ second.T
    return np.exp(np.subtract(products, 1, out=products), out=products)


def centred(readings: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """About the word's mean, where its senses differ most. A use with no context stays zero."""
    return unit(readings - centre) * readings.any(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Ridge:
    points: np.ndarray
    weights: np.ndarray

    @classmethod
    def fit(cls, points: np.ndarray, targets: np.ndarray, noise: np.ndarray) -> "Ridge":
        """`targets` (points, senses). The more `noise` a point has, the less it counts."""
        return cls(points, np.linalg.solve(kernel(points, points) + np.diag(noise), targets).astype(np.float32))

    def predict(self, points: np.ndarray) -> np.ndarray:
        batches = [points[first : first + _USES_AT_ONCE] for first in range(0, len(points) or 1, _USES_AT_ONCE)]
        return np.concatenate([kernel(batch, self.points) @ self.weights for batch in batches])


def unexplained(points: np.ndarray, known: np.ndarray, noise: float) -> np.ndarray:
    """A Gaussian process's covariance, given the `known` points. The diagonal says how little those tell of each."""
    between = kernel(points, known)
    return kernel(points, points) - between @ np.linalg.solve(
        kernel(known, known) + noise * np.eye(len(known)), between.T
    )
