"""Vectors and strings as plain arrays, and arrays as `.npy` files. A mapped array keeps its file open."""

import io
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from polyseme.maths.vectors import unit
from polyseme.settings import Precision

_SMALL_FILE = 4 << 20
# NumPy parses a file's header with `ast`, which in Python 3.11 can fail if two threads use it at once.
_parsing = threading.Lock()

# Sixteen even levels fit normally distributed numbers best at this many standard deviations apart (Max, 1960).
_INT4_STEP = 0.335


def save_array(file: Path, array: np.ndarray) -> None:
    """Saves through `write`. Given a real file, `np.save` can cut it short on a full disk without an error."""
    with file.open("wb") as stream:
        np.save(SimpleNamespace(write=stream.write), array, allow_pickle=False)


def save_rows(file: Path, rows: int, chunks: Iterable[np.ndarray]) -> None:
    """Saves an array too large to hold, by plain writes: a full disk under a memory map kills the process."""
    with file.open("wb") as stream:
        for chunk in chunks:
            if not stream.tell():
                header = {"descr": chunk.dtype.str, "fortran_order": False, "shape": (rows, *chunk.shape[1:])}
                np.lib.format.write_array_header_1_0(stream, header)
            stream.write(chunk.tobytes())


def map_array(file: Path) -> np.ndarray:
    with _parsing:
        return np.asarray(np.load(file, mmap_mode="r", allow_pickle=False))


def open_array(file: Path) -> np.ndarray:
    """Opens an array that will be kept: a large one is mapped, and a small one read."""
    if file.stat().st_size > _SMALL_FILE:
        return map_array(file)
    with _parsing:
        array = np.load(file, allow_pickle=False)
    array.flags.writeable = False
    return array


def unzipped(archive: bytes) -> dict[str, np.ndarray]:
    """The arrays of an `.npz` file."""
    with _parsing, np.load(io.BytesIO(archive), allow_pickle=False) as arrays:
        return dict(arrays)


class ArrayFolder(Mapping[str, np.ndarray]):
    """A folder's arrays, each mapped when it is asked for, and closed once its user lets go of it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, name: str) -> np.ndarray:
        return map_array(self._folder / f"{name}.npy")

    def __contains__(self, name: object) -> bool:
        return (self._folder / f"{name}.npy").exists()

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(file.stem for file in self._folder.glob("*.npy")))

    def __len__(self) -> int:
        return sum(1 for _ in self)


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
