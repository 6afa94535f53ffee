"""A trained Bi-RAE in use, with NumPy alone."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from polyseme.encoders.birae.layers import Layers
from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.weights import NEAR, Weights, initial_weights, input_scale, needed_to_encode
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import unit
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import NEIGHBOUR_CANDIDATES
from polyseme.storage.arrays import restore
from polyseme.storage.folder import Part
from polyseme.text.context import Context

PART = "birae"

# A substitute is a common word that is like the word and fits its place. Tuned on SCWS's odd pairs and WiC's train.
_SUBSTITUTES = 10_000
_LIKENESS = 10.0
_FIT = 0.75
# Of a word that a text repeats, this many occurrences are read.
_MOST_OCCURRENCES = 20
_WINDOWS_AT_ONCE = 128


class Window(NamedTuple):
    """The known words around an occurrence: their `places` in the text, and their `ids`, both in the text's order.

    The first `before` of them precede the word; None means that the text does not hold the word.
    """

    places: np.ndarray
    ids: np.ndarray
    before: int | None

    @property
    def surrounds(self) -> bool:
        return self.before is not None and len(self.ids) > 0

    def without(self, index: int) -> "Window":
        before = None if self.before is None else self.before - (index < self.before)
        return Window(np.delete(self.places, index), np.delete(self.ids, index), before)


class BiRae:
    """`weights` also hold the global space's `centre`, and as `rows` the ids of words with vectors of their own."""

    def __init__(self, settings: Settings, weights: Weights, trained: Trained) -> None:
        self.settings, self.weights, self.trained = settings, weights, trained
        self.dim, self._layers = weights["fold_left"].shape[-1], Layers(weights)
        words = len(trained.vocabulary)
        self._rows = np.full(words + 1, -1)  # The last entry answers for an unknown word, -1.
        known = weights["rows"] if settings.own_words else np.arange(words)
        self._rows[known] = np.arange(len(known))

    @classmethod
    def from_part(cls, part: Part, trained: Trained) -> "BiRae":
        try:
            settings = Settings(**part.info["settings"])
            weights = {name: a if name == "rows" else a.astype(np.float32) for name, a in part.arrays.items()}
            expected = needed_to_encode(initial_weights(settings, np.zeros((1, trained.settings.dim))), settings)
            if any(weights[name].shape[-1] != array.shape[-1] for name, array in expected.items()):
                raise ValueError("they have another dimension")
            return cls(settings, weights, trained)
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise PolysemeError(f"The Bi-RAE weights do not fit this model ({error}): run `polyseme birae`.") from error

    def to_part(self, **info: Any) -> Part:
        """The weights in half precision, unless it has its own word vectors, which can shrink too far for that."""
        kind = np.float32 if self.settings.own_words else np.float16
        layers = needed_to_encode(self.weights, self.settings)
        arrays = {name: a if name in ("rows", "centre") else a.astype(kind) for name, a in layers.items()}
        return Part({"settings": asdict(self.settings), **info}, arrays)

    def knows(self, words: np.ndarray | int) -> np.ndarray:
        """Whether it has a vector for each word. If it has its own, they cover only the text that it was trained on."""
        return self._rows[words] >= 0

    def vectors(self, contexts: Sequence[Context]) -> np.ndarray:
        """(contexts, d) unit codes, averaged where a text repeats the word; zeros for an unknown word."""
        found = np.zeros((len(contexts), self.dim), np.float32)
        words = self.trained.vocabulary.ids(context.word for context in contexts)
        known = np.flatnonzero(self.knows(words)).tolist()
        owned = [(row, window) for row in known for window in self.windows(contexts[row])]
        owned.sort(key=lambda pair: len(pair[1].ids))  # Windows of like length need little padding.
        for start in range(0, len(owned), _WINDOWS_AT_ONCE):
            rows, windows = map(list, zip(*owned[start : start + _WINDOWS_AT_ONCE], strict=True))
            np.add.at(found, rows, unit(self.codes(words[rows], self.resting(words[rows]), windows)))
        return unit(found)

    def windows(self, context: Context) -> list[Window]:
        """One for each occurrence, or one over the text's start if there is none. Unknown words are left out."""
        ids, reach = self.trained.vocabulary.ids(context.words), self.settings.longest - 1
        known = np.flatnonzero(self.knows(ids))
        windows = []
        for position in context.positions[:_MOST_OCCURRENCES]:
            left, right = known[known < position][-reach:], known[known > position][:reach]
            places = np.concatenate([left, right])
            windows.append(Window(places, ids[places], len(left)))
        return windows or [Window(known[: 2 * reach], ids[known[: 2 * reach]], None)]

    def resting(self, words: np.ndarray | slice | int) -> np.ndarray:
        """The sense vectors before any context: as training left them evolved, or else the words' own."""
        return self.weights["senses"][self._rows[words]] if self.settings.evolve else self._inputs(words)

    def codes(self, words: np.ndarray, senses: np.ndarray, windows: Sequence[Window]) -> np.ndarray:
        """(n, d) for occurrences that start from the vectors `senses`, which stay if there is no context."""
        settings, layers = self.settings, self._layers
        if settings.predict:
            guesses, pooled = self.guesses(words, windows)
            moves = guesses.any(axis=1)
            # The pooled words count twice: they carry the subject, and the rest of the guess mostly grammar.
            codes = settings.share * unit(guesses + pooled)
            if settings.substitutes:
                codes += settings.substitutes * self._substitutes(words, senses, guesses)
        else:
            moves = np.array([window.surrounds for window in windows])
            codes = layers.join(layers.join_contexts(*self._read(words, windows)[:2]), senses)
            codes = settings.share * unit(codes) if settings.residual else codes
        if settings.residual:
            codes = unit(unit(senses) + codes) * input_scale(self.dim)
        return np.where(np.reshape(moves, (-1, 1)), codes, senses)

    def next_sense(self, word: int, code: np.ndarray) -> np.ndarray:
        """What the next occurrence starts from. A residual path only adds, so its code is drawn halfway back."""
        return unit(code + self.resting(word)) * input_scale(self.dim) if self.settings.residual else code

    def guesses(self, words: np.ndarray, windows: Sequence[Window]) -> tuple[np.ndarray, np.ndarray]:
        """Vectors that point to the words that would fit each place, and the part that attention adds directly."""
        guesses, direct = self._layers.guess(*self._read(words, windows))
        return np.array([window.surrounds for window in windows])[:, None] * guesses + direct, direct

    def neighbours(self, word: int, vector: np.ndarray, count: int) -> list[str]:
        """The other words whose resting vectors are nearest."""
        ids, candidates = self._candidates
        nearest = ids[np.argsort(-(candidates @ vector))[: count + 1]]
        return self.trained.vocabulary.spell(nearest[nearest != word][:count])

    @cached_property
    def _candidates(self) -> tuple[np.ndarray, np.ndarray]:
        ids = np.flatnonzero(self._rows >= 0)[:NEIGHBOUR_CANDIDATES]
        return ids, unit(self.resting(ids))

    def _inputs(self, words: np.ndarray | slice | int) -> np.ndarray:
        if self.settings.own_words:
            return self.weights["words"][self._rows[words]]
        return centred_vectors(self.trained, words, self.weights["centre"]) * input_scale(self.dim)

    def _read(self, words: np.ndarray, windows: Sequence[Window]) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """The nodes (n, d) over the left and the right contexts, and the heads' sums of the words, if it has heads."""
        layers, rows = self._layers, np.arange(len(windows))
        lengths, before = np.array([(len(window.ids), window.before or 0) for window in windows]).T
        filled = (places := np.arange(max(lengths.max(), 1))) < lengths[:, None]
        ids, vectors = np.full(filled.shape, -1), np.zeros((*filled.shape, self.dim), np.float32)
        ids[filled] = np.concatenate([window.ids for window in windows])
        vectors[filled] = self._inputs(ids[filled])
        backwards = vectors[rows[:, None], lengths[:, None] - 1 - places[: (lengths - before).max() + 1]]
        left = layers.fold("left", vectors[:, : before.max() + 1])[rows, before]
        right = layers.fold("right", backwards)[rows, lengths - before]
        if not (self.settings.predict and self.settings.heads):
            return left, right, None
        offsets = places - before[:, None] + (places >= before[:, None])
        # In a text that lacks the word, every other word counts as equally far from it.
        offsets[[window.before is None for window in windows]] = 2 * NEAR
        visible = filled & (ids != words[:, None])
        return left, right, layers.attention(layers.salience(vectors).mT, offsets, visible) @ vectors

    def _substitutes(self, words: np.ndarray, senses: np.ndarray, guesses: np.ndarray) -> np.ndarray:
        """The directions of the expected substitutes."""
        candidates = self._candidates[1][:_SUBSTITUTES]
        scores = (_LIKENESS * unit(senses) + _FIT * guesses) @ candidates.T
        own = np.flatnonzero(words < len(candidates))
        scores[own, words[own]] = -np.inf
        # The floor avoids subnormal numbers, which are slow.
        return unit(np.exp((scores - scores.max(axis=1, keepdims=True)).clip(-40)) @ candidates)


def centred_vectors(trained: Trained, words: np.ndarray | slice | int, centre: np.ndarray) -> np.ndarray:
    """Global vectors about the centre that the weights record, so that no refresh changes Bi-RAE's input."""
    return unit(restore(trained.stored_global_vectors[words], trained.settings.dim) - centre)
