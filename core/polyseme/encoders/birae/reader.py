"""Bi-RAE as the reader of uses: its guess at each one's place, computed for a whole batch in a few matrix products."""

from functools import cached_property

import numpy as np

from polyseme.corpus.stream import REACH
from polyseme.encoders.birae.weights import NEAR, Weights, input_scale
from polyseme.encoders.reader import Reader, others
from polyseme.maths.compiling import has_kernel
from polyseme.maths.vectors import LEVELS, rounded, unit
from polyseme.text.vocabulary import Vocabulary

# A fold forgets quickly: from this many words, the demo's guess has a cosine of 0.98 with the one from all of them.
FOLDED_WORDS = 3

# The layers that a reading passes through, in turn.
LAYERS = ("fold_left", "fold_right", "hidden", "guess")

_USES_AT_ONCE = 256
# A rough reader clips the numbers of its words' vectors at this many standard deviations.
_LARGEST_IN_A_VECTOR = 4.5


class BiRaeReader(Reader):
    """For weights that guess words, with attention, and with one matrix for all of a fold's steps.

    If it is `rough`, the words' vectors and each layer's inputs and weights are rounded to eight bits. That leaves a
    cosine of 0.9999 with the exact reading, and lets many processors compute it over twice as fast.
    """

    guesses = True
    name = "Bi-RAE"

    def __init__(self, vocabulary: Vocabulary, stored: np.ndarray, weights: Weights, rough: bool = False) -> None:
        self.rough = rough
        self.weights = {name: array.astype(np.float32) for name, array in weights.items()}
        super().__init__(vocabulary, stored, self.weights["centre"])
        self.scale = np.float32(input_scale(self.width))
        self.step = np.float32(_LARGEST_IN_A_VECTOR / self.width**0.5 / LEVELS)
        self.salience = np.zeros((len(vocabulary) + 1, len(weights["gates"])), np.float32)
        offsets = np.r_[-REACH:0, 1 : REACH + 1]
        by_place = self.weights["offset_bias"][offsets.clip(-NEAR, NEAR) + NEAR]
        by_place -= np.abs(offsets)[:, None] / np.exp(self.weights["log_reach"])
        self.by_place = np.ascontiguousarray(np.exp(by_place).T)

    @has_kernel
    def read_around(self, around: np.ndarray, own: list[int]) -> np.ndarray:
        """The guess, with its pooled words counted twice, since they carry the subject."""
        self.unpack(around)
        guesses = np.empty((len(around), self.width), np.float32)
        for first in range(0, len(around), _USES_AT_ONCE):
            rows = slice(first, first + _USES_AT_ONCE)
            guesses[rows] = self._guess(around[rows], others(around[rows], own))
        return unit(guesses)

    def layer(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Its matrix (outputs, inputs) and its bias."""
        bias = self.weights[f"{name}_bias"].ravel()
        return self.weights[name].reshape(-1, len(bias)).T, bias

    def _identifying(self) -> list[np.ndarray]:
        return [self.weights[name] for name in sorted(self.weights)]

    def _guess(self, around: np.ndarray, visible: np.ndarray) -> np.ndarray:
        raised = self.salience.take(np.where(visible, around, -1), axis=0, mode="wrap").transpose(0, 2, 1)
        raised = np.multiply(raised, self.by_place, order="C")
        raised *= self.scale / (1 + raised.sum(axis=2, keepdims=True))
        heads = self._pool(around, raised)
        left = self._fold("left", around[:, REACH - FOLDED_WORDS : REACH])
        right = self._fold("right", around[:, REACH : REACH + FOLDED_WORDS][:, ::-1])
        drive = self._through("hidden", np.hstack([left, right, heads.reshape(len(heads), -1)]))
        hidden = drive * _logistic(drive * (1.5957691 + 0.0713548 * drive * drive))  # GELU
        guesses = self._through("guess", hidden) + 2 * self.weights["gates"] @ heads
        return guesses * visible.any(axis=1, keepdims=True)

    def _fold(self, side: str, words: np.ndarray) -> np.ndarray:
        """Equation 1, from the outermost of `words` that there is."""
        inputs = self.table[words.T] * self.scale
        nodes = inputs[0]
        for step in range(1, words.shape[1]):
            parents = 2 * _logistic(2 * self._through(f"fold_{side}", np.hstack([nodes, inputs[step]]))) - 1  # tanh
            starting = words[:, step - 1] < 0
            parents[starting] = inputs[step, starting]
            nodes = parents
        return nodes

    def _through(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        matrix, bias = self.layer(layer)
        if not self.rough:
            return inputs @ matrix.T + bias
        (levels, steps), (matrix, own_steps) = rounded(inputs), self._rounded_layers[layer]
        return levels @ matrix.T * (steps * own_steps.T) + bias

    @cached_property
    def _rounded_layers(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        return {name: rounded(self.layer(name)[0]) for name in LAYERS}

    def _learn(self, words: np.ndarray) -> None:
        super()._learn(words)
        if self.rough:
            self.table[words] = np.rint((self.table[words] / self.step).clip(-LEVELS, LEVELS)) * self.step
        weights = self.weights
        hidden = np.tanh(self.table[words] * self.scale @ weights["salience_hidden"] + weights["salience_hidden_bias"])
        self.salience[words] = np.exp((hidden @ weights["salience"] + weights["salience_bias"]).clip(max=20))


def _logistic(values: np.ndarray) -> np.ndarray:
    """In place. NumPy's exponential is several times as fast as its tanh."""
    np.exp(np.negative(np.maximum(values, -60, out=values), out=values), out=values)
    return np.reciprocal(np.add(values, 1, out=values), out=values)
