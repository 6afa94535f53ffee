"""Matrix products that kernels can call: exact ones, and rough ones of rows that are `rounded` to eight bits."""

from typing import Annotated

import numpy as np
from numba import types

from polyseme.maths.kernels import Floats, Integers, Matrix, Panels, array_of, kernel
from polyseme.maths.tiles import BYTE_SHIFT, COLUMNS, MULTIPLIES_BYTES, ROWS, half_tile, rough_tile, tile
from polyseme.maths.vectors import LEVELS, aligned_zeros

# Rounded numbers are kept in bytes where the processor multiplies those faster, and so many take a float's place.
_PACKED, _ROUNDED = (4, types.int8) if MULTIPLIES_BYTES else (1, types.float32)
Rounded = Annotated[np.ndarray, array_of(_ROUNDED, 2)]


def whole(count: int, step: int) -> int:
    return -(-count // step) * step


def panels_of(vectors: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """(panels, d, COLUMNS): these rows of the vectors as the columns of a product's second factor, and then zeros."""
    rows = np.arange(len(vectors)) if rows is None else rows
    panels = aligned_zeros(-(-len(rows) // COLUMNS), vectors.shape[1], COLUMNS)
    _transpose(as_matrix(vectors), rows, panels)
    return panels


def as_matrix(vectors: np.ndarray) -> np.ndarray:
    """Numba takes an array that is read-only for another type."""
    return np.array(vectors, np.float32, order="C", copy=None if vectors.flags.writeable else True)


class RoundedVectors:
    def __init__(self, vectors: np.ndarray) -> None:
        rounded, notes = room_to_round(*vectors.shape)
        _round(as_matrix(vectors), rounded, notes, *vectors.shape)
        self._packed = (rounded.view(np.uint8) + np.uint8(BYTE_SHIFT)).view(np.float32) if MULTIPLIES_BYTES else rounded
        self._steps = notes[:, 0].copy()

    def factor(self, rows: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """These rows as the second factor of a rough product: their panels, and each column's step."""
        steps = self._steps if rows is None else self._steps[rows]
        return panels_of(self._packed, rows), np.concatenate([steps, np.zeros(-len(steps) % COLUMNS, np.float32)])


def room_to_round(rows: int, depth: int) -> tuple[np.ndarray, np.ndarray]:
    """What `multiply_roughly` needs for its first factor."""
    return np.zeros((rows, whole(depth, _PACKED)), _ROUNDED.name), np.zeros((rows, 2), np.float32)


@kernel
def _transpose(vectors: Matrix, rows: Integers, panels: Panels) -> None:
    for panel in range(len(panels)):
        own = rows[panel * COLUMNS : (panel + 1) * COLUMNS]
        for at in range(vectors.shape[1]):
            for column in range(len(own)):
                panels[panel, at, column] = vectors[np.uint64(own[column]), at]


@kernel
def multiply(left: Matrix, panels: Panels, product: Matrix, rows: int, depth: int) -> None:
    """Of the first `rows` and `depth` columns of `left`. It and `product` need room for whole tiles."""
    tiles = (rows + ROWS // 2 - 1) // ROWS
    for panel in range(len(panels)):
        for number in range(tiles):
            tile(left, panels, product, number * ROWS, panel, depth)
        if tiles * ROWS < rows:
            half_tile(left, panels, product, tiles * ROWS, panel, depth)


@kernel
def _round(vectors: Matrix, rounded: Rounded, notes: Matrix, rows: int, depth: int) -> None:
    """Notes each row's step and sum."""
    for row in range(rows):
        # The sizes of floats are in the order of their bits, and LLVM finds the largest of whole numbers faster.
        bits, summed = np.int32(0), np.int32(0)
        for at in range(depth):
            bits = max(bits, np.float32(abs(vectors[row, at])).view(np.int32))
        step = max(np.int32(bits).view(np.float32), np.float32(1e-20)) / np.float32(LEVELS)
        for at in range(depth):
            rounded[row, at] = level = np.int32(np.rint(vectors[row, at] * (np.float32(1) / step)))
            summed = np.int32(summed + level)
        for at in range(depth, (depth + _PACKED - 1) // _PACKED * _PACKED):
            rounded[row, at] = 0
        notes[row, 0], notes[row, 1] = step, summed


@kernel
def multiply_roughly(
    left: Matrix, panels: Panels, steps: Floats, rounded: Rounded, notes: Matrix, product: Matrix, rows: int, depth: int
) -> None:
    """As `multiply`, with a `RoundedVectors.factor` and `room_to_round`."""
    _round(left, rounded, notes, rows, depth)
    for panel in range(len(panels)):
        for number in range((rows + ROWS - 1) // ROWS):
            rough_tile(rounded, panels, product, notes, steps, number * ROWS, panel, panels.shape[1])
