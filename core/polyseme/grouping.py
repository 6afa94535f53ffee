"""Groups a word's topic vectors into as many senses as the evidence supports.

A topic vector is mostly noise in the directions that no word occupies, so each is first replaced by its *profile*: the
mean of its nearest global vectors. Groups are then joined, likest first, for as long as noise could explain the
difference between their profiles. The fewer occurrences a group has, the more noise explains.
"""

from typing import NamedTuple

import numpy as np

from polyseme.alignment import UnifiedSpace
from polyseme.storage.encoding import unit

# Raise this with any change to the grouping, so that saved rankings and calibrations are seen to be stale.
GROUPING_VERSION = 1

PROFILE_WORDS = 40
# Two groups are one sense when their profiles' cosine, plus NOISE * sqrt(1/n₁ + 1/n₂), reaches SAME_SENSE.
SAME_SENSE = 0.87
NOISE = 3.5
# A group with less than either is no sense, and joins its nearest.
MIN_SHARE = 0.03
MIN_COUNT = 40
# Two senses are one when they have in common this share of their nearest words.
COMPARED_NEIGHBOURS = 10
SHARED_NEIGHBOURS = 0.4


class Grouping(NamedTuple):
    """`labels` has a sense for each of the word's pairs, numbered from the most used; `supports` is by sense."""

    labels: np.ndarray
    supports: np.ndarray


def sense_vectors(space: UnifiedSpace, pairs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Unit vectors (senses, d)."""
    return _means(space.vectors(pairs), space.spaces.trained.pair_counts[pairs], labels)


def group_words(space: UnifiedSpace, words: np.ndarray) -> list[Grouping]:
    """Many words at once are much faster than one by one, since they share the search for neighbours."""
    trained = space.spaces.trained
    pairs = [trained.pairs_of(word) for word in words]
    everything, ends = np.concatenate(pairs), np.cumsum([len(own) for own in pairs])[:-1]
    vectors = space.vectors(everything)
    nearest = _nearest_others(space, vectors, trained.pair_words[everything], PROFILE_WORDS)
    profiles = unit(sum((space.spaces.candidates[column] for column in nearest.T), np.zeros_like(vectors)))
    return [
        _group(space, word, *of_word)
        for word, *of_word in zip(words, pairs, np.split(vectors, ends), np.split(profiles, ends), strict=True)
    ]


def _group(space: UnifiedSpace, word: int, pairs: np.ndarray, vectors: np.ndarray, profiles: np.ndarray) -> Grouping:
    trained = space.spaces.trained
    counts, shares = trained.pair_counts[pairs].astype(np.float64), trained.pair_shares[pairs].astype(np.float64)
    labels = agglomerate(profiles, counts, shares / (shares.sum() or 1))
    while labels.any():
        nearest = _nearest_others(space, _means(vectors, counts, labels), word, COMPARED_NEIGHBOURS)
        shared = np.triu((nearest[:, None, :, None] == nearest[None, :, None, :]).sum(axis=(2, 3)), 1)
        if shared.max() < SHARED_NEIGHBOURS * nearest.shape[1]:
            break
        kept, joined = np.unravel_index(shared.argmax(), shared.shape)
        labels = np.unique(np.where(labels == joined, kept, labels), return_inverse=True)[1]
    if not labels.any():
        return Grouping(labels, np.array([_attestation(trained.vocabulary.counts[word])]))
    labels = np.argsort(np.argsort(-np.bincount(labels, shares), kind="stable"))[labels]
    means, sizes = _means(profiles, counts, labels), np.bincount(labels, counts)
    likeness = _likeness(means @ means.T, sizes)
    return Grouping(labels, np.clip(1 - likeness.max(axis=1), 0.01, 1) * _attestation(sizes))


def agglomerate(profiles: np.ndarray, counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A group for each of the unit `profiles` (n, d), numbered from 0."""
    weighted = profiles * np.sqrt(counts)[:, None]
    products, labels = weighted @ weighted.T, np.arange(len(counts))
    counts, shares = counts.copy(), shares.copy()
    while (size := len(counts)) > 1:
        lengths = np.sqrt(products.diagonal()) + 1e-12
        cosines = products / lengths / lengths[:, None]
        likeness = _likeness(cosines, counts)
        kept, joined = divmod(likeness.argmax(), size)
        if likeness[kept, joined] < SAME_SENSE:
            strength = np.minimum(shares / MIN_SHARE, counts / MIN_COUNT)
            if strength[joined := strength.argmin()] >= 1:
                break
            cosines[joined, joined] = -np.inf
            kept = cosines[joined].argmax()
        products[kept] += products[joined]
        products[:, kept] += products[:, joined]
        counts[kept] += counts[joined]
        shares[kept] += shares[joined]
        labels[labels == joined] = kept
        labels[labels > joined] -= 1
        left = np.arange(size) != joined
        products, counts, shares = products[left][:, left], counts[left], shares[left]
    return labels


def _likeness(cosines: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """How alike groups may be once noise is allowed for; no group is compared with itself."""
    likeness = cosines + NOISE * np.sqrt(1 / counts + 1 / counts[:, None])
    likeness.flat[:: len(counts) + 1] = -np.inf
    return likeness


def _attestation(counts: np.ndarray) -> np.ndarray:
    return counts / (counts + MIN_COUNT)


def _means(vectors: np.ndarray, counts: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = labels == np.arange(labels.max() + 1)[:, None]
    return unit((members * np.sqrt(counts.astype(np.float32))) @ vectors)


def _nearest_others(space: UnifiedSpace, vectors: np.ndarray, words: np.ndarray | int, count: int) -> np.ndarray:
    """Each vector's nearest words but its own. In a very small vocabulary fewer are near."""
    count = min(count, max(len(space.spaces.candidates) // 50, 1))
    nearest = space.spaces.neighbours(vectors, count + 1)
    own_last = np.argsort(nearest == np.reshape(words, (-1, 1)), axis=1, kind="stable")
    return np.take_along_axis(nearest, own_last, axis=1)[:, :count]
