"""A trained Bi-RAE in use, with NumPy alone."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from polyseme.encoders.birae.settings import Settings
from polyseme.encoders.birae.weights import NEAR, SIDES, Weights, initial_weights, input_scale, needed_to_encode
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import unit
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import NEIGHBOUR_CANDIDATES
from polyseme.storage.encoding import restore
from polyseme.storage.folder import Part
from polyseme.text.context import Context

PART = "birae"

# A substitute is a common word that is like the word and fits its place. Tuned on SCWS's odd pairs and WiC's train.
_SUBSTITUTES = 10_000
_LIKENESS = 10.0
_FIT = 0.75
# Of a word that a text repeats, this many occurrences are read.
_MOST_OCCURRENCES = 20
_CONTEXTS_AT_ONCE = 256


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
    """Besides the layers, `weights` hold the `centre` of the global space and, for own words, their ids as `rows`."""

    def __init__(self, settings: Settings, weights: Weights, trained: Trained) -> None:
        self.settings, self.weights, self.trained = settings, weights, trained
        self.dim = weights["fold_left"].shape[-1]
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
        """Over the global space, half precision does; own words can shrink or saturate until it would blur them."""
        kind = np.float32 if self.settings.own_words else np.float16
        layers = needed_to_encode(self.weights, self.settings)
        arrays = {name: a if name in ("rows", "centre") else a.astype(kind) for name, a in layers.items()}
        return Part({"settings": asdict(self.settings), **info}, arrays)

    def knows(self, words: np.ndarray | int) -> np.ndarray:
        """Own words are only those of the text that Bi-RAE was trained on."""
        return self._rows[words] >= 0

    def vectors(self, contexts: Sequence[Context]) -> np.ndarray:
        """(contexts, d) unit codes, averaged where a text repeats the word; zeros for an unknown word."""
        found = np.zeros((len(contexts), self.dim), np.float32)
        words = self.trained.vocabulary.ids(context.word for context in contexts)
        known = np.flatnonzero(self.knows(words))
        for start in range(0, len(known), _CONTEXTS_AT_ONCE):
            numbers = known[start : start + _CONTEXTS_AT_ONCE]
            windows = [self.windows(contexts[number]) for number in numbers]
            owners = np.repeat(numbers, list(map(len, windows)))
            np.add.at(found, owners, unit(self.codes(words[owners], self.resting(words[owners]), [*chain(*windows)])))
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
        settings, weights = self.settings, self.weights
        if settings.predict:
            guesses, pooled = self.guesses(words, windows)
            moves = guesses.any(axis=1)
            # The pooled words count twice: they carry the subject, and the rest of the guess mostly grammar.
            codes = settings.share * unit(guesses + pooled)
            if settings.substitutes:
                codes += settings.substitutes * self._substitutes(words, senses, guesses)
        else:
            moves = np.array([window.surrounds for window in windows])
            left, right = self._folds(windows)
            codes = np.tanh(np.hstack([left, senses, right]) @ weights["join"] + weights["join_bias"])
            codes = settings.share * unit(codes) if settings.residual else codes
        if settings.residual:
            codes = unit(unit(senses) + codes) * input_scale(self.dim)
        return np.where(np.reshape(moves, (-1, 1)), codes, senses)

    def next_sense(self, word: int, code: np.ndarray) -> np.ndarray:
        """What the next occurrence starts from. A residual path only adds, so its code is drawn halfway back."""
        return unit(code + self.resting(word)) * input_scale(self.dim) if self.settings.residual else code

    def guesses(self, words: np.ndarray, windows: Sequence[Window]) -> tuple[np.ndarray, np.ndarray]:
        """Vectors that point to the words that would fit each place, and the part that attention adds directly."""
        weights, inputs, direct = self.weights, self._folds(windows), np.zeros((len(words), self.dim), np.float32)
        if self.settings.heads:
            heads = np.array([self._attend(word, window) for word, window in zip(words, windows, strict=True)])
            inputs.append(heads.reshape(len(words), -1))
            direct = weights["gates"] @ heads
        drive = np.hstack(inputs) @ weights["hidden"] + weights["hidden_bias"]
        hidden = drive * (1 + np.tanh((2 / np.pi) ** 0.5 * drive * (1 + 0.044715 * drive**2))) / 2  # GELU
        placed = np.array([window.surrounds for window in windows])[:, None]
        return placed * (hidden @ weights["guess"] + weights["guess_bias"]) + direct, direct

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

    def _folds(self, windows: Sequence[Window]) -> list[np.ndarray]:
        """The nodes (n, d) over the left contexts, and those over the right ones."""
        left = [window.ids[: window.before] for window in windows]
        right = [window.ids[window.before :][::-1] for window in windows]
        return [self._fold(side, contexts) for side, contexts in zip(SIDES, (left, right), strict=True)]

    def _fold(self, side: str, contexts: list[np.ndarray]) -> np.ndarray:
        """Equation 1."""
        matrices, biases = self.weights[f"fold_{side}"], self.weights[f"fold_{side}_bias"]
        words, lengths = self._inputs(np.concatenate(contexts)), np.array(list(map(len, contexts)))
        starts, nodes = np.cumsum(lengths) - lengths, np.zeros((len(contexts), self.dim), np.float32)
        nodes[lengths > 0] = words[starts[lengths > 0]]
        for position in range(1, lengths.max()):
            going, layer = lengths > position, min(position, len(matrices)) - 1
            children = np.hstack([nodes[going], words[starts[going] + position]])
            nodes[going] = np.tanh(children @ matrices[layer] + biases[layer])
        return nodes

    def _attend(self, word: int, window: Window) -> np.ndarray:
        weights, words = self.weights, self._inputs(window.ids)
        if window.before is None:
            offsets = np.full(len(words), 2 * NEAR)
        else:
            offsets = np.arange(len(words)) - window.before
            offsets += offsets >= 0
        hidden = np.tanh(words @ weights["salience_hidden"] + weights["salience_hidden_bias"])
        scores = hidden @ weights["salience"] + weights["salience_bias"]
        scores += weights["offset_bias"][offsets.clip(-NEAR, NEAR) + NEAR]
        scores -= np.abs(offsets)[:, None] / np.exp(weights["log_reach"])
        raised = np.exp(scores.clip(max=20)) * (window.ids != word)[:, None]
        return (raised / (1 + raised.sum(0))).T @ words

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
