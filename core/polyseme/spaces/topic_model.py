"""A topic model as the rest of the method sees it: texts in, one posterior each out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.maths.deferred import special
from polyseme.maths.vectors import sums_of_rows

# gensim's own limits for the E-step.
MAX_ITERATIONS = 50
TOLERANCE = 1e-3

_TEXTS_AT_ONCE = 256
_TOP_WORDS = 100
# No one word rules a topic out.
_UNLIKELY = 0.02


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
        """Infers (texts, K) from arrays of word ids. A text with no word of the dictionary gets a flat posterior."""
        posteriors = np.ones((len(texts), len(self)), np.float32)
        rows = [self.rows(text) for text in texts]
        numbers = [number for number, text in enumerate(rows) if len(text)]
        for start in range(0, len(numbers), _TEXTS_AT_ONCE):
            batch = numbers[start : start + _TEXTS_AT_ONCE]
            keys = np.concatenate([rows[number] + place * len(self.dictionary) for place, number in enumerate(batch)])
            keys, counts = np.unique(keys, return_counts=True)
            owners, words = np.divmod(keys, len(self.dictionary))
            infer, weights = (_naive_bayes, self.log_weights) if self.groups else (_gammas, self._weights)
            posteriors[batch] = infer(weights[words], counts.astype(np.float32), np.bincount(owners))
        return posteriors / posteriors.sum(axis=1, keepdims=True)

    def quick_posteriors(self, texts: np.ndarray) -> np.ndarray:
        """Estimates (texts, K) from rows of word ids, with -1 for no word, by tempered naive Bayes."""
        rows = self._rows_of_words.take(texts + 1, mode="clip")
        scores, known = sums_of_rows(self._log_lifts, rows), (rows > 0).sum(axis=1, keepdims=True, dtype=np.float32)
        posteriors = np.exp((scores - scores.max(axis=1, keepdims=True)) / np.sqrt(known + 1))
        return posteriors / posteriors.sum(axis=1, keepdims=True)

    @cached_property
    def _rows_of_words(self) -> np.ndarray:
        """For no word, for each word up to the dictionary's last, and for all later ones: its row of `_log_lifts`."""
        rows = np.zeros(int(self.dictionary[-1]) + 3, np.int64)
        rows[self.dictionary.astype(np.int64) + 1] = 1 + np.arange(len(self.dictionary))
        return rows

    @cached_property
    def _log_lifts(self) -> np.ndarray:
        """The logarithms of the smoothed weights, after a first row for the words that the dictionary lacks."""
        return np.ascontiguousarray(np.pad(np.log(self._weights + _UNLIKELY), ((1, 0), (0, 0))))

    def rows(self, words: np.ndarray) -> np.ndarray:
        """The rows of `log_weights` for those of the words that the dictionary has."""
        rows = np.minimum(np.searchsorted(self.dictionary, words), len(self.dictionary) - 1)
        return rows[self.dictionary[rows] == words]

    def top_words(self, count: int) -> np.ndarray:
        """The ids (K, count) of up to 100 words that are common in each topic, and commoner there than elsewhere."""
        return self.dictionary[self._by_relevance[:, :count]]

    @cached_property
    def _by_relevance(self) -> np.ndarray:
        logs = np.maximum(self.log_weights.T.astype(np.float32, order="C"), -40)
        probabilities = np.exp(logs)
        return np.argsort(probabilities * (np.log(probabilities.mean(axis=0)) - logs))[:, :_TOP_WORDS].copy()

    @cached_property
    def _weights(self) -> np.ndarray:
        return relative_weights(self.log_weights)


def _naive_bayes(log_weights: np.ndarray, counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    scores = np.add.reduceat(log_weights * counts[:, None], np.cumsum(lengths) - lengths)
    return np.exp(scores - scores.max(axis=1, keepdims=True))


def _gammas(weights: np.ndarray, counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """LDA's E-step. `weights` (words, K) and `counts` hold each text's words in turn, `lengths` of them."""
    topics = weights.shape[1]
    gammas = np.full((len(lengths), topics), 1 + 1 / topics, np.float32)
    moving = np.arange(len(lengths))
    for _ in range(MAX_ITERATIONS):
        theta = np.exp(np.maximum(special.digamma(gammas[moving]), -40))
        ratios = counts / np.einsum("wk,wk->w", weights, np.repeat(theta, lengths, axis=0))
        updated = 1 / topics + theta * np.add.reduceat(weights * ratios[:, None], np.cumsum(lengths) - lengths)
        still = np.abs(updated - gammas[moving]).sum(axis=1) >= TOLERANCE * topics
        gammas[moving] = updated
        if not still.any():
            break
        if not still.all():
            words = np.repeat(still, lengths)
            weights, counts, lengths, moving = weights[words], counts[words], lengths[still], moving[still]
    return gammas
