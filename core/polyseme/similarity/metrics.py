"""A word's vector in a context, by each metric. A similarity is the dot product of two of these.

Each function gives (contexts, d), with zeros for an unknown word.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.maths.vectors import unit
from polyseme.similarity.evidence import gather_evidence
from polyseme.similarity.topic_weighted import WordTable
from polyseme.text.context import Context

Metric = Literal["default", "global", "avgsimc", "maxsimc", "birae"]

# Tuned on the odd-numbered SCWS pairs.
_SURROUNDINGS = 0.8
_SUITABILITY = 10
_UNLIKELY = 0.01


def global_vectors(space: UnifiedSpace, contexts: Sequence[Context]) -> np.ndarray:
    """Gives a word one vector, whatever its context."""
    words = space.spaces.trained.vocabulary.ids(context.word for context in contexts)
    return space.spaces.global_vectors(words) * (words >= 0)[:, None]


def topic_weighted_vectors(
    space: UnifiedSpace, contexts: Sequence[Context], components: int = 0, *, likeliest: bool = False
) -> np.ndarray:
    """Gives the paper's vectors for AvgSimC or, with `likeliest`, for MaxSimC, smoothed if `components` is not 0."""
    trained = space.spaces.trained
    words = trained.vocabulary.ids(context.word for context in contexts)
    posteriors = trained.topic_model.posteriors([trained.vocabulary.ids(context.words) for context in contexts])
    return WordTable(space, words, components).vectors(words, posteriors, likeliest=likeliest)


def blended_vectors(space: UnifiedSpace, contexts: Sequence[Context], by_birae: np.ndarray | None) -> np.ndarray:
    """Gives our default: the global vector, moved by the topic vectors, the surrounding words and Bi-RAE's vector.

    A topic vector counts for more as its topic is likely and as it suits the nearby words. With no usable context the
    result is the global vector. The vectors `by_birae` must lie in the global space.
    """
    trained, evidence = space.spaces.trained, gather_evidence(space.spaces, contexts)
    words, around = evidence.words, evidence.direction()
    blended = space.spaces.global_vectors(words) + _SURROUNDINGS * evidence.surroundings
    for word in np.unique(words[(words >= 0) & evidence.has_context]):
        if len(pairs := trained.pairs_of(word)):
            rows, vectors = np.flatnonzero((words == word) & evidence.has_context), space.vectors(pairs)
            weights = np.sqrt(evidence.posteriors[rows][:, trained.pair_topics[pairs]] + _UNLIKELY)
            weights *= np.exp(_SUITABILITY * around[rows] @ vectors.T)
            blended[rows] += weights @ vectors / weights.sum(axis=1, keepdims=True)
    blended = unit(blended) * (words >= 0)[:, None]
    return blended if by_birae is None else unit(blended + by_birae * evidence.has_context[:, None])
