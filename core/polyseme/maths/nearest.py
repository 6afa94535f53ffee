"""The nearest of many vectors, by their products."""

from dataclasses import dataclass

import numpy as np

from polyseme.maths.compiling import has_kernel
from polyseme.maths.vectors import largest

_QUERIES_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Candidates:
    """The unit `vectors` that are searched. The kernel keeps them in a layout of its own for as long as this lives."""

    vectors: np.ndarray


@has_kernel
def nearest(queries: np.ndarray, candidates: Candidates, count: int) -> np.ndarray:
    """(queries, count): the rows of the candidates, nearest first."""
    rows = np.empty((len(queries), count), np.int64)
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        some = slice(start, start + _QUERIES_AT_ONCE)
        rows[some] = largest(queries[some].astype(np.float32) @ candidates.vectors.T, count)
    return rows
