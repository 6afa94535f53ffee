"""Orthogonal Procrustes."""

import numpy as np


def procrustes(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The orthogonal (d, d) matrix R that brings `source @ R` nearest to `target`, both (n, d)."""
    left, _, right = np.linalg.svd(source.T @ target)
    return left @ right
