"""Bi-RAE as an encoder of uses: its guess at each one's place, computed for a whole batch in a few matrix products."""

import numpy as np

from polyseme.corpus.stream import REACH
from polyseme.encoders.bags import Bags
from polyseme.encoders.birae.layers import Layers
from polyseme.encoders.birae.weights import Weights, input_scale
from polyseme.text.vocabulary import Vocabulary

# A fold forgets quickly: from this many words, the demo's guess has a cosine of 0.98 with the one from all of them.
FOLDED_WORDS = 3

# The vectors of this many uses' words fit in the processor's cache.
_USES_POOLED_AT_ONCE = 24
_OFFSETS = np.r_[-REACH:0, 1 : REACH + 1]


class BiRaeReader(Bags):
    """For weights that guess words, with attention, and with one matrix for all of a fold's steps."""

    name = "Bi-RAE"
    left_whole = 0.5

    def __init__(self, vocabulary: Vocabulary, stored: np.ndarray, weights: Weights, usual: np.ndarray) -> None:
        self._layers = Layers({name: array.astype(np.float32) for name, array in weights.items()})
        super().__init__(vocabulary, stored, self._layers.weights["centre"], usual)
        self._scale = np.float32(input_scale(self.width))
        self._salience = np.zeros((len(vocabulary) + 1, len(weights["gates"])), np.float32)

    def _identifying(self) -> list[np.ndarray]:
        return [array for _, array in sorted(self._layers.weights.items())]

    def _read_around(self, around: np.ndarray, own: np.ndarray, visible: np.ndarray) -> np.ndarray:
        """The guess, with the pooled words counted twice, since they carry the subject."""
        salience = np.ascontiguousarray(self._salience.take(around, axis=0, mode="wrap").mT)
        attention = self._layers.attention(salience, _OFFSETS, visible) * self._scale
        pooled = np.empty((*attention.shape[:2], self.width), np.float32)
        for first in range(0, len(around), _USES_POOLED_AT_ONCE):
            rows = slice(first, first + _USES_POOLED_AT_ONCE)
            np.matmul(attention[rows], self._table.take(around[rows], axis=0, mode="wrap"), out=pooled[rows])
        left = self._fold("left", around[:, REACH - FOLDED_WORDS : REACH])
        right = self._fold("right", around[:, REACH : REACH + FOLDED_WORDS][:, ::-1])
        guesses, direct = self._layers.guess(left, right, pooled)
        return (guesses + 2 * direct) * visible.any(axis=1, keepdims=True)

    def _fold(self, side: str, words: np.ndarray) -> np.ndarray:
        """The node over each row's words, which start after its last gap."""
        rows, places = np.arange(len(words)), np.arange(width := words.shape[1])
        starts = ((words[:, :-1] < 0) * places[1:]).max(axis=1)
        inputs = self._table.take(words[rows, (starts + places[:, None]) % width], axis=0) * self._scale
        return self._layers.fold(side, inputs.swapaxes(0, 1))[rows, width - starts]

    def _fill_tables(self, words: np.ndarray) -> None:
        super()._fill_tables(words)
        self._salience[words] = self._layers.salience(self._table[words] * self._scale)
