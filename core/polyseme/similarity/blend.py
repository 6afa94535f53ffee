"""Our default: the global vector, moved by the topic vectors, the surrounding words and Bi-RAE."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.maths.vectors import unit
from polyseme.similarity.evidence import gather_evidence
from polyseme.similarity.metrics import ContextVectors
from polyseme.text.context import Context

# Tuned on the odd-numbered SCWS pairs.
_SURROUNDINGS = 0.8
_SUITABILITY = 10
_UNLIKELY = 0.01


@dataclass(frozen=True)
class Blend:
    """A topic vector counts for more as its topic is likely and as it suits the nearby words.

    With no usable context the result is the global vector. `birae` must lie in the global space.
    """

    space: UnifiedSpace
    birae: ContextVectors | None = None

    def vectors(self, contexts: Sequence[Context]) -> np.ndarray:
        space, trained = self.space, self.space.spaces.trained
        evidence = gather_evidence(space.spaces, contexts)
        words, around = evidence.words, evidence.direction()
        blended = space.spaces.global_vectors(words) + _SURROUNDINGS * evidence.surroundings
        for word in np.unique(words[(words >= 0) & evidence.has_context]):
            if len(pairs := trained.pairs_of(word)):
                rows, vectors = np.flatnonzero((words == word) & evidence.has_context), space.vectors(pairs)
                weights = np.sqrt(evidence.posteriors[rows][:, trained.pair_topics[pairs]] + _UNLIKELY)
                weights *= np.exp(_SUITABILITY * around[rows] @ vectors.T)
                blended[rows] += weights @ vectors / weights.sum(axis=1, keepdims=True)
        blended = unit(blended) * (words >= 0)[:, None]
        return unit(blended + self.birae.vectors(contexts) * evidence.has_context[:, None]) if self.birae else blended
