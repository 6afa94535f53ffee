"""A vector for each text: the paper's document features, their baselines, and our default."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.maths.vectors import unit
from polyseme.similarity.topic_weighted import WordTable
from polyseme.spaces.trained import Trained

FeatureMethod = Literal["default", "weighted-global", "avgc", "avg", "maxc", "global", "lda"]

# A word that makes up this much of the corpus counts half.
_COMMON_SHARE = 3e-4
# The posterior's length in the default, beside vectors of length one.
_POSTERIOR_LENGTH = 0.3


class WordCounts:
    """Texts as bags of known words: `counts` is (texts, vocabulary)."""

    def __init__(self, trained: Trained, texts: Iterable[str]) -> None:
        self._trained = trained
        vocabulary = trained.vocabulary
        self._texts = [ids[ids >= 0] for ids in map(vocabulary.ids, map(vocabulary.tokeniser.words, texts))]
        words = np.concatenate([np.zeros(0, np.int64), *self._texts])
        starts = np.cumsum([0, *map(len, self._texts)])
        self.counts = csr_array((np.ones(len(words), np.float32), words, starts), (len(self._texts), len(vocabulary)))
        self.counts.sum_duplicates()
        self.words = np.unique(self.counts.indices)

    @cached_property
    def posteriors(self) -> np.ndarray:
        return self._trained.topic_model.posteriors(self._texts)

    def shares(self) -> csr_array:
        """Each word's share of its text."""
        return self._weighted(self.counts.data / np.repeat(self.counts.sum(axis=1), np.diff(self.counts.indptr)))

    def informative(self) -> csr_array:
        """A word weighs less the commoner it is in the corpus, and each repetition adds less than the last."""
        shares = self._trained.vocabulary.counts[self.counts.indices] / self._trained.corpus["words"]
        return self._weighted((1 + np.log(self.counts.data)) * _COMMON_SHARE / (_COMMON_SHARE + shares))

    def _weighted(self, weights: np.ndarray) -> csr_array:
        return csr_array((weights.astype(np.float32), self.counts.indices, self.counts.indptr), self.counts.shape)


class DocumentVectors:
    """The features of one set of texts in one space, smoothed if `components` is not 0. Methods share their work."""

    def __init__(self, space: UnifiedSpace, bags: WordCounts, components: int = 0) -> None:
        self._space, self._bags, self._components = space, bags, components

    def features(self, method: FeatureMethod) -> np.ndarray:
        """A row of features for each text. One with no known word gets zeros, or for `lda` a flat posterior."""
        bags = self._bags
        if method == "lda":
            return bags.posteriors
        if method == "global":
            return self._global_sums(bags.shares())
        if method == "weighted-global":
            return unit(self._global_sums(bags.informative()))
        if method == "default":
            return self._default()
        posteriors = np.ones_like(bags.posteriors) if method == "avg" else bags.posteriors
        return self._table.sums(bags.shares(), posteriors, likeliest=method == "maxc")

    def _default(self) -> np.ndarray:
        """Concatenates several features, since a classifier gains more from each of them than from their mean."""
        weights, posteriors = self._bags.informative(), self._bags.posteriors
        sums = [self._table.sums(weights, topics) for topics in (posteriors, np.ones_like(posteriors))]
        topics = _POSTERIOR_LENGTH * np.sqrt(posteriors) * (np.diff(weights.indptr) > 0)[:, None]
        return unit(np.hstack([*map(unit, [self._global_sums(weights), *sums]), topics]))

    @cached_property
    def _table(self) -> WordTable:
        return WordTable(self._space, self._bags.words, self._components)

    def _global_sums(self, weights: csr_array) -> np.ndarray:
        return weights[:, self._bags.words] @ self._space.spaces.global_vectors(self._bags.words)
