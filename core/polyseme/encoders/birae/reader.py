"""Bi-RAE as an encoder of uses: its guess at each one's place, computed for a whole batch in a few matrix products."""

import numpy as np

from polyseme.corpus.stream import REACH
from polyseme.encoders.bags import Bags
from polyseme.encoders.birae.weights import NEAR, Weights, input_scale
from polyseme.text.vocabulary import Vocabulary

# A fold forgets quickly: from this many words, the demo's guess has a cosine of 0.98 with the one from all of them.
FOLDED_WORDS = 3

# So few that their words' vectors stay in the processor's cache.
_USES_POOLED_AT_ONCE = 24


class BiRaeReader(Bags):
    """For weights that guess words, with attention, and with one matrix for all of a fold's steps."""

    name = "Bi-RAE"
    left_whole = 0.5

    def __init__(self, vocabulary: Vocabulary, stored: np.ndarray, weights: Weights, usual: np.ndarray) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        super().__init__(vocabulary, stored, self._weights["centre"], usual)
        self._scale = np.float32(input_scale(self.width))
        self._salience = np.zeros((len(vocabulary) + 1, len(weights["gates"])), np.float32)
        offsets = np.r_[-REACH:0, 1 : REACH + 1]
        by_place = self._weights["offset_bias"][offsets.clip(-NEAR, NEAR) + NEAR]
        by_place -= np.abs(offsets)[:, None] / np.exp(self._weights["log_reach"])
        self._by_place = np.ascontiguousarray(np.exp(by_place).T)

    def _identifying(self) -> list[np.ndarray]:
        return [self._weights[name] for name in sorted(self._weights)]

    def _read_around(self, around: np.ndarray, own: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """Its guess. The pooled words count twice, since they carry the subject."""
        raised = self._salience.take(np.where(visible, around, -1), axis=0, mode="wrap").transpose(0, 2, 1)
        raised = np.multiply(raised, self._by_place, order="C")
        raised *= self._scale / (1 + raised.sum(axis=2, keepdims=True))
        heads = self._pool(around, raised)
        left = self._fold("left", around[:, REACH - FOLDED_WORDS : REACH])
        right = self._fold("right", around[:, REACH : REACH + FOLDED_WORDS][:, ::-1])
        drive = self._through("hidden", np.hstack([left, right, heads.reshape(len(heads), -1)]))
        hidden = drive * _logistic(drive * (1.5957691 + 0.0713548 * drive * drive))  # GELU
        guesses = self._through("guess", hidden) + 2 * self._weights["gates"] @ heads
        return guesses * visible.any(axis=1, keepdims=True)

    def _pool(self, around: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(uses, heads, d): the words' vectors, summed under `weights` (uses, heads, words)."""
        pooled = np.empty((*weights.shape[:2], self.width), np.float32)
        for first in range(0, len(around), _USES_POOLED_AT_ONCE):
            rows = slice(first, first + _USES_POOLED_AT_ONCE)
            np.matmul(weights[rows], self._table.take(around[rows], axis=0, mode="wrap"), out=pooled[rows])
        return pooled

    def _fold(self, side: str, words: np.ndarray) -> np.ndarray:
        """Equation 1, from the outermost of `words` that there is."""
        inputs = self._table[words.T] * self._scale
        nodes = inputs[0]
        for step in range(1, words.shape[1]):
            parents = 2 * _logistic(2 * self._through(f"fold_{side}", np.hstack([nodes, inputs[step]]))) - 1  # tanh
            starting = words[:, step - 1] < 0
            parents[starting] = inputs[step, starting]
            nodes = parents
        return nodes

    def _through(self, layer: str, inputs: np.ndarray) -> np.ndarray:
        bias = self._weights[f"{layer}_bias"].ravel()
        return inputs @ self._weights[layer].reshape(-1, len(bias)) + bias

    def _fill_tables(self, words: np.ndarray) -> None:
        super()._fill_tables(words)
        weights, vectors = self._weights, self._table[words] * self._scale
        hidden = np.tanh(vectors @ weights["salience_hidden"] + weights["salience_hidden_bias"])
        self._salience[words] = np.exp((hidden @ weights["salience"] + weights["salience_bias"]).clip(max=20))


def _logistic(values: np.ndarray) -> np.ndarray:
    """In place. NumPy's exponential is several times as fast as its tanh."""
    np.exp(np.negative(np.maximum(values, -60, out=values), out=values), out=values)
    return np.reciprocal(np.add(values, 1, out=values), out=values)
