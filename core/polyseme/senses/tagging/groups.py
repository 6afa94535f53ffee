"""A word's fine clusters with the sense of each: all that is needed to assign a new use."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from polyseme.maths.k_means import members_of
from polyseme.maths.sums import sums_by_group
from polyseme.maths.vectors import have_length, unit
from polyseme.senses.finding.sample import Sample, capitalised_share
from polyseme.storage.encoding import quantise, restore

# How sharply a use turns to its nearest clusters. It was set so that the probabilities are calibrated.
SHARPNESS = 11.0
# No capital letter, or lack of one, rules a cluster out.
_SLIP = 0.04
# A use is unlike a word's lines if its cosine with the nearest cluster is this much lower than those lines' own.
UNLIKE = 0.35
_SOFTNESS = 0.05
# A cluster is a stray if it is less like the rest of its sense than this share of what is usual for the word.
STRAY = 0.5
# Where the usual likeness is lower, as for a light verb, the senses have no centre to stray from.
_LEAST_BELONGING = 0.25


def doubted(probabilities: np.ndarray, any_sense: np.ndarray, readings: np.ndarray) -> np.ndarray:
    """Scaled by the chance of `any_sense` where that is under a half, unless the use has no context."""
    return probabilities * np.where((any_sense < 0.5) & have_length(readings), any_sense.clip(0.001), 1)[:, None]


@dataclass(frozen=True, eq=False)
class Groups:
    """For each cluster: its mean reading, its uses, the share of them with a capital, and its sense.

    Groups that know the corpus's `usual` reading can say that a use has none of their senses. `strays` marks the
    clusters that lie in a sense only because they were too small, or too mixed, to be one.
    """

    means: np.ndarray
    sizes: np.ndarray
    capitals: np.ndarray
    labels: np.ndarray
    usual: np.ndarray | None = None
    strays: np.ndarray | None = None

    @classmethod
    def of(cls, sample: Sample, clusters: np.ndarray, labels: np.ndarray) -> "Groups":
        sizes = np.bincount(clusters).astype(np.float32)
        capitalised, telling = np.bincount(clusters, sample.capitals == 1), np.bincount(clusters, sample.capitals >= 0)
        capitals = (capitalised + capitalised_share(sample.capitals)) / (telling + 1)
        return cls(sums_by_group(sample.readings, clusters) / sizes[:, None], sizes, capitals, labels)

    @property
    def senses(self) -> int:
        return int(self.labels.max(initial=0)) + 1

    @cached_property
    def mean(self) -> np.ndarray:
        return (self.sizes @ self.means / self.sizes.sum()).astype(np.float32)

    def as_stored(self) -> "Groups":
        """Rounded as saving would, so that a saved word's lines are those that were counted."""
        lengths = np.linalg.norm(self.means, axis=1, keepdims=True).astype(np.float16)
        means = restore(quantise(unit(self.means), "int8"), self.means.shape[1]) * lengths
        return replace(self, means=means, capitals=self.capitals.astype(np.float16).astype(np.float32))

    def wary(self, usual: np.ndarray) -> "Groups":
        """With their strays marked."""
        sums = self.sizes[:, None] * (self.means - usual)
        rests = (members_of(self.labels) @ sums)[self.labels] - sums
        belonging, several = (unit(rests) * unit(sums)).sum(axis=1), np.bincount(self.labels)[self.labels] > 2
        typical = np.average(belonging[several], weights=self.sizes[several]) if several.any() else 0
        strays = several & (belonging < STRAY * typical) & (typical >= _LEAST_BELONGING)
        return replace(self, usual=usual, strays=strays).with_labels(self.labels)

    def with_labels(self, labels: np.ndarray) -> "Groups":
        """Strays that make up half of a sense are that sense, and strays no longer."""
        if self.strays is None:
            return replace(self, labels=labels)
        few = np.bincount(labels, self.sizes * self.strays) < np.bincount(labels, self.sizes) / 2
        return replace(self, labels=labels, strays=self.strays & few[labels])

    def thinned(self, count: int) -> "Groups":
        """With each sense's nearest clusters joined, by Ward's rule, until no more than `count` are left.

        A stray is joined only to a stray.
        """
        means, sizes, capitals = self.means.copy(), self.sizes.copy(), self.capitals.copy()
        labels = 2 * self.labels + (0 if self.strays is None else self.strays)
        while len(sizes) > max(count, len(set(labels.tolist()))):
            products = means @ means.T
            distances = products.diagonal() + products.diagonal()[:, None] - 2 * products
            costs = np.where(
                np.triu(labels == labels[:, None], 1), distances / (1 / sizes + 1 / sizes[:, None]), np.inf
            )
            pair = list(divmod(int(costs.argmin()), len(sizes)))
            weights = sizes[pair] / sizes[pair].sum()
            means[pair[0]], capitals[pair[0]], sizes[pair[0]] = (
                weights @ means[pair],
                weights @ capitals[pair],
                sizes[pair].sum(),
            )
            left = np.arange(len(sizes)) != pair[1]
            means, sizes, capitals, labels = means[left], sizes[left], capitals[left], labels[left]
        strays = None if self.strays is None else labels % 2 > 0
        return Groups(means, sizes, capitals, labels // 2, usual=self.usual, strays=strays)

    def sense_means(self) -> np.ndarray:
        weights = members_of(self.labels) * self.sizes
        return (weights @ self.means / weights.sum(axis=1, keepdims=True)).astype(np.float32)

    def cosines(self, readings: np.ndarray) -> np.ndarray:
        """(uses, clusters), about the word's mean. A use with no context is as near to one cluster as to another."""
        return unit(readings - self.mean) @ unit(self.means - self.mean).T * have_length(readings)[:, None]

    def probabilities(self, readings: np.ndarray, capitals: np.ndarray) -> np.ndarray:
        """(uses, senses). They add up to 1, or to under a half for a use that has none of the senses.

        `capitals` is as in a `Sample`.
        """
        chances = _SLIP + (1 - 2 * _SLIP) * self.capitals
        priors = self.sizes * np.array([np.ones_like(chances), 1 - chances, chances])
        weights = np.exp(SHARPNESS * self.cosines(readings)) * priors[(capitals == 0) + 2 * (capitals == 1)]
        weights /= weights.sum(axis=1, keepdims=True)
        probabilities = weights @ members_of(self.labels).T
        if self.strays is None:
            return probabilities
        return doubted(probabilities, np.minimum(self.familiarity(readings), 1 - weights @ self.strays), readings)

    def familiarity(self, readings: np.ndarray, lines: np.ndarray | None = None) -> np.ndarray:
        """From 0 to 1: how like each use is to some cluster, or to one of these further `lines`' readings."""
        if (usual := self.usual) is None:
            return np.ones(len(readings))
        # Readings have length 1, so how near a cluster's own lines lie follows from its mean and size.
        offsets, sizes = self.means - usual, self.sizes
        squares = 1 - 2 * self.means @ usual + usual @ usual
        shared = (sizes * (offsets**2).sum(axis=1) - squares) / np.maximum(sizes - 1, 1)
        typical = np.average(np.sqrt((shared / squares.clip(1e-6)).clip(0, 1)), weights=sizes)
        known = offsets if lines is None else np.vstack([offsets, lines - usual])
        nearest = (unit(readings - usual) @ unit(known).T).max(axis=1)
        return 1 / (1 + np.exp((typical - UNLIKE - nearest) / _SOFTNESS))

    def typicality(self, readings: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Each use's cosine with its likeliest sense's mean, times that sense's probability."""
        means = unit(self.sense_means())[probabilities.argmax(axis=1)]
        return np.einsum("ud,ud->u", readings, means) * probabilities.max(axis=1)
