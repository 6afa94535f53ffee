"""The global space and the topic spaces, as unit vectors and not yet aligned."""

from functools import cached_property

import numpy as np

from polyseme.criterion import row_distances, scaled_row_distances
from polyseme.storage.encoding import restore, unit
from polyseme.storage.trained import Trained

# Neighbours are sought among this many of the commonest words, whose vectors are the ones to trust.
NEIGHBOUR_CANDIDATES = 30_000

_WORDS_IN_A_CENTRE = 3000


def find_centres(trained: Trained) -> np.ndarray:
    """Each space's mean (K + 1, d), the global space's last. All are over the same words, so that they correspond."""
    dim, words = trained.settings.dim, trained.shared_words[:_WORDS_IN_A_CENTRE]
    centres = np.zeros((trained.settings.topics + 1, dim), np.float32)
    if len(words) > dim:
        for topic, pairs in zip(trained.topics, trained.shared_pairs(words), strict=True):
            centres[topic] = restore(trained.stored_topic_vectors[pairs], dim).mean(axis=0)
        centres[-1] = restore(trained.stored_global_vectors[words], dim).mean(axis=0)
    return centres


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
        cosines = vectors @ self.candidates.T
        if allowed is not None:
            cosines[:, ~allowed[: len(self.candidates)]] = -2
            count = min(count, int(allowed[: len(self.candidates)].sum()))
        count = min(count, len(self.candidates))
        nearest = np.argpartition(cosines, -count, axis=1)[:, cosines.shape[1] - count :]
        return np.take_along_axis(nearest, np.argsort(-np.take_along_axis(cosines, nearest, axis=1), axis=1), axis=1)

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
    centres = find_centres(trained)
    return Spaces(trained, centres if centre else np.zeros_like(centres))
