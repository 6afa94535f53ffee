"""Bi-RAE's forward pass, written once for NumPy and JAX. Shapes: B texts, L words, H heads, d dimensions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from polyseme.encoders.birae.weights import NEAR

Array = Any  # NumPy's or JAX's


def _scan(step: Callable, carried: Array, inputs: tuple[Array, ...]) -> tuple[Array, list[Array]]:
    """The plain loop that `jax.lax.scan` compiles, for steps that output what they carry."""
    outputs = [carried := step(carried, row)[0] for row in zip(*inputs, strict=True)]
    return carried, outputs


def _tanh(values: np.ndarray) -> np.ndarray:
    """By the exponential, which NumPy computes twice as fast."""
    with np.errstate(over="ignore"):
        np.exp(raised := values + values, out=raised)
    raised += 1
    return np.subtract(1, np.divide(2, raised, out=raised), out=raised)


class Layers(NamedTuple):
    """Training passes `jax.numpy` as `xp`, and JAX's own `scan` and `tanh`."""

    weights: dict[str, Array]
    xp: Any = np
    scan: Callable = _scan
    tanh: Callable = _tanh

    def fold(self, side: str, words: Array) -> Array:
        """Equation 1, on words (B, L, d) that run from the text's edge towards the target.

        Returns (B, L + 1, d): at index m the node over the first m words, and zeros over none.
        """
        xp, matrices, biases = self.xp, self.weights[f"fold_{side}"], self.weights[f"fold_{side}_bias"]
        words, dim = words.swapaxes(0, 1), words.shape[-1]
        # Later steps share the last matrix, so a single one is shared by all.
        steps = np.minimum(np.arange(len(words) - 1), len(matrices) - 1)
        layer = steps if len(matrices) > 1 else 0
        drives, shared = words[1:] @ matrices[layer, dim:] + biases[layer, None], matrices[0, :dim]

        def step(node: Array, inputs: tuple[Array, Array]) -> tuple[Array, Array]:
            drive, number = inputs
            parent = self.tanh(node @ (matrices[number, :dim] if len(matrices) > 1 else shared) + drive)
            return parent, parent

        parents = xp.asarray(self.scan(step, words[0], (drives, steps))[1], words.dtype).reshape(drives.shape)
        return xp.concatenate([xp.zeros_like(words[:1]), words[:1], parents]).swapaxes(0, 1)

    def join_contexts(self, left: Array, right: Array) -> Array:
        """The contexts' part of equation 2, which stays the same as a sense vector evolves."""
        from_left, _, from_right = self.xp.split(self.weights["join"], 3)
        return left @ from_left + right @ from_right + self.weights["join_bias"]

    def join(self, contexts: Array, senses: Array) -> Array:
        """Equation 2: the codes of occurrences that start from the vectors `senses`."""
        return self.tanh(contexts + senses @ self.xp.split(self.weights["join"], 3)[1])

    def salience(self, words: Array) -> Array:
        """(..., H): how much each head attends to a word, wherever it stands."""
        return self._linear("salience", self.tanh(self._linear("salience_hidden", words)))

    def attention(self, salience: Array, offsets: Array, visible: Array) -> Array:
        """(..., H, L): the weights of words with this `salience` (..., H, L), at these `offsets` from the target."""
        xp, offsets = self.xp, offsets[..., None].astype(np.float32)
        # A product with a one-hot matrix has a faster gradient than a lookup.
        by_place = (offsets.clip(-NEAR, NEAR) == np.arange(-NEAR, NEAR + 1)) @ self.weights["offset_bias"]
        by_place -= abs(offsets) / xp.exp(self.weights["log_reach"])
        raised = xp.exp((salience + by_place.mT).clip(max=20)) * visible[..., None, :]
        # The 1 lets a head attend to nothing.
        return raised / (1 + raised.sum(-1, keepdims=True))

    def guess(self, left: Array, right: Array, pooled: Array | None) -> tuple[Array, Array]:
        """The joining encoder with the word left out. `pooled` (..., H, d) are the heads' weighted sums of words.

        Returns a vector from the folds and the heads, and one from the heads alone. Their sum is the guess, which
        points to the words that would fit the place.
        """
        inputs = [left, right] if pooled is None else [left, right, pooled.reshape(*left.shape[:-1], -1)]
        drive = self._linear("hidden", self.xp.concatenate(inputs, axis=-1))
        gelu = (self.tanh((drive * drive * 0.03567741 + 0.79788456) * drive) + 1) * drive * 0.5
        direct = self.xp.zeros_like(left) if pooled is None else self.weights["gates"] @ pooled
        return self._linear("guess", gelu), direct

    def _linear(self, name: str, inputs: Array) -> Array:
        return inputs @ self.weights[name] + self.weights[f"{name}_bias"]
