"""Bi-RAE's reading, compiled. A few uses at a time go through every layer, so their numbers stay in the cache."""

from typing import TYPE_CHECKING, Annotated, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numba import types
from numpy.polynomial import Polynomial

from polyseme.encoders.birae.reader import FOLDED_WORDS, LAYERS
from polyseme.maths.kernels import USUALLY, Floats, Ids, Integers, Matrix, array_of, inlined, kernel
from polyseme.maths.products import (
    RoundedVectors,
    multiply,
    multiply_roughly,
    panels_of,
    room_to_round,
    whole,
)
from polyseme.maths.simd import prefetch_to_read
from polyseme.maths.tiles import COLUMNS, POOLS, ROWS, pooled_tile
from polyseme.maths.vectors import CACHE_LINE, aligned_zeros

if TYPE_CHECKING:
    from polyseme.encoders.birae.reader import BiRaeReader

_USES_AT_ONCE = 16 * ROWS
_WORDS_AT_ONCE = 1024
# Beyond this, tanh is 1 to single precision.
_SATURATED = np.float32(8)

Table = Annotated[np.ndarray, array_of(types.int8, 2), USUALLY]


class Layer(NamedTuple):
    """An exact one has no `steps`."""

    panels: np.ndarray
    steps: np.ndarray | None
    inputs: int
    bias: np.ndarray

    @classmethod
    def of(cls, matrix: np.ndarray, bias: np.ndarray, rough: bool) -> "Layer":
        panels, steps = RoundedVectors(matrix).factor() if rough else (panels_of(matrix), None)
        return cls(panels, steps, matrix.shape[1], bias)

    def multiply(self, inputs: np.ndarray, room: tuple[np.ndarray, np.ndarray], drives: np.ndarray, uses: int) -> None:
        if self.steps is None:
            multiply(inputs, self.panels, drives, uses, self.inputs)
        else:
            multiply_roughly(inputs, self.panels, self.steps, *room, drives, uses, self.inputs)


def _lamberts_fraction(depth: int) -> list[tuple[np.float32, ...]]:
    """tanh x = x / (1 + x² / (3 + x² / (5 + …))), as x times the ratio of two polynomials in x², highest term first."""
    below, above = Polynomial([2 * depth + 1]), Polynomial([1])
    for odd in range(2 * depth - 1, 0, -2):
        below, above = odd * below + Polynomial([0, 1]) * above, below
    return [tuple(np.float32(one.coef[::-1] / below.coef[0])) for one in (above, below)]


_ABOVE, _BELOW = _lamberts_fraction(12)


class _Network(NamedTuple):
    """The words' vectors are the rows of `table`, times `scale`."""

    table: np.ndarray
    scale: float
    layers: tuple[Layer, ...]


_networks: "WeakKeyDictionary[BiRaeReader, _Network]" = WeakKeyDictionary()


def read_around(reader: "BiRaeReader", around: np.ndarray, own: list[int]) -> np.ndarray:
    """The kernels get whole tiles of rows and columns to work in."""
    table, scale, layers = _networks.get(reader) or _networks.setdefault(reader, _network_of(reader))
    width, heads, rows = reader.width, len(reader.by_place), whole(min(len(around), _USES_AT_ONCE), ROWS)
    widest = whole(max(len(bias) for *_, bias in layers), COLUMNS)
    features, inputs = aligned_zeros(rows, (2 + heads) * width), aligned_zeros(rows, max(2 * width, widest))
    drives, room = aligned_zeros(rows, widest), room_to_round(rows, max(features.shape[1], widest))
    shares, pools = (np.zeros((whole(heads, POOLS), size), np.float32) for size in (around.shape[1], widest))
    attention = np.array(own, np.int64), reader.salience, reader.by_place, np.empty(around.shape[1], np.int64)
    around, guesses = np.ascontiguousarray(around, np.int32), np.empty((len(around), width), np.float32)
    for first in range(0, len(around), _USES_AT_ONCE):
        words, own_guesses = around[first : first + _USES_AT_ONCE], guesses[first : first + _USES_AT_ONCE]
        _attend(words, table, scale, *attention, shares, pools, features, own_guesses)
        for side in range(2):
            for step in range(FOLDED_WORDS + 1):
                _fold(words, side, step, FOLDED_WORDS, table, scale, drives, layers[side].bias, inputs, features)
                if 0 < step < FOLDED_WORDS:
                    layers[side].multiply(inputs, room, drives, len(words))
        layers[2].multiply(features, room, drives, len(words))
        _activate(drives, layers[2].bias, inputs, len(words))
        layers[3].multiply(inputs, room, drives, len(words))
        _finish(drives, layers[3].bias, reader.weights["gates"], features, own_guesses)
    return guesses


def _network_of(reader: "BiRaeReader") -> _Network:
    # A long job meets most words, and to learn them all at once spares looking for new ones in every window.
    reader.unpack(np.arange(len(reader.vocabulary)))
    layers = tuple(Layer.of(*reader.layer(name), reader.rough) for name in LAYERS)
    if not reader.rough:
        return _Network(reader.table, float(reader.scale), layers)
    # In bytes, four times as many words stay in the processor's cache.
    table = aligned_zeros(*reader.table.shape, kind=np.int8)
    for first in range(0, len(table), _WORDS_AT_ONCE):
        table[first : first + _WORDS_AT_ONCE] = np.rint(reader.table[first : first + _WORDS_AT_ONCE] / reader.step)
    return _Network(table, float(reader.scale * reader.step), layers)


@inlined
def _tanh(x: np.float32) -> np.float32:
    x = min(max(x, -_SATURATED), _SATURATED)
    a, b, y = _ABOVE, _BELOW, x * x
    above = (((((a[0] * y + a[1]) * y + a[2]) * y + a[3]) * y + a[4]) * y + a[5]) * y + a[6]
    return x * above / ((((((b[0] * y + b[1]) * y + b[2]) * y + b[3]) * y + b[4]) * y + b[5]) * y + b[6])


@kernel
def _attend(
    around: Ids,
    table: Table,
    scale: float,
    own: Integers,
    salience: Matrix,
    by_place: Matrix,
    words: Integers,
    shares: Matrix,
    pools: Matrix,
    features: Matrix,
    guesses: Matrix,
) -> None:
    """Writes each head's pooled words after the two folds in `features`.

    Each guess is left its length: 1 if its use has any word to go by, and otherwise 0.
    """
    heads, width = len(by_place), table.shape[1]
    for use in range(len(around)):
        count, coming = 0, min(use + 1, len(around) - 1)
        for place in range(around.shape[1]):
            word = np.int64(around[use, place])
            for other in range(len(own)):
                word = -1 if word == own[other] else word
            if word >= 0:
                for head in range(heads):
                    shares[head, np.uint64(count)] = salience[word, head] * by_place[head, place]
                words[np.uint64(count)] = word
                count += 1
            # The next use's words are fetched from memory meanwhile.
            word = max(np.int64(around[coming, place]), 0)
            prefetch_to_read(salience, word * heads)
            for at in range(0, width, CACHE_LINE // table.itemsize):
                prefetch_to_read(table, word * width + at)
        guesses[use, 0] = count > 0
        for head in range(0, heads, POOLS):
            for at in range(0, width, COLUMNS):
                pooled_tile(shares, table, words, pools, head, at, count)
        for head in range(heads):
            summed, start = np.float32(1), np.uint64((2 + head) * width)
            for place in range(count):
                summed += shares[head, place]
            factor = np.float32(scale) / summed
            for at in range(width):
                features[use, start + np.uint64(at)] = factor * pools[head, at]


@kernel
def _fold(
    around: Ids,
    side: int,
    step: int,
    folded: int,
    table: Table,
    scale: float,
    drives: Matrix,
    bias: Floats,
    children: Matrix,
    features: Matrix,
) -> None:
    """Makes the last step's node from its `drives`, and sets this step's word beside it. The last node is a feature."""
    width, inwards = table.shape[1], 1 - 2 * side
    place = around.shape[1] // 2 + (folded - 1 if side else -folded) + step * inwards
    for use in range(len(around)):
        node, word = features[use, side * width :] if step == folded else children[use, 0:], children[use, width:]
        starting, source = step < 2 or around[use, place - 2 * inwards] < 0, table[around[use, place]]
        for at in range(width if starting else 0):
            node[at] = word[at]
        for at in range(0 if starting else width):
            node[at] = _tanh(drives[use, at] + bias[at])
        for at in range(width):
            word[at] = np.float32(scale) * np.float32(source[at])


@kernel
def _activate(drives: Matrix, bias: Floats, hiddens: Matrix, uses: int) -> None:
    """GELU."""
    for use in range(uses):
        for at in range(len(bias)):
            drive = drives[use, at] + bias[at]
            bent = _tanh(drive * (np.float32(0.79788456) + np.float32(0.03567741) * drive * drive))
            hiddens[use, at] = np.float32(0.5) * drive * (np.float32(1) + bent)


@kernel
def _finish(drives: Matrix, bias: Floats, gates: Floats, features: Matrix, guesses: Matrix) -> None:
    """Adds the pooled words, and scales each guess to the length that `_attend` left in it."""
    width = len(bias)
    for use in range(len(guesses)):
        squared = np.float32(0)
        for head in range(len(gates)):
            gate, source = np.float32(2) * gates[head], features[use, (2 + head) * width :]
            for at in range(width):
                drives[use, at] += gate * source[at]
        for at in range(width):
            drives[use, at] = summed = drives[use, at] + bias[at]
            squared += summed * summed
        factor = guesses[use, 0] / max(np.sqrt(squared), np.float32(1e-20))
        for at in range(width):
            guesses[use, at] = factor * drives[use, at]
