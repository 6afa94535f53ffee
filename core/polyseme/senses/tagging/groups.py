"""A word's fine clusters with the sense of each: all that is needed to assign a new use."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit
from polyseme.senses.finding.sample import Sample
from polyseme.storage.encoding import quantise, restore

# How sharply a use turns to its nearest clusters. It was set so that the probabilities are calibrated.
SHARPNESS = 11.0
# No capital letter, or lack of one, rules a cluster out.
_SLIP = 0.04


@dataclass(frozen=True, eq=False)
class Groups:
    """For each cluster: its mean reading, its uses, the share of them with a capital, and its sense.

    Clusters are compared about their mean, or about a `centre` that was fixed before a user added some.
    """

    means: np.ndarray
    sizes: np.ndarray
    capitals: np.ndarray
    labels: np.ndarray
    centre: np.ndarray | None = None

    @classmethod
    def of(cls, sample: Sample, clusters: np.ndarray, labels: np.ndarray) -> "Groups":
        members, telling = members_of(clusters), ~np.isnan(sample.capitals)
        sizes = members.sum(axis=1)
        overall = sample.capitals[telling].mean() if telling.any() else 0
        capitals = (members @ np.nan_to_num(sample.capitals) + overall) / (members @ telling + 1)
        return cls(members @ sample.readings / sizes[:, None], sizes, capitals, labels)

    @property
    def senses(self) -> int:
        return int(self.labels.max(initial=0)) + 1

    @cached_property
    def mean(self) -> np.ndarray:
        if self.centre is not None:
            return self.centre
        return (self.sizes @ self.means / self.sizes.sum()).astype(np.float32)

    def as_stored(self) -> "Groups":
        """Rounded as saving would, so that a saved word's lines are those that were counted."""
        lengths = np.linalg.norm(self.means, axis=1, keepdims=True).astype(np.float16)
        means = restore(quantise(unit(self.means), "int8"), self.means.shape[1]) * lengths
        return replace(self, means=means, capitals=self.capitals.astype(np.float16).astype(np.float32))

    def thinned(self, count: int) -> "Groups":
        """With each sense's nearest clusters joined, by Ward's rule, until no more than `count` are left."""
        means, sizes, capitals, labels = self.means.copy(), self.sizes.copy(), self.capitals.copy(), self.labels
        while len(sizes) > max(count, self.senses):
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
        return Groups(means, sizes, capitals, labels)

    def sense_means(self) -> np.ndarray:
        weights = members_of(self.labels) * self.sizes
        return (weights @ self.means / weights.sum(axis=1, keepdims=True)).astype(np.float32)

    def cosines(self, readings: np.ndarray) -> np.ndarray:
        """(uses, clusters), about the word's mean. A use with no context is as near to one cluster as to another."""
        return unit(readings - self.mean) @ unit(self.means - self.mean).T * readings.any(axis=1, keepdims=True)

    def probabilities(self, readings: np.ndarray, capitals: np.ndarray) -> np.ndarray:
        """(uses, senses). `capitals` is as in a `Sample`."""
        chances = _SLIP + (1 - 2 * _SLIP) * self.capitals
        by_capital = np.where(capitals[:, None] == 1, chances, np.where(capitals[:, None] == 0, 1 - chances, 1))
        weights = (np.exp(SHARPNESS * self.cosines(readings)) * self.sizes * by_capital) @ members_of(self.labels).T
        return weights / weights.sum(axis=1, keepdims=True)

    def typicality(self, readings: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Each use's cosine with its likeliest sense's mean, times that sense's probability."""
        means = unit(self.sense_means())[probabilities.argmax(axis=1)]
        return np.einsum("ud,ud->u", readings, means) * probabilities.max(axis=1)
