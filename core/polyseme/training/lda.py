"""Fits topics to bags of words, and infers the topics of millions of sentences."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy import sparse
from scipy.special import digamma

from polyseme.maths.simd import LANES, inlined, kernel, load, multiply_add, padded_zeros, splat, store, total
from polyseme.spaces.topic_model import MAX_ITERATIONS, TOLERANCE, relative_weights
from polyseme.text.vocabulary import commonest_words

MAX_DICTIONARY = 30_000
_PASSES = 12
_ITERATIONS_PER_PASS = 8
_WORD_PRIOR = 0.1


def choose_dictionary(counts: np.ndarray, passage_counts: np.ndarray, passages: int, topics: int) -> np.ndarray:
    """The words that can tell topics apart, from counts in falling order. No list of stop words is needed.

    Grammar is in most passages; where passages are too short for that, it is the few words that make up half the text.
    """
    grammar = np.arange(len(counts)) < commonest_words(counts)
    widespread = passage_counts > max(0.25, 1.5 / topics) * passages
    return np.flatnonzero(~grammar & ~widespread & (passage_counts >= 3))[:MAX_DICTIONARY]


@inlined
def _exp_digamma(x: np.float32) -> np.float32:
    """exp(digamma(x)) to five digits, by the asymptotic series at x + 3."""
    z = x + np.float32(2.5)
    series = z + (np.float32(1 / 24) - np.float32(37 / 5760) / (z * z)) / z
    one = np.float32(1)
    return series * np.exp(-min(one / x + one / (x + one) + one / (x + one + one), np.float32(40)))


@kernel
def _expect(
    offsets: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    priors: np.ndarray,
    gammas: np.ndarray,
    expected: np.ndarray,
    iterations: int,
    scratch: tuple[np.ndarray, ...],
) -> None:
    """LDA's variational E-step. Improves `gammas` in place; adds to `expected`, unless it is empty."""
    theta, summed, ratios = scratch
    width, topics = weights.shape[1], gammas.shape[1]
    for text in range(len(gammas)):
        first, length = offsets[text], offsets[text + 1] - offsets[text]
        for _ in range(iterations):
            for topic in range(topics):
                theta[topic] = _exp_digamma(gammas[text, topic])
            for i in range(length):
                likelihood = splat(0)
                for at in range(0, width, LANES):
                    likelihood = multiply_add(load(theta, at), load(weights, words[first + i] * width + at), likelihood)
                ratios[i] = counts[first + i] / total(likelihood)
            for at in range(0, width, LANES):
                lanes = splat(0)
                for i in range(length):
                    lanes = multiply_add(splat(ratios[i]), load(weights, words[first + i] * width + at), lanes)
                store(summed, at, lanes)
            change = np.float32(0)
            for topic in range(topics):
                gamma = priors[text, topic] + theta[topic] * summed[topic]
                change += abs(gamma - gammas[text, topic])
                gammas[text, topic] = gamma
            if change < TOLERANCE * topics:
                break
        for i in range(length if len(expected) else 0):
            for at in range(0, width, LANES):
                place = words[first + i] * width + at
                store(expected, place, multiply_add(splat(ratios[i]), load(theta, at), load(expected, place)))


def _improve(
    bags: sparse.csr_array, log_weights: np.ndarray, priors: np.ndarray, gammas: np.ndarray, learn: bool
) -> np.ndarray:
    """Improves `gammas` in place. With `learn`, it returns how often each word is expected in each topic."""
    size, topics = log_weights.shape
    weights, expected = padded_zeros(size, topics), padded_zeros(size if learn else 0, topics)
    weights[:, :topics] = relative_weights(log_weights)
    offsets, words = bags.indptr.astype(np.int64), bags.indices.astype(np.int32, copy=False)
    priors = np.broadcast_to(priors, gammas.shape).astype(np.float32, order="C")
    counts, scratch = bags.data.astype(np.float32, copy=False), padded_zeros(3, max(topics, np.diff(offsets).max()))
    iterations = _ITERATIONS_PER_PASS if learn else MAX_ITERATIONS
    _expect(offsets, words, counts, weights, priors, gammas, expected, iterations, tuple(scratch))
    return (expected * weights[: len(expected)])[:, :topics]


def infer(bags: sparse.csr_array, log_weights: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """Posteriors (texts, K) of `bags` (texts, D), given `log_weights` (D, K) and `priors` (K) or (texts, K)."""
    gammas = np.ones((bags.shape[0], log_weights.shape[1]), np.float32) + priors.astype(np.float32)
    if len(gammas):
        _improve(bags, log_weights, priors, gammas, learn=False)
    return gammas / gammas.sum(axis=1, keepdims=True)


def fit(bags: sparse.csr_array, topics: int, seed: int, report: Callable[[float], None]) -> np.ndarray:
    """Expected log probabilities (D, K), by batch variational Bayes from a k-means start, largest topic first."""
    membership = np.eye(topics, dtype=np.float32)[_cluster(bags, topics, seed)]
    expected = bags.T @ membership
    gammas = 1 + membership
    for number in range(_PASSES):
        report((number + 4) / (_PASSES + 4))
        expected = _improve(bags, _log_weights(expected), np.array(1 / topics), gammas, learn=True)
    return _log_weights(expected)[:, np.argsort(-expected.sum(axis=0), kind="stable")]


def _log_weights(expected: np.ndarray) -> np.ndarray:
    return digamma(expected + _WORD_PRIOR) - digamma((expected + _WORD_PRIOR).sum(axis=0))


def _cluster(bags: sparse.csr_array, topics: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.preprocessing import normalize

    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(bags)
    reduced = TruncatedSVD(min(2 * topics, *bags.shape), n_iter=2, random_state=seed).fit_transform(weighted)
    return KMeans(topics, n_init=3, random_state=seed).fit_predict(normalize(reduced))


def fit_with_gensim(bags: Iterable[list[tuple[int, float]]], size: int, topics: int, seed: int) -> np.ndarray:
    """As `fit`, by gensim's online LDA with its default settings."""
    from gensim.models import LdaModel

    names = {word: str(word) for word in range(size)}
    model = LdaModel(bags, num_topics=topics, id2word=names, random_state=seed, eval_every=None)
    return model.state.get_Elogbeta().T


def fit_naive_bayes(counts: np.ndarray) -> np.ndarray:
    """Log probabilities (D, K) from each word's count in each of the user's groups."""
    return np.log((counts + _WORD_PRIOR) / (counts + _WORD_PRIOR).sum(axis=0))
