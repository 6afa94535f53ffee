"""A word's vector in a context. Every metric is the dot product of two such vectors."""

from typing import Literal

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.encoders.evidence import Evidence
from polyseme.maths.mixture import fit_mixture
from polyseme.maths.vectors import unit

TopicMetric = Literal["avgsimc", "maxsimc"]

# Tuned on the odd-numbered SCWS pairs.
_SURROUNDINGS = 0.8
_SUITABILITY = 10
_UNLIKELY = 0.01


def topic_weighted_vectors(
    space: UnifiedSpace, words: np.ndarray, posteriors: np.ndarray, metric: TopicMetric, components: int = 0
) -> np.ndarray:
    """The paper's vectors (n, d) for word ids (n) under `posteriors` (n, K), smoothed if `components` is not 0.

    The posterior is taken over the topics that have the word. A word that none has gets its global vector, and an
    unknown word (-1) zeros.
    """
    trained = space.spaces.trained
    found = space.spaces.global_vectors(words) * (words >= 0)[:, None]
    for word in np.unique(words[words >= 0]):
        if len(pairs := trained.pairs_of(word)):
            vectors, weights = space.vectors(pairs), posteriors[words == word][:, trained.pair_topics[pairs]] + 1e-12
            if components:
                mixture = fit_mixture(vectors, components)
                vectors, weights = unit(mixture.means), weights @ mixture.responsibilities
            weights /= weights.sum(axis=1, keepdims=True)
            found[words == word] = weights @ vectors if metric == "avgsimc" else vectors[likeliest_of(weights)]
    return found


def likeliest_of(weights: np.ndarray) -> np.ndarray:
    """Each row's heaviest column. Of those that differ by rounding alone, the first."""
    return (weights >= (1 - 1e-6) * weights.max(axis=1, keepdims=True)).argmax(axis=1)


def blended_vectors(space: UnifiedSpace, evidence: Evidence) -> np.ndarray:
    """Our default, as unit vectors (n, d): the global vector, moved by the topic vectors and the surrounding words.

    A topic vector counts for more as its topic is likely and as it suits the nearby words. With no usable context the
    result is the global vector.
    """
    trained, words, around = space.spaces.trained, evidence.words, evidence.direction()
    blended = space.spaces.global_vectors(words) + _SURROUNDINGS * evidence.surroundings
    for word in np.unique(words[(words >= 0) & evidence.has_context]):
        if len(pairs := trained.pairs_of(word)):
            rows, vectors = np.flatnonzero((words == word) & evidence.has_context), space.vectors(pairs)
            weights = np.sqrt(evidence.posteriors[rows][:, trained.pair_topics[pairs]] + _UNLIKELY)
            weights *= np.exp(_SUITABILITY * around[rows] @ vectors.T)
            blended[rows] += weights @ vectors / weights.sum(axis=1, keepdims=True)
    return unit(blended) * (words >= 0)[:, None]
