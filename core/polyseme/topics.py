"""A topic model as the rest of the method sees it: texts in, one posterior each out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

# gensim's own limits for the E-step.
MAX_ITERATIONS = 50
TOLERANCE = 1e-3


def relative_weights(log_weights: np.ndarray) -> np.ndarray:
    """Each word's weights over its largest. The E-step sees only their ratios, and these cannot underflow."""
    logs = log_weights.astype(np.float32)
    return np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -30))


@dataclass(frozen=True, eq=False)
class TopicModel:
    """LDA, or naive Bayes over the user's groups. `log_weights` (D, K) is for the sorted word ids `dictionary` (D)."""

    dictionary: np.ndarray
    log_weights: np.ndarray
    groups: tuple[str, ...] = ()

    def __len__(self) -> int:
        return self.log_weights.shape[1]

    def posteriors(self, texts: Sequence[np.ndarray]) -> np.ndarray:
        """(texts, K) from arrays of word ids. A text with no word of the dictionary gets a flat posterior."""
        posteriors = np.full((len(texts), len(self)), 1 / len(self), np.float32)
        for number, text in enumerate(texts):
            rows, counts = np.unique(self.rows(text), return_counts=True)
            if len(rows) and self.groups:
                scores = counts @ self.log_weights[rows].astype(np.float32)
                posteriors[number] = np.exp(scores - scores.max())
            elif len(rows):
                posteriors[number] = _gamma(self._weights[rows], counts.astype(np.float32))
        return posteriors / posteriors.sum(axis=1, keepdims=True)

    def rows(self, words: np.ndarray) -> np.ndarray:
        """The rows of `log_weights` for those of the words that the dictionary has."""
        rows = np.minimum(np.searchsorted(self.dictionary, words), len(self.dictionary) - 1)
        return rows[self.dictionary[rows] == words]

    def top_words(self, count: int) -> np.ndarray:
        """(K, count) word ids: common in the topic, and commoner there than elsewhere."""
        probabilities = np.exp(self.log_weights.astype(np.float64)) + 1e-12
        relevance = probabilities * np.log(probabilities / probabilities.mean(axis=1, keepdims=True))
        return self.dictionary[np.argsort(-relevance, axis=0, kind="stable")[:count].T]

    @cached_property
    def _weights(self) -> np.ndarray:
        return relative_weights(self.log_weights)


def _gamma(weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
    from scipy.special import digamma

    topics = weights.shape[1]
    gamma = np.ones(topics, np.float32) + 1 / topics
    for _ in range(MAX_ITERATIONS):
        theta = np.exp(np.maximum(digamma(gamma), -40))
        gamma, before = 1 / topics + theta * ((counts / (weights @ theta)) @ weights), gamma
        if np.abs(gamma - before).sum() < TOLERANCE * topics:
            break
    return gamma
