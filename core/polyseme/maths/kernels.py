"""What the kernels share: how they are declared, and a matrix product that they can call."""

import inspect
import os
from collections.abc import Callable
from typing import Annotated, Any, get_args

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features

from polyseme.maths.simd import intrinsic
from polyseme.maths.vectors import aligned_zeros


def _array(kind: Any, dimensions: int) -> Any:
    return types.Array(kind, dimensions, "C")


Floats = Annotated[np.ndarray, _array(types.float32, 1)]
Matrix = Annotated[np.ndarray, _array(types.float32, 2)]
Panels = Annotated[np.ndarray, _array(types.float32, 3)]
Doubles = Annotated[np.ndarray, _array(types.float64, 1)]
DoubleMatrix = Annotated[np.ndarray, _array(types.float64, 2)]
Integers = Annotated[np.ndarray, _array(types.int64, 1)]
IntegerMatrix = Annotated[np.ndarray, _array(types.int64, 2)]
Ids = Annotated[np.ndarray, _array(types.int32, 2)]
Marks = Annotated[np.ndarray, _array(types.uint8, 2)]

# A tile of a product has this many rows and columns, which fill three quarters of the vector registers.
ROWS = 6
COLUMNS = 64 if "+avx512f" in (os.environ.get("NUMBA_CPU_FEATURES") or get_host_cpu_features()) else 16

# Its own annotations lack the options that are used here.
njit: Any = numba.njit

_SCALARS = {int: types.int64, float: types.float64}
_FAST = ("fast",)
# With no memory to manage, Numba compiles several times as fast.
_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compiles it once, for the types in its annotations. It checks no bounds, and cannot make arrays.

    With a plain `np.ndarray` among them, it is compiled when it is called, for each kind of array that it is given.
    Numba's cache sees changes only in the kernel's own file, so give it other files' settings as arguments.
    """
    kinds = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]
    signature = None if np.ndarray in kinds else tuple(_SCALARS.get(kind) or get_args(kind)[1] for kind in kinds)
    return njit(signature, cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A part of a kernel, in the same file."""
    return njit(forceinline=True, **_OPTIONS)(function)


def whole(count: int, step: int) -> int:
    return -(-count // step) * step


def panels_of(vectors: np.ndarray) -> np.ndarray:
    """(panels, d, COLUMNS): the vectors (n, d) as the columns of a product's second factor, filled up with zeros."""
    panels = aligned_zeros(-(-len(vectors) // COLUMNS), vectors.shape[1], COLUMNS)
    _transpose(np.array(vectors, np.float32, order="C", copy=None if vectors.flags.writeable else True), panels)
    return panels


@kernel
def _transpose(vectors: Matrix, panels: Panels) -> None:
    for panel in range(len(panels)):
        own = vectors[panel * COLUMNS : (panel + 1) * COLUMNS]
        for at in range(vectors.shape[1]):
            for column in range(len(own)):
                panels[panel, at, column] = own[column, at]


@intrinsic
def _tile(typing: Any, left: Any, panels: Any, product: Any, row: Any, panel: Any, depth: Any) -> Any:
    """The tile of `product` that starts at this row and lies under this panel. Its sums stay in registers."""
    vector = ir.VectorType(ir.FloatType(), COLUMNS)
    first_lane = ir.VectorType(ir.IntType(32), COLUMNS)([0] * COLUMNS)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def place(number: int, *indices: Any) -> Any:
            array = context.make_array(kind := signature.args[number])(context, builder, arguments[number])
            return cgutils.get_item_pointer(context, builder, kind, array, indices)

        row, panel, depth = arguments[3:]
        rows, zero = [builder.add(row, row.type(step)) for step in range(ROWS)], row.type(0)
        sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in rows]
        with cgutils.for_range(builder, depth) as loop:
            right = builder.load(builder.bitcast(place(1, panel, loop.index, zero), vector.as_pointer()), align=4)
            for own, summed in zip(rows, sums, strict=True):
                one = builder.insert_element(vector(None), builder.load(place(0, own, loop.index)), ir.IntType(32)(0))
                term = builder.fmul(builder.shuffle_vector(one, one, first_lane), right, flags=_FAST)
                builder.store(builder.fadd(builder.load(summed), term, flags=_FAST), summed)
        column = builder.mul(panel, panel.type(COLUMNS))
        for own, summed in zip(rows, sums, strict=True):
            builder.store(builder.load(summed), builder.bitcast(place(2, own, column), vector.as_pointer()), align=4)

    return types.void(left, panels, product, types.intp, types.intp, types.intp), build


@kernel
def multiply(left: Matrix, panels: Panels, product: Matrix, rows: int, depth: int) -> None:
    """Of the first `rows` and `depth` columns of `left`. It and `product` need room for whole tiles."""
    for panel in range(len(panels)):
        for tile in range((rows + ROWS - 1) // ROWS):
            _tile(left, panels, product, tile * ROWS, panel, depth)
