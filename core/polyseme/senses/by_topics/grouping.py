"""Groups a word's topic vectors into as many senses as the evidence supports.

A topic vector is mostly noise in the directions that no word occupies, so each is first replaced by its *profile*: the
mean of its nearest global vectors. Groups are then joined, likest first, for as long as noise could explain the
difference between their profiles. The fewer occurrences a group has, the more noise explains. The groups that remain
are reviewed by their own neighbours, and joined again if they share them, or have no close ones and are not far apart.
"""

from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.maths.k_means import by_size
from polyseme.maths.vectors import sums_of_rows, unit
from polyseme.spaces.trained import Trained, are_grammar

# Raise this with a change that regroups many words, or a control's. Saved rankings are then seen to be stale, and every
# saved control is lost, since only a new build makes one.
GROUPING_VERSION = 1

PROFILE_WORDS = 40
# Two groups are one sense when their profiles' cosine, plus NOISE * sqrt(1/n₁ + 1/n₂), reaches 1.
NOISE = 3.5
# A name has other names around it in every topic, so two groups that are both names must differ by this much more.
NAME_ALLOWANCE = 0.1
# A group with less than either is no sense, and joins its nearest.
MIN_SHARE = 0.03
MIN_COUNT = 40
# Two senses are one when they have in common this share of their nearest words.
COMPARED_NEIGHBOURS = 20
SHARED_NEIGHBOURS = 0.25
# A group is noise when its neighbours are less close to it than this share of what the word's clearest group has.
VAGUE = 0.65
# That needs this much likeness to another group. Noise does not carry a group far from all the others.
LIKENESS_IF_VAGUE = 0.6


class TopicGrouping(NamedTuple):
    """`labels` has a sense for each of the word's pairs, numbered from the most used; `supports` is by sense."""

    labels: np.ndarray
    supports: np.ndarray


def sense_vectors(space: UnifiedSpace, pairs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Unit vectors (senses, d)."""
    return _means(space.vectors(pairs), space.spaces.trained.pair_counts[pairs], labels)


def group_words(space: UnifiedSpace, words: np.ndarray) -> list[TopicGrouping]:
    """Many words at once are much faster than one by one, since they share the search for neighbours."""
    trained = space.spaces.trained
    pairs = [trained.pairs_of(word) for word in words]
    everything, ends = np.concatenate(pairs), np.cumsum([len(own) for own in pairs])[:-1]
    vectors = space.vectors(everything)
    nearest = _nearest_others(space, vectors, trained.pair_words[everything], PROFILE_WORDS)
    profiles = unit(sums_of_rows(space.spaces.candidates, nearest))
    labels = _first_groups(trained, words, everything, profiles)
    of_words = zip(pairs, *(np.split(one, ends) for one in (vectors, profiles, labels)), strict=True)
    groups = [_Groups(trained, *own) for own in of_words]
    while unsettled := [number for number, own in enumerate(groups) if not own.settled]:
        means = [groups[number].sense_vectors() for number in unsettled]
        sizes = list(map(len, means))
        nearest = _nearest_others(space, np.concatenate(means), np.repeat(words[unsettled], sizes), COMPARED_NEIGHBOURS)
        for number, own, near in zip(unsettled, means, np.split(nearest, np.cumsum(sizes)[:-1]), strict=True):
            groups[number].review(near, np.einsum("sd,snd->s", own, space.spaces.candidates[near]))
    return [own.result(trained.vocabulary.counts[word]) for own, word in zip(groups, words, strict=True)]


def _first_groups(trained: Trained, words: np.ndarray, pairs: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """A group for each of the words' `pairs`. Grammar has only one."""
    sizes = (trained.pair_offsets[words + 1] - trained.pair_offsets[words]).astype(np.int64)
    labels, firsts, sizes = np.zeros(len(pairs), int), sizes.cumsum() - sizes, sizes * ~are_grammar(trained, words)
    for size in np.unique(sizes[sizes > 1]).tolist():
        rows = firsts[sizes == size, None] + np.arange(size)
        counts, shares = (one[pairs[rows]].astype(np.float64) for one in (trained.pair_counts, trained.pair_shares))
        labels[rows] = agglomerate(profiles[rows], counts, shares / shares.sum(axis=1, keepdims=True).clip(1e-30))
    return labels


def are_names(trained: Trained, pairs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each sense, whether the word is mostly capitalised in it."""
    return np.bincount(labels, trained.pair_shares[pairs] * (trained.pair_capitalised[pairs] - np.float64(0.5))) > 0


class _Groups:
    """One word's groups of topic vectors, which `review` joins two at a time until they are `settled`."""

    def __init__(
        self, trained: Trained, pairs: np.ndarray, vectors: np.ndarray, profiles: np.ndarray, labels: np.ndarray
    ) -> None:
        self._trained, self._pairs, self._vectors, self._profiles = trained, pairs, vectors, profiles
        self._counts = trained.pair_counts[pairs].astype(np.float64)
        self._shares = trained.pair_shares[pairs].astype(np.float64)
        self._relabel(labels)

    def sense_vectors(self) -> np.ndarray:
        return _means(self._vectors, self._counts, self._labels)

    def review(self, nearest: np.ndarray, closeness: np.ndarray) -> None:
        """Given each group's nearest words (groups, n), and its summed cosine with them."""
        shared = np.triu((nearest[:, None, :, None] == nearest[None, :, None, :]).sum(axis=(2, 3)), 1)
        likeness = self._likeness()
        if shared.max() >= SHARED_NEIGHBOURS * nearest.shape[1]:
            self._join(*divmod(int(shared.argmax()), len(shared)))
        elif likeness.max() >= 1:
            self._join(*divmod(int(likeness.argmax()), len(likeness)))
        elif (vaguest := vaguest_group(closeness, likeness)) is not None:
            self._join(int(likeness[vaguest].argmax()), vaguest)
        else:
            self.settled = True

    def result(self, word_count: np.ndarray) -> TopicGrouping:
        if not self._labels.any():
            return TopicGrouping(self._labels, np.array([_attestation(word_count)]))
        sizes = np.bincount(self._labels, self._counts)
        return TopicGrouping(self._labels, _distinctness(self._likeness()) * _attestation(sizes))

    def _likeness(self) -> np.ndarray:
        means = _means(self._profiles, self._counts, self._labels)
        names = are_names(self._trained, self._pairs, self._labels)
        sizes = np.bincount(self._labels, self._counts)
        return _allow_for_noise(means @ means.T, sizes) + NAME_ALLOWANCE * np.outer(names, names)

    def _join(self, kept: int, joined: int) -> None:
        self._relabel(np.where(self._labels == joined, kept, self._labels))

    def _relabel(self, labels: np.ndarray) -> None:
        self._labels = by_size(labels, self._shares)
        self.settled = not self._labels.any()


def vaguest_group(closeness: np.ndarray, likeness: np.ndarray) -> int | None:
    """The group that is likeliest to be noise, if any is."""
    vague = (closeness < VAGUE * closeness.max()) & (likeness.max(axis=1) >= LIKENESS_IF_VAGUE)
    return int(np.where(vague, closeness, np.inf).argmin()) if vague.any() else None


def _distinctness(likeness: np.ndarray) -> np.ndarray:
    """Each sense against the likest commoner one, so that a small offshoot casts no doubt on its parent.

    The commonest sense has no such rival, and is as distinct as the most distinct of the others.
    """
    apart = [1 - row[:sense].max() for sense, row in enumerate(likeness[1:], start=1)]
    return np.clip([max(apart), *apart], 0.01, 1)


def agglomerate(profiles: np.ndarray, counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A group for each of the unit `profiles` (words, n, d), named by a member. The words take each step together."""
    weighted = profiles * np.sqrt(counts)[..., None]
    products, (words, size) = weighted @ weighted.transpose(0, 2, 1), counts.shape
    labels, going_on = np.tile(np.arange(size), (words, 1)), np.arange(words)
    names, counts, shares = labels.copy(), counts.copy(), shares.copy()
    while size > 1 and (rows := np.arange(len(going_on))).size:
        lengths = np.sqrt(products.diagonal(axis1=1, axis2=2)) + 1e-12
        cosines = products / lengths[:, None] / lengths[..., None]
        likeness = _allow_for_noise(cosines, counts).reshape(len(rows), -1)
        kept, joined = np.divmod(likeness.argmax(axis=1), size)
        # Once the groups are far enough apart, the weakest joins its nearest, unless it is strong enough.
        apart, strength = likeness.max(axis=1) < 1, np.minimum(shares / MIN_SHARE, counts / MIN_COUNT)
        joined = np.where(apart, strength.argmin(axis=1), joined)
        cosines[rows, joined, joined] = -np.inf
        kept = np.where(apart, cosines[rows, joined].argmax(axis=1), kept)
        joining = ~apart | (strength.min(axis=1) < 1)
        for sums in (products, products.transpose(0, 2, 1), counts, shares):
            sums[rows, kept] += sums[rows, joined]
        own = labels[going_on]
        moved = (own == names[rows, joined, None]) & joining[:, None]
        labels[going_on] = np.where(moved, names[rows, kept, None], own)
        size, rows, going_on = size - 1, rows[joining, None], going_on[joining]
        left = np.arange(size) + (np.arange(size) >= joined[rows])
        products = products[rows[..., None], left[..., None], left[:, None]]
        names, counts, shares = names[rows, left], counts[rows, left], shares[rows, left]
    return labels


def _allow_for_noise(cosines: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """How alike groups may be once noise is allowed for; no group is compared with itself."""
    likeness = cosines + NOISE * np.sqrt(1 / counts[..., None, :] + 1 / counts[..., None])
    return np.where(np.eye(counts.shape[-1], dtype=bool), -np.inf, likeness)


def _attestation(counts: np.ndarray) -> np.ndarray:
    return counts / (counts + MIN_COUNT)


def _means(vectors: np.ndarray, counts: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = labels == np.arange(labels.max() + 1)[:, None]
    return unit((members * np.sqrt(counts.astype(np.float32))) @ vectors)


def _nearest_others(space: UnifiedSpace, vectors: np.ndarray, words: np.ndarray, count: int) -> np.ndarray:
    """Each vector's nearest words but its own."""
    count = min(count, space.spaces.near_limit)
    nearest = space.spaces.neighbours(vectors, count + 1)
    own_last = np.argsort(nearest == words[:, None], axis=1, kind="stable")
    return np.take_along_axis(nearest, own_last, axis=1)[:, :count]
