"""The global space and the topic spaces, as unit vectors and not yet aligned."""

from functools import cached_property

import numpy as np

from polyseme.maths.alignment import row_distances, scaled_row_distances
from polyseme.maths.vectors import nearest, unit
from polyseme.spaces.trained import Trained
from polyseme.storage.arrays import restore

# Neighbours are sought among this many of the commonest words, whose vectors are the ones to trust.
NEIGHBOUR_CANDIDATES = 30_000

_WORDS_IN_A_CENTRE = 4000


def find_centres(trained: Trained) -> np.ndarray:
    """Each space's mean (K + 1, d), the global space's last."""
    centres = np.zeros((trained.settings.topics + 1, trained.settings.dim), np.float32)
    for topic in trained.topics:
        centres[topic] = _centre(trained.stored_topic_vectors, trained.pairs_in(topic), trained.settings.dim)
    centres[-1] = global_centre(trained)
    return centres


def global_centre(trained: Trained) -> np.ndarray:
    return _centre(trained.stored_global_vectors, np.arange(len(trained.vocabulary)), trained.settings.dim)


def _centre(stored: np.ndarray, rows: np.ndarray, dim: int) -> np.ndarray:
    """The mean of an even sample of the commonest words."""
    common = rows[:NEIGHBOUR_CANDIDATES]
    return restore(stored[common[:: -(-len(common) // _WORDS_IN_A_CENTRE)]], dim).mean(axis=0)


class Spaces:
    """Vectors are read from disk when asked for. `centres` (K + 1, d) are subtracted; zeros leave the spaces raw."""

    def __init__(self, trained: Trained, centres: np.ndarray) -> None:
        self.trained = trained
        self.centres = centres
        self.dim = trained.settings.dim

    def global_vectors(self, words: np.ndarray | slice | int) -> np.ndarray:
        return unit(restore(self.trained.stored_global_vectors[words], self.dim) - self.centres[-1])

    def topic_vectors(self, pairs: np.ndarray) -> np.ndarray:
        stored = self.trained.stored_topic_vectors[pairs]
        return unit(restore(stored, self.dim) - self.centres[self.trained.pair_topics[pairs]])

    def neighbours(self, vectors: np.ndarray, count: int, allowed: np.ndarray | None = None) -> np.ndarray:
        """Word ids (n, count) nearest to `vectors` (n, d), nearest first; `allowed` is a mask over the vocabulary."""
        if allowed is None:
            return nearest(vectors, self.candidates, min(count, len(self.candidates)))
        words = np.flatnonzero(allowed[: len(self.candidates)])
        return words[nearest(vectors, self.candidates[words], min(count, len(words)))]

    @property
    def near_limit(self) -> int:
        """How many words can count as near to any one: few, in a very small vocabulary."""
        return max(len(self.candidates) // 50, 1)

    @cached_property
    def candidates(self) -> np.ndarray:
        """The global vectors among which neighbours are sought."""
        return self.global_vectors(slice(NEIGHBOUR_CANDIDATES))

    @cached_property
    def criterion(self) -> np.ndarray:
        """The paper's distance for each shared word."""
        return row_distances(*self._shared_vectors())

    @cached_property
    def scaled_criterion(self) -> np.ndarray:
        return scaled_row_distances(*self._shared_vectors())

    def _shared_vectors(self) -> tuple[np.ndarray, list[np.ndarray]]:
        words = self.trained.shared_words
        return self.global_vectors(words), [self.topic_vectors(pairs) for pairs in self.trained.shared_pairs(words)]


def open_spaces(trained: Trained, centre: bool) -> Spaces:
    shape = (trained.settings.topics + 1, trained.settings.dim)
    return Spaces(trained, find_centres(trained) if centre else np.zeros(shape, np.float32))
