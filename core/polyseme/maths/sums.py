"""Sums of chosen rows."""

import numpy as np

from polyseme.maths.compiling import has_kernel
from polyseme.maths.k_means import members_of


@has_kernel
def sums_by_group(vectors: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """(groups, d), given each vector's group."""
    return members_of(groups) @ vectors


@has_kernel
def sums_of_rows(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(sums, d), given each sum's `rows` (sums, terms)."""
    return sum((vectors[column] for column in rows.T), np.zeros((len(rows), vectors.shape[1]), np.float32))
