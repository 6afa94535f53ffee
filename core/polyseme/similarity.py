"""A word's vector in a context. Every metric is the dot product of two such vectors."""

from typing import Literal

import numpy as np

from polyseme.alignment import UnifiedSpace
from polyseme.evidence import Evidence
from polyseme.mixture import fit_mixture
from polyseme.storage.encoding import unit

TopicMetric = Literal["avgsimc", "maxsimc"]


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
            found[words == word] = weights @ vectors if metric == "avgsimc" else vectors[weights.argmax(axis=1)]
    return found


def blended_vectors(space: UnifiedSpace, evidence: Evidence) -> np.ndarray:
    """Our default, as unit vectors (n, d): the global vector, moved by the topics and by the surrounding words."""
    topical = topic_weighted_vectors(space, evidence.words, evidence.posteriors, "avgsimc")
    blended = space.spaces.global_vectors(evidence.words) + topical + 0.6 * evidence.surroundings
    return unit(blended) * (evidence.words >= 0)[:, None]
