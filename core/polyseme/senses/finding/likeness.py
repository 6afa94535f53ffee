"""What a group of uses says about its word's meaning, in a form that can be compared with another group's.

Uses on different subjects differ however plain the word. So beside a group's mean reading stand two things that change
only with the word's meaning: its substitutes, and those of the nearby words that are related to it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from polyseme.encoders.reader import DISTANCES, SUBSTITUTES, Reader
from polyseme.maths.compiling import has_kernel
from polyseme.maths.nearest import Candidates, nearest
from polyseme.maths.sums import sums_by_group, sums_of_rows
from polyseme.maths.vectors import unit
from polyseme.senses.finding.sample import Sample

# The weights of the three, which were tuned with the constants in `clustering`.
READINGS, SUBSTITUTE_WEIGHT, RELATED = 1.5, 0.9, 1.0

_CANDIDATES = 1000
_SUBSTITUTES_OF_A_GROUP = 20
_CLOSEST = 10
_ATTENTION = 12
_RELATED_TOKENS = 3000
_WORDS_AT_ONCE = 96
# An unknown word's vector is its mean reading, less this much of the usual one.
_USUAL_IN_AN_ESTIMATE = 0.7


class Target(NamedTuple):
    """A word in the reader's space: its vector, and its likeliest substitutes.

    `attention` says how much each common word counts beside it, and ends in a 0 for all the others.
    `coherence` says how alike its closest words are, as those of a month or a metal are; None if it has no vector.
    """

    vector: np.ndarray
    attention: np.ndarray
    candidates: Candidates
    coherence: float | None

    @classmethod
    def of(
        cls, reader: Reader, own: list[int], mean: np.ndarray, usual: np.ndarray, cosines: np.ndarray | None = None
    ) -> "Target":
        """`mean` is its mean reading. Its `cosines` with the common words may be known already, and are overwritten."""
        vector, common = target_vector(reader, own, mean, usual), reader.common_vectors
        cosines = common @ vector if cosines is None else cosines
        cosines[hidden := [word for word in own if word < len(common)]] = -1
        attention = np.zeros(len(common) + 1, np.float32)
        np.multiply(np.exp(_ATTENTION * cosines), reader.weights_of_words[: len(common)], out=attention[:-1])
        attention[hidden] = 0
        best = _highest(cosines[:SUBSTITUTES], _CANDIDATES)
        closest = best[_highest(cosines[best], min(_CLOSEST, near_limit(reader)))]
        coherence = float(np.linalg.norm(common[closest].mean(axis=0))) if own else None
        return cls(vector, attention, reader.substitutes.among(best), coherence)


def cosines_of_words(reader: Reader, words: np.ndarray) -> Iterator[np.ndarray | None]:
    """For `Target.of`, and None for an unknown word, -1. Many at once cost little more than one."""
    for first in range(0, len(words), _WORDS_AT_ONCE):
        some = words[first : first + _WORDS_AT_ONCE]
        for word, cosines in zip(some.tolist(), reader.vectors(some) @ reader.common_vectors.T, strict=True):
            yield cosines if word >= 0 else None


def near_limit(reader: Reader) -> int:
    """How many words can count as near to any one: few, in a very small vocabulary."""
    return max(len(reader.common_vectors) // 50, 1)


def target_vector(reader: Reader, own: list[int], mean_reading: np.ndarray, usual: np.ndarray) -> np.ndarray:
    if not own:
        return unit(mean_reading - _USUAL_IN_AN_ESTIMATE * usual)
    return unit(np.sqrt(reader.vocabulary.counts[own]).astype(np.float32) @ reader.vectors(np.array(own)))


def summarise(sample: Sample, groups: np.ndarray, reader: Reader, target: Target, usual: np.ndarray) -> np.ndarray:
    """A row for each of the uses' `groups`. Rows add up, and their cosine is the groups' likeness."""
    sizes, sums = np.bincount(groups)[:, None].astype(np.float32), sums_by_group(sample.compared, groups)
    count = min(_SUBSTITUTES_OF_A_GROUP, near_limit(reader))
    best = nearest(unit(sums / sizes - usual) + target.vector, target.candidates, count)
    substitutes, tokens = sums_of_rows(target.candidates.vectors, best), min(_RELATED_TOKENS, sample.around.size // 4)
    related = _related_words(sample.around, groups, target.attention, reader.common_vectors, tokens)
    parts = READINGS * sums, sizes * SUBSTITUTE_WEIGHT * unit(substitutes), sizes * RELATED * unit(related)
    return np.concatenate(parts, axis=1)


def related_part(summaries: np.ndarray) -> np.ndarray:
    return summaries[:, 2 * summaries.shape[1] // 3 :]


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    """With any that tie for the last place."""
    return (scores >= np.partition(scores, place := max(len(scores) - count, 0))[place]).nonzero()[0]


@has_kernel
def _related_words(
    around: np.ndarray, groups: np.ndarray, attention: np.ndarray, vectors: np.ndarray, count: int
) -> np.ndarray:
    """For each group, the sum of its tokens that are among the `count` heaviest of all.

    The root of each word's summed weight is taken, so that no one collocation speaks for a group.
    """
    # Unsigned, the -1 of no word is clipped to the last entry, as the rare words are.
    weights, size = (attention.take(around.astype(np.uint32), mode="clip") / DISTANCES).ravel(), groups.max() + 1
    heaviest = np.flatnonzero(weights > np.partition(weights, -count)[-count])
    words, columns = np.unique(around.ravel()[heaviest], return_inverse=True)
    sums = np.bincount(groups[heaviest // around.shape[1]] * len(words) + columns, weights[heaviest], size * len(words))
    return np.sqrt(sums.reshape(size, len(words))).astype(np.float32) @ vectors[words]
