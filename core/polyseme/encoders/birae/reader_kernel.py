"""Bi-RAE's reading, compiled. A few uses at a time go through every layer, so their numbers stay in the cache."""

from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.polynomial import Polynomial

from polyseme.encoders.birae.reader import FOLDED_WORDS
from polyseme.encoders.birae.weights import SIDES
from polyseme.encoders.reader import OVERRUN
from polyseme.maths.kernels import (
    COLUMNS,
    ROWS,
    Floats,
    Ids,
    Integers,
    Matrix,
    Panels,
    inlined,
    kernel,
    multiply,
    panels_of,
    whole,
)
from polyseme.maths.simd import LANES, load, multiply_add, prefetch_to_read, splat, store
from polyseme.maths.vectors import aligned_zeros

if TYPE_CHECKING:
    from polyseme.encoders.birae.reader import BiRaeReader

_USES_AT_ONCE = 16 * ROWS
# Beyond this, tanh is 1 to single precision.
_SATURATED = np.float32(8)


def _lamberts_fraction(depth: int) -> list[tuple[np.float32, ...]]:
    """tanh x = x / (1 + x² / (3 + x² / (5 + …))), as x times the ratio of two polynomials in x², highest term first."""
    below, above = Polynomial([2 * depth + 1]), Polynomial([1])
    for odd in range(2 * depth - 1, 0, -2):
        below, above = odd * below + Polynomial([0, 1]) * above, below
    return [tuple(np.float32(one.coef[::-1] / below.coef[0])) for one in (above, below)]


_ABOVE, _BELOW = _lamberts_fraction(12)


class _Layer(NamedTuple):
    panels: np.ndarray
    bias: np.ndarray


_layers: "WeakKeyDictionary[BiRaeReader, list[_Layer]]" = WeakKeyDictionary()


def _guesses(reader: "BiRaeReader", around: np.ndarray, own: list[int]) -> np.ndarray:
    left, right, hidden, guess = _layers.get(reader) or _layers.setdefault(reader, _layers_of(reader))
    width, heads, rows = reader.width, len(reader.by_place), whole(min(len(around), _USES_AT_ONCE), ROWS)
    features, children = aligned_zeros(rows, (2 + heads) * width + OVERRUN), aligned_zeros(rows, 2 * width)
    hiddens, drives = (aligned_zeros(rows, len(layer.panels) * COLUMNS) for layer in (hidden, guess))
    pooling = aligned_zeros(heads, around.shape[1]), np.empty(around.shape[1], np.int64)
    around, hiding = np.ascontiguousarray(around, np.int32), np.array(own, np.int64)
    guesses, seen = np.empty((len(around), width), np.float32), np.empty(rows, np.int64)
    for first in range(0, len(around), _USES_AT_ONCE):
        words, own_guesses = around[first : first + _USES_AT_ONCE], guesses[first : first + _USES_AT_ONCE]
        _attend(words, hiding, reader.table, reader.salience, reader.by_place, reader.scale, *pooling, features, seen)
        _fold(words, 0, FOLDED_WORDS, reader.table, reader.scale, *left, children, drives, features)
        _fold(words, 1, FOLDED_WORDS, reader.table, reader.scale, *right, children, drives, features)
        _guess(features, seen, *hidden, *guess, reader.weights["gates"], hiddens, drives, own_guesses)
    return guesses


def _layers_of(reader: "BiRaeReader") -> list[_Layer]:
    weights = reader.weights
    folds = [_Layer(panels_of(weights[f"fold_{side}"][0].T), weights[f"fold_{side}_bias"][0]) for side in SIDES]
    return folds + [_Layer(panels_of(weights[name].T), weights[f"{name}_bias"]) for name in ("hidden", "guess")]


@inlined
def _tanh(x: np.float32) -> np.float32:
    x = min(max(x, -_SATURATED), _SATURATED)
    a, b, y = _ABOVE, _BELOW, x * x
    above = (((((a[0] * y + a[1]) * y + a[2]) * y + a[3]) * y + a[4]) * y + a[5]) * y + a[6]
    return x * above / ((((((b[0] * y + b[1]) * y + b[2]) * y + b[3]) * y + b[4]) * y + b[5]) * y + b[6])


@kernel
def _attend(
    around: Ids,
    own: Integers,
    table: Matrix,
    salience: Matrix,
    by_place: Matrix,
    scale: float,
    shares: Matrix,
    starts: Integers,
    features: Matrix,
    seen: Integers,
) -> None:
    """Writes each head's pooled words after the two folds in `features`, and in `seen` how many words there were."""
    heads, width = len(by_place), table.shape[1]
    for use in range(len(around)):
        count = 0
        for place in range(around.shape[1]):
            word = np.int64(around[use, place])
            for other in range(len(own)):
                word = -1 if word == own[other] else word
            for head in range(heads):
                shares[head, count] = salience[word, head] * by_place[head, place]
            starts[count] = word * width
            count += word >= 0
        seen[use] = count
        coming = around[min(use + 1, len(around) - 1)]
        for head in range(heads):
            # The next use's words are fetched from memory meanwhile, a few with each head.
            for place in range(head, len(coming), heads):
                word = max(np.int64(coming[place]), 0)
                prefetch_to_read(salience, word * heads)
                for at in range(0, width, LANES):
                    prefetch_to_read(table, word * width + at)
            summed = np.float32(1)
            for place in range(count):
                summed += shares[head, place]
            factor = splat(np.float32(scale) / summed)
            # The last vectors may run over into the next head's place, which is written afterwards.
            for at in range(0, width, 4 * LANES):
                a = b = c = d = splat(0)
                for place in range(count):
                    share, start = splat(shares[head, np.uint64(place)]), starts[np.uint64(place)] + at
                    a = multiply_add(share, load(table, start), a)
                    b = multiply_add(share, load(table, start + LANES), b)
                    c = multiply_add(share, load(table, start + 2 * LANES), c)
                    d = multiply_add(share, load(table, start + 3 * LANES), d)
                start = use * features.shape[1] + (2 + head) * width + at
                store(features, start, multiply_add(factor, a, splat(0)))
                store(features, start + LANES, multiply_add(factor, b, splat(0)))
                store(features, start + 2 * LANES, multiply_add(factor, c, splat(0)))
                store(features, start + 3 * LANES, multiply_add(factor, d, splat(0)))


@kernel
def _fold(
    around: Ids,
    side: int,
    folded: int,
    table: Matrix,
    scale: float,
    panels: Panels,
    bias: Floats,
    children: Matrix,
    drives: Matrix,
    features: Matrix,
) -> None:
    width, inwards = table.shape[1], 1 - 2 * side
    outermost = around.shape[1] // 2 + (folded - 1 if side else -folded)
    for step in range(folded):
        place = outermost + step * inwards
        for use in range(len(around)):
            source, target = table[around[use, place]], children[use, width:]
            for at in range(width):
                target[at] = np.float32(scale) * source[at]
        multiply(children, panels, drives, len(around) if step else 0, 2 * width)
        for use in range(len(around)):
            node = features[use, side * width :] if step == folded - 1 else children[use, 0:]
            starting, word = step == 0 or around[use, place - inwards] < 0, children[use, width:]
            for at in range(width):
                node[at] = word[at] if starting else _tanh(drives[use, at] + bias[at])


@kernel
def _guess(
    features: Matrix,
    seen: Integers,
    hidden: Panels,
    hidden_bias: Floats,
    guess: Panels,
    guess_bias: Floats,
    gates: Floats,
    hiddens: Matrix,
    drives: Matrix,
    guesses: Matrix,
) -> None:
    uses, width = guesses.shape
    multiply(features, hidden, hiddens, uses, hidden.shape[1])
    for use in range(uses):
        for at in range(len(hidden_bias)):
            drive = hiddens[use, at] + hidden_bias[at]
            bent = _tanh(drive * (np.float32(0.79788456) + np.float32(0.03567741) * drive * drive))
            hiddens[use, at] = np.float32(0.5) * drive * (np.float32(1) + bent)  # GELU
    multiply(hiddens, guess, drives, uses, len(hidden_bias))
    for use in range(uses):
        shown = np.float32(seen[use] > 0)
        for at in range(width):
            guesses[use, at] = shown * (drives[use, at] + guess_bias[at])
        for head in range(len(gates)):
            gate, source = np.float32(2) * gates[head], features[use, (2 + head) * width :]
            for at in range(width):
                guesses[use, at] += gate * source[at]
