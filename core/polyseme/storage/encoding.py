"""Vectors and strings as plain arrays."""

from collections.abc import Iterable

import numpy as np

from polyseme.maths.vectors import unit
from polyseme.settings import Precision

# Sixteen even levels fit normally distributed numbers best at this many standard deviations apart (Max, 1960).
_INT4_STEP = 0.335


def quantise(vectors: np.ndarray, precision: Precision) -> np.ndarray:
    """Unit vectors (n, d) as they are stored. Only directions are ever used, so no scale is kept."""
    if precision == "float32":
        return vectors.astype(np.float32)
    if precision == "int8":
        return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True, initial=1e-20)).astype(np.int8)
    levels = np.clip(np.floor(vectors * np.sqrt(vectors.shape[1]) / _INT4_STEP) + 8, 0, 15).astype(np.uint8)
    levels = np.pad(levels, ((0, 0), (0, vectors.shape[1] % 2)))
    return levels[:, 0::2] | levels[:, 1::2] << 4


def restore(stored: np.ndarray, dim: int) -> np.ndarray:
    """The float32 unit vectors (..., dim) that `quantise` stored."""
    if stored.dtype == np.uint8:
        levels = np.stack([stored & 15, stored >> 4], axis=-1).reshape(*stored.shape[:-1], 2 * stored.shape[-1])
        return unit(levels[..., :dim].astype(np.float32) - 7.5)
    return unit(stored.astype(np.float32, copy=False))


def compact(integers: np.ndarray) -> np.ndarray:
    """The integers in the smallest signed type that holds them."""
    return integers.astype(np.min_scalar_type(-int(np.abs(integers).max(initial=0)) - 1))


def pack_lines(lines: Iterable[str]) -> np.ndarray:
    """Packs strings that hold no line feed into UTF-8 bytes."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


def unpack_lines(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]
