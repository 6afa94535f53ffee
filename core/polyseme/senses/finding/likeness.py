"""What a group of uses says about its word's meaning, in a form that can be compared with another group's.

Uses on different subjects differ however plain the word. So beside a group's mean reading stand two things that change
only with the word's meaning: its substitutes, and those of the nearby words that are related to it.
"""

from typing import NamedTuple

import numpy as np

from polyseme.encoders.reader import DISTANCES, SUBSTITUTES, Reader, others
from polyseme.maths.vectors import unit
from polyseme.senses.finding.sample import Sample

# The weights of the three, which were tuned with the constants in `clustering`.
READINGS, SUBSTITUTE_WEIGHT, RELATED = 1.5, 0.9, 1.0

_CANDIDATES = 1000
_SUBSTITUTES_OF_A_GROUP = 20
_CLOSEST = 10
_ATTENTION = 12
_RELATED_TOKENS = 3000
# An unknown word's vector is its mean reading, less this much of the usual one.
_USUAL_IN_AN_ESTIMATE = 0.7


class Target(NamedTuple):
    """A word in the reader's space: its vector, its cosine with each common word, and its likeliest substitutes.

    `coherence` says how alike its closest words are, as those of a month or a metal are; None if it has no vector.
    """

    vector: np.ndarray
    cosines: np.ndarray
    candidates: np.ndarray
    coherence: float | None

    @classmethod
    def of(cls, reader: Reader, own: list[int], mean_reading: np.ndarray, usual: np.ndarray) -> "Target":
        vector = target_vector(reader, own, mean_reading, usual)
        cosines = np.full(len(reader.common_vectors) + 1, -1, np.float32)
        cosines[:-1] = reader.common_vectors @ vector
        cosines[[word for word in own if word < len(cosines)]] = -1
        scores = cosines[:-1][:SUBSTITUTES]
        best = np.argpartition(-scores, min(_CANDIDATES, len(scores) - 1))[:_CANDIDATES]
        candidates = reader.common_vectors[best[np.argsort(-scores[best], kind="stable")]]
        coherence = float(np.linalg.norm(candidates[: min(_CLOSEST, near_limit(reader))].mean(axis=0))) if own else None
        return cls(vector, cosines, candidates, coherence)


def near_limit(reader: Reader) -> int:
    """How many words can count as near to any one: few, in a very small vocabulary."""
    return max(len(reader.common_vectors) // 50, 1)


def target_vector(reader: Reader, own: list[int], mean_reading: np.ndarray, usual: np.ndarray) -> np.ndarray:
    if not own:
        return unit(mean_reading - _USUAL_IN_AN_ESTIMATE * usual)
    return unit(np.sqrt(reader.vocabulary.counts[own]).astype(np.float32) @ reader.vectors(np.array(own)))


def summarise(sample: Sample, members: np.ndarray, reader: Reader, target: Target, usual: np.ndarray) -> np.ndarray:
    """A row for each group of `members` (groups, uses). Rows add up, and their cosine is the groups' likeness."""
    sizes, sums = members.sum(axis=1, keepdims=True), members @ sample.compared
    scores = (unit(sums / sizes - usual) + target.vector) @ target.candidates.T
    count = min(_SUBSTITUTES_OF_A_GROUP, near_limit(reader), scores.shape[1])
    substitutes = (scores >= np.partition(scores, -count, axis=1)[:, -count, None]) @ target.candidates
    related = _related_words(sample, members.argmax(axis=0), reader, target)
    return np.hstack([READINGS * sums, sizes * SUBSTITUTE_WEIGHT * unit(substitutes), sizes * RELATED * unit(related)])


def related_part(summaries: np.ndarray) -> np.ndarray:
    return np.split(summaries, 3, axis=1)[-1]


def _related_words(sample: Sample, labels: np.ndarray, reader: Reader, target: Target) -> np.ndarray:
    """The root of each word's summed weight is taken, so that no one collocation speaks for a group."""
    around, known = sample.around, len(target.cosines) - 1
    by_word = np.exp(_ATTENTION * target.cosines)
    by_word[:known] *= reader.weights_of_words[:known]
    weights = (by_word[np.minimum(around, known)] * others(around, sample.own) / DISTANCES).ravel()
    weights[around.ravel() >= known] = 0
    count = min(_RELATED_TOKENS, len(weights) // 4)
    heaviest = np.flatnonzero(weights > np.partition(weights, -count)[-count])
    words, columns = np.unique(around.ravel()[heaviest], return_inverse=True)
    shape = (labels.max() + 1, len(words))
    sums = np.bincount(labels[heaviest // around.shape[1]] * len(words) + columns, weights[heaviest], np.prod(shape))
    return np.sqrt(sums.reshape(shape)).astype(np.float32) @ reader.common_vectors[words]
