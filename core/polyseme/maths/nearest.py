"""The nearest of many vectors, by their products."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.maths.compiling import has_kernel
from polyseme.maths.vectors import largest

_QUERIES_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Candidates:
    """The unit `vectors` that are searched. The kernel keeps them in a layout of its own for as long as this lives.

    Those that are `among` others have only their `rows` searched, and share the others' rounding.
    """

    vectors: np.ndarray
    rows: np.ndarray | None = None
    whole: "Candidates | None" = None

    def among(self, rows: np.ndarray) -> "Candidates":
        return Candidates(self.vectors, rows, self)

    @cached_property
    def searched(self) -> np.ndarray:
        return self.vectors if self.rows is None else self.vectors[self.rows]


@has_kernel
def nearest(queries: np.ndarray, candidates: Candidates, count: int) -> np.ndarray:
    """(queries, count): the rows of the candidates' `vectors`, nearest first."""
    rows = np.empty((len(queries), count), np.int64)
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        some = slice(start, start + _QUERIES_AT_ONCE)
        rows[some] = largest(queries[some].astype(np.float32) @ candidates.searched.T, count)
    return rows if candidates.rows is None else candidates.rows[rows]
