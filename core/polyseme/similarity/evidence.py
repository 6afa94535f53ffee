"""What a context says about its word: the topics it is in, and the words around it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.spaces.vectors import Spaces
from polyseme.text.context import Context
from polyseme.text.vocabulary import informativeness

# Words further away say more about the rest of the text than about this occurrence.
REACH = 25
# How sharply attention turns to the context words that resemble the word itself.
_ATTENTION = 5
# The weight at which a context counts as half a context: one informative word, seven places away.
_SLIGHT = 0.15


@dataclass(frozen=True, eq=False)
class ContextEvidence:
    """For n contexts, the ids of their `words` (-1 if unknown) and their topics' `posteriors` (n, K).

    The m known words near them have each an `owner` among the contexts, a global vector, a distance from the word, and
    a weight that is low for a common word.
    """

    spaces: Spaces
    words: np.ndarray
    posteriors: np.ndarray
    owners: np.ndarray
    vectors: np.ndarray
    distances: np.ndarray
    weights: np.ndarray

    @cached_property
    def has_context(self) -> np.ndarray:
        return np.bincount(self.owners, minlength=len(self.words)) > 0

    @cached_property
    def surroundings(self) -> np.ndarray:
        """(n, d): a sum of the nearby words, weighted by relatedness. Its length nears 1 in a telling context."""
        related = np.einsum("md,md->m", self.vectors, self.spaces.global_vectors(self.words)[self.owners])
        return self.direction(np.exp(_ATTENTION * related))

    def direction(self, attention: np.ndarray | float = 1.0) -> np.ndarray:
        summed = self.total((self.weights / self.distances * attention)[:, None] * self.vectors)
        return summed / (np.linalg.norm(summed, axis=1, keepdims=True) + _SLIGHT)

    def total(self, rows: np.ndarray) -> np.ndarray:
        """Sums (m, columns) over each context's words, to (n, columns)."""
        sums = np.zeros((len(self.words), rows.shape[1]), np.float32)
        if len(rows):
            sums[self.has_context] = np.add.reduceat(rows, np.flatnonzero(np.diff(self.owners, prepend=-1)))
        return sums


def gather_evidence(spaces: Spaces, contexts: Sequence[Context]) -> ContextEvidence:
    """Collects each word's neighbours, less the word itself. In a text that lacks it, all are equally near."""
    trained = spaces.trained
    words = trained.vocabulary.ids(context.word for context in contexts)
    texts, distances = [], []
    for word, context in zip(words, contexts, strict=True):
        text = trained.vocabulary.ids(context.words)
        apart = _distances(len(text), context.positions)
        near = (text >= 0) & (text != word) & (apart > 0) & (apart <= REACH)
        texts.append(text[near])
        distances.append(apart[near])
    nothing = np.zeros(0, np.int64)
    nearby = np.concatenate([nothing, *texts])
    return ContextEvidence(
        spaces,
        words,
        trained.topic_model.posteriors(texts),
        np.repeat(np.arange(len(texts)), [len(text) for text in texts] or 0),
        spaces.global_vectors(nearby),
        np.concatenate([nothing, *distances]).astype(np.float32),
        informativeness(trained.vocabulary.counts[nearby], trained.corpus["words"]),
    )


def _distances(length: int, positions: tuple[int, ...]) -> np.ndarray:
    """The distance from each place in a text to the nearest of the positions."""
    places = np.arange(length)
    if len(positions) < 2:
        return np.abs(places - positions[0]) if positions else np.full(length, 2)
    marks = np.array([-2 * length, *positions, 3 * length])
    after = np.searchsorted(marks, places)
    return np.minimum(marks[after] - places, places - marks[after - 1])
