"""The innermost step of a matrix product, for Numba kernels: a tile of it, whose sums stay in registers.

The second factor lies in *panels* (panels, depth, COLUMNS). Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target

from polyseme.maths.simd import intrinsic

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[-1].split(",")

# A tile has this many rows and columns, which fill three quarters of the vector registers.
ROWS = 6
COLUMNS = 64 if "+avx512f" in _FEATURES else 16
# A tile of scattered vectors has this many rows.
POOLS = 4
# With VNNI, one instruction multiplies four times as many bytes as floats, for this many sums at once.
_BYTE_SUMS = 16 if "+avx512vnni" in _FEATURES else 8 * ("+avxvnni" in _FEATURES)
MULTIPLIES_BYTES = _BYTE_SUMS > 0
# VNNI's second factor has no sign, so this is added to each of its numbers.
BYTE_SHIFT = 128

_FLOAT, _INT = ir.FloatType(), ir.IntType(32)
_FLOATS, _BYTES = ir.VectorType(_FLOAT, COLUMNS), ir.VectorType(ir.IntType(8), COLUMNS)
_FAST = ("fast",)


class _Code:
    """Writes the instructions of one intrinsic. Its arrays are known by their places among the arguments."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self._context, self.builder, self._kinds, self.arguments = context, builder, signature.args, arguments

    def address(self, array: int, *indices: Any, kind: Any = None) -> Any:
        own, numbers = self._kinds[array], [cgutils.intp_t(one) if isinstance(one, int) else one for one in indices]
        made = self._context.make_array(own)(self._context, self.builder, self.arguments[array])
        pointer = cgutils.get_item_pointer(self._context, self.builder, own, made, numbers)
        return self.builder.bitcast(pointer, kind.as_pointer()) if kind else pointer

    def load(self, array: int, *indices: Any, kind: Any = None) -> Any:
        return self.builder.load(self.address(array, *indices, kind=kind), align=1)

    def store(self, vector: Any, array: int, *indices: Any) -> None:
        self.builder.store(vector, self.address(array, *indices, kind=vector.type), align=4)

    def plus(self, index: Any, step: int) -> Any:
        return self.builder.add(index, index.type(step))

    def splat(self, number: Any, lanes: int = COLUMNS) -> Any:
        first = self.builder.insert_element(ir.VectorType(number.type, lanes)(None), number, _INT(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(_INT, lanes)([0] * lanes))

    def sums(self, starts: list[Any], depth: Any, step: Callable[[Any, list[Any]], list[Any]]) -> list[Any]:
        """`step` is given each index below `depth` and the sums so far."""
        slots = [cgutils.alloca_once_value(self.builder, start) for start in starts]
        with cgutils.for_range(self.builder, depth) as loop:
            for slot, summed in zip(slots, step(loop.index, list(map(self.builder.load, slots))), strict=True):
                self.builder.store(summed, slot)
        return list(map(self.builder.load, slots))

    def products(self, rows: list[Any], depth: Any, right: Callable[[Any], Any]) -> list[Any]:
        """Of these rows of the first argument, with the vectors that `right` loads."""

        def step(at: Any, sums: list[Any]) -> list[Any]:
            vector = right(at)
            terms = [self.builder.fmul(self.splat(self.load(0, row, at)), vector, flags=_FAST) for row in rows]
            return [self.builder.fadd(*pair, flags=_FAST) for pair in zip(sums, terms, strict=True)]

        return self.sums([_FLOATS(None)] * len(rows), depth, step)


def _tile_of(height: int) -> Any:
    def tile(typing: Any, left: Any, panels: Any, product: Any, row: Any, panel: Any, depth: Any) -> Any:
        """The tile of `product` that starts at this row and lies under this panel."""

        def build(*about: Any) -> None:
            code = _Code(*about)
            row, panel, depth = code.arguments[3:]
            rows, column = [code.plus(row, step) for step in range(height)], code.builder.mul(panel, row.type(COLUMNS))
            sums = code.products(rows, depth, lambda at: code.load(1, panel, at, 0, kind=_FLOATS))
            for own, summed in zip(rows, sums, strict=True):
                code.store(summed, 2, own, column)

        return types.void(left, panels, product, types.intp, types.intp, types.intp), build

    return intrinsic(tile)


tile, half_tile = _tile_of(ROWS), _tile_of(ROWS // 2)


@intrinsic
def pooled_tile(typing: Any, shares: Any, table: Any, words: Any, pools: Any, row: Any, column: Any, count: Any) -> Any:
    """A tile of `pools`: sums of the first `count` of the `words`' rows of the `table`, under the `shares`.

    The table has floats or bytes.
    """

    def build(*about: Any) -> None:
        code = _Code(*about)
        row, column, count = code.arguments[4:]
        rows = [code.plus(row, step) for step in range(POOLS)]

        def vector(at: Any) -> Any:
            if table.dtype == types.float32:
                return code.load(1, code.load(2, at), column, kind=_FLOATS)
            return code.builder.sitofp(code.load(1, code.load(2, at), column, kind=_BYTES), _FLOATS)

        sums = code.products(rows, count, vector)
        for own, summed in zip(rows, sums, strict=True):
            code.store(summed, 3, own, column)

    return types.void(shares, table, words, pools, types.intp, types.intp, types.intp), build


@intrinsic
def rough_tile(
    typing: Any, left: Any, panels: Any, product: Any, notes: Any, steps: Any, row: Any, panel: Any, depth: Any
) -> Any:
    """As `tile`, for factors that were rounded to whole numbers. Their sums are exact, with VNNI or without.

    `notes` has each row's step and sum, and `steps` each column's step. With VNNI, `depth` counts fours of bytes.
    """

    def build(*about: Any) -> None:
        code = _Code(*about)
        builder, (row, panel, depth) = code.builder, code.arguments[5:]
        rows, column = [code.plus(row, step) for step in range(ROWS)], builder.mul(panel, row.type(COLUMNS))
        if MULTIPLIES_BYTES:
            pieces = _byte_products(code, rows, panel, depth)
        else:
            pieces = [[one] for one in code.products(rows, depth, lambda at: code.load(1, panel, at, 0, kind=_FLOATS))]
        for own, sums in zip(rows, pieces, strict=True):
            for number, summed in enumerate(sums):
                first = code.plus(column, number * (lanes := summed.type.count))
                steps = builder.fmul(code.load(4, first, kind=summed.type), code.splat(code.load(3, own, 0), lanes))
                code.store(builder.fmul(summed, steps), 2, own, first)

    return types.void(left, panels, product, notes, steps, types.intp, types.intp, types.intp), build


def _byte_products(code: _Code, rows: list[Any], panel: Any, depth: Any) -> list[list[Any]]:
    """For each row, its sums as floats, in pieces of a register each."""
    builder, kind, firsts = code.builder, ir.VectorType(_INT, _BYTE_SUMS), range(0, COLUMNS, _BYTE_SUMS)
    name = f"llvm.x86.avx512.vpdpbusd.{32 * _BYTE_SUMS}"
    add_products = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind] * 3), name)

    def step(at: Any, sums: list[Any]) -> list[Any]:
        rights, byte = [code.load(1, panel, at, first, kind=kind) for first in firsts], builder.mul(at, at.type(4))
        lefts = [code.splat(code.load(0, row, byte, kind=_INT), _BYTE_SUMS) for row in rows]
        pairs = [(right, left) for left in lefts for right in rights]
        return [builder.call(add_products, [summed, *pair]) for summed, pair in zip(sums, pairs, strict=True)]

    shifts = [builder.mul(builder.fptosi(code.load(3, row, 1), _INT), _INT(-BYTE_SHIFT)) for row in rows]
    sums = code.sums([code.splat(shift, _BYTE_SUMS) for shift in shifts for _ in firsts], depth, step)
    floats = [builder.sitofp(summed, ir.VectorType(_FLOAT, _BYTE_SUMS)) for summed in sums]
    return [floats[first : first + len(firsts)] for first in range(0, len(floats), len(firsts))]
