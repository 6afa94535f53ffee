"""What Numba kernels are made of: their decorators, and operations on sixteen floats at a time.

Numba's own vectoriser spends most of a 128-float loop on entering and leaving it. These functions give LLVM the
vectors outright, and it maps them onto whatever registers the processor has. Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

LANES = 16

_BYTES_IN_A_CACHE_LINE = 64

# Numba's own annotations lack the options that are used here.
_njit: Any = numba.njit
# With no memory to manage, Numba compiles several times as fast. So a kernel cannot make arrays.
_OPTIONS = {"fastmath": True, "error_model": "numpy", "_nrt": False}
# Numba's cache sees changes only in a kernel's own file, so pass it other files' settings as arguments.
kernel = _njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
# This is for a part of a kernel, in the same file.
inlined = _njit(forceinline=True, **_OPTIONS)

# Numba's own annotation makes callers pass the typing context, which only the compiler does.
intrinsic: Any = extending.intrinsic

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_FAST = ("fast",)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _LanesType()
# For annotations.
Lanes = Any


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def padded_zeros(rows: int, columns: int) -> np.ndarray:
    """A float32 matrix whose rows are whole vectors and start on a cache line, so that each is loaded at once."""
    width = -(-columns // LANES) * LANES
    memory = np.zeros(4 * rows * width + _BYTES_IN_A_CACHE_LINE, np.uint8)
    return np.ndarray((rows, width), np.float32, memory, -memory.ctypes.data % _BYTES_IN_A_CACHE_LINE)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any = _VECTOR) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), kind.as_pointer())


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The vector at a flat offset of a contiguous float32 array."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(array, types.intp), build


@intrinsic
def store(typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _lanes), build


def _prefetcher(*, for_writing: bool) -> Any:
    def prefetch(typing: Any, array: Any, offset: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = _address(context, builder, signature, arguments, ir.IntType(8))
            kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
            function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
            keep_in_every_cache, data = _INT(3), _INT(1)
            builder.call(function, [address, _INT(int(for_writing)), keep_in_every_cache, data])

        return types.void(array, types.intp), build

    return intrinsic(prefetch)


prefetch, prefetch_to_read = _prefetcher(for_writing=True), _prefetcher(for_writing=False)


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """One number in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)([0] * LANES))

    return _lanes(types.float32), build


def _lane_by_lane(instructions: Callable[[Any, Any, Any], Any]) -> Any:
    def operation(typing: Any, first: Any, second: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, signature, arguments: instructions(builder, *arguments)

    return intrinsic(operation)


add = _lane_by_lane(lambda builder, a, b: builder.fadd(a, b, flags=_FAST))
times = _lane_by_lane(lambda builder, a, b: builder.fmul(a, b, flags=_FAST))
divided = _lane_by_lane(lambda builder, a, b: builder.fdiv(a, b, flags=_FAST))
larger = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
smaller = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@intrinsic
def multiply_add(typing: Any, first: Any, second: Any, addend: Any) -> Any:
    """first * second + addend."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(builder.fmul(*arguments[:2], flags=_FAST), arguments[2], flags=_FAST)

    return _lanes(_lanes, _lanes, _lanes), build


@intrinsic
def total(typing: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_FLOAT, [_FLOAT, _VECTOR])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(function, [_FLOAT(-0.0), arguments[0]], fastmath=_FAST)

    return types.float32(_lanes), build


@intrinsic
def totals(typing: Any, vectors: Any) -> Any:
    """In each lane, the sum of the lanes of one of up to sixteen vectors. It is far quicker than a `total` for each."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, run = cgutils.unpack_tuple(builder, arguments[0]), 1
        # Each round interleaves the vectors in pairs, and adds each number to its neighbour in the same vector.
        while run < LANES:
            own = [lane if lane & run == 0 else lane + LANES - run for lane in range(LANES)]
            masks = [ir.VectorType(_INT, LANES)([lane + shift for lane in own]) for shift in (0, run)]
            pairs = zip(sums[::2], [*sums[1::2], _VECTOR(None)], strict=False)
            sums = [builder.fadd(*(builder.shuffle_vector(*pair, mask) for mask in masks)) for pair in pairs]
            run *= 2
        return sums[0]

    return _lanes(vectors), build
