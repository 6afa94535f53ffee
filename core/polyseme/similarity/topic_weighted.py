"""The paper's vector of a word in a context: its topic vectors, weighted by the context's topics."""

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.maths.deferred import sparse
from polyseme.maths.mixture import fit_mixture
from polyseme.maths.vectors import unit

_OCCURRENCES_AT_ONCE = 50_000


class WordTable:
    """The aligned topic vectors of the known words among `words`, or the means of their mixtures of `components`.

    The posterior is taken over the topics that have the word. A word that none has stands for its global vector.
    """

    def __init__(self, space: UnifiedSpace, words: np.ndarray, components: int = 0) -> None:
        trained = space.spaces.trained
        self._words = np.unique(words[words >= 0])
        pairs = np.concatenate([np.zeros(0, np.int64), *map(trained.pairs_of, self._words)])
        # For each word and topic, its row of `_vectors`, or -1.
        self._rows = np.full((len(self._words), trained.settings.topics), -1, np.int32)
        owners = np.searchsorted(self._words, trained.pair_words[pairs])
        self._rows[owners, trained.pair_topics[pairs]] = np.arange(len(pairs))
        rare = np.flatnonzero((self._rows < 0).all(axis=1))
        self._rows[rare, 0] = len(pairs) + np.arange(len(rare))
        self._vectors = np.concatenate([space.vectors(pairs), space.spaces.global_vectors(self._words[rare])])
        self._has_topic = self._rows >= 0
        self._responsibilities: np.ndarray | None = None
        if components:
            self._smooth(min(components, trained.settings.topics))

    def vectors(self, words: np.ndarray, posteriors: np.ndarray, *, likeliest: bool = False) -> np.ndarray:
        """The vectors (n, d) of word ids (n) under `posteriors` (n, K), with zeros for an unknown word (-1)."""
        known = words >= 0
        starts = np.concatenate([[0], np.cumsum(known)])
        shape = len(words), words.max(initial=0) + 1
        bags = sparse.csr_array((np.ones(starts[-1], np.float32), words[known], starts), shape)
        return self.sums(bags, posteriors, likeliest=likeliest)

    def sums(self, bags: "sparse.csr_array", posteriors: np.ndarray, *, likeliest: bool = False) -> np.ndarray:
        """(texts, d): each text's vectors under its posterior, summed with the weights `bags` (texts, vocabulary)."""
        sums = np.zeros((len(posteriors), self._vectors.shape[1]), np.float32)
        owners = np.repeat(np.arange(len(posteriors)), np.diff(bags.indptr))
        for start in range(0, bags.nnz, _OCCURRENCES_AT_ONCE):
            block = slice(start, start + _OCCURRENCES_AT_ONCE)
            places, texts = np.searchsorted(self._words, bags.indices[block]), owners[block]
            weights = (posteriors[texts] + 1e-12) * self._has_topic[places]
            if self._responsibilities is not None:
                weights = np.einsum("wk,wkn->wn", weights, self._responsibilities[places])
            if likeliest:
                weights = np.eye(weights.shape[1], dtype=np.float32)[likeliest_of(weights)]
            weights *= (bags.data[block] / weights.sum(axis=1))[:, None]
            used = weights > 0
            ends = np.cumsum(np.bincount(texts - texts[0], used.sum(axis=1))).astype(np.int32)
            entries = weights[used], self._rows[places][used], np.append(0, ends)
            matrix = sparse.csr_array(entries, (len(ends), len(self._vectors)))
            sums[texts[0] : texts[-1] + 1] += matrix @ self._vectors
        return sums

    def _smooth(self, components: int) -> None:
        means = np.zeros((len(self._words), components, self._vectors.shape[1]), np.float32)
        self._responsibilities = np.zeros((*self._rows.shape, components), np.float32)
        for place, (rows, topics) in enumerate(zip(self._rows, self._has_topic, strict=True)):
            centres = self._vectors[rows[topics]]
            responsibilities = np.eye(len(centres))
            if len(centres) > components:
                mixture = fit_mixture(centres, components)
                centres, responsibilities = mixture.means, mixture.responsibilities
            means[place, : len(centres)] = centres
            self._responsibilities[place, topics, : len(centres)] = responsibilities
        self._vectors = unit(means.reshape(-1, means.shape[2]))
        self._rows = np.arange(len(self._vectors), dtype=np.int32).reshape(-1, components)


def likeliest_of(weights: np.ndarray) -> np.ndarray:
    """Finds each row's heaviest column, and takes the first of those that differ by rounding alone."""
    return (weights >= (1 - 1e-6) * weights.max(axis=1, keepdims=True)).argmax(axis=1)
