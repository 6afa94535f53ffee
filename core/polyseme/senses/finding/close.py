"""Finds senses in a pretrained encoder's readings. `benchmarks/close_reading.py` measures it.

That encoder sees a word's grammar and phrase, and Bi-RAE its subject. Two groups are apart if either says so.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polyseme.encoders.pretrained.checkpoint import ENGLISH, MULTILINGUAL
from polyseme.encoders.reader import Reader
from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import unit
from polyseme.senses.finding.clustering import BETWEEN_NAMES, MIN_SHARE, NOISE, Calibration, Tree, coherence_of
from polyseme.senses.finding.likeness import Target, summarise
from polyseme.senses.finding.sample import Sample
from polyseme.senses.finding.support import halves_of, measure_support

# Two groups are one sense unless the squared distance of their mean readings, less its sampling error, is over this.
LIMIT = 0.19
# In English, Bi-RAE tells which words belong to a class, such as numerals or metals. Only those need so high a limit.
LIMIT_BESIDE_BIRAE = 0.11
FOR_COHERENCE = 0.6
# For any other model, the limit is this share of how far a typical word's readings spread.
LIMIT_IN_SPREADS = 0.5
# Bi-RAE's distances are brought to the same scale by this factor.
_FAST_DISTANCE = 0.3
# Two names must be this much further apart.
_BETWEEN_NAMES = 0.3

# There are 8 fine clusters, and one more for each 150 uses, but no more than one for each 6 uses.
_CLUSTERS, _USES_FOR_ANOTHER, _USES_IN_A_CLUSTER = 8, 150, 6
# What counts in them beside the close reading: Bi-RAE's, and the capital letter.
_FAST_WEIGHT, _CAPITAL_WEIGHT = 0.5, 0.5
_USES_OF_A_SENSE = 4


class Limit(NamedTuple):
    distance: float
    for_coherence: float = 0.0


def limit_for(encoder_id: str, reader: Reader, spread: Callable[[], float]) -> Limit:
    if encoder_id == ENGLISH.id and reader.guesses:
        return Limit(LIMIT_BESIDE_BIRAE, FOR_COHERENCE)
    return Limit(LIMIT if encoder_id in (ENGLISH.id, MULTILINGUAL.id) else LIMIT_IN_SPREADS * spread())


def most_senses(uses: int) -> int:
    return max(min(uses // _USES_IN_A_CLUSTER, _CLUSTERS + uses // _USES_FOR_ANOTHER), 1)


def spread_of(readings: np.ndarray) -> float:
    """Their mean squared distance from their mean."""
    return float(readings.var(axis=0).sum())


@dataclass(frozen=True, eq=False)
class CloseSample:
    """Some uses as the fast encoder reads them, and their close `readings`. `compared` is as in a `Sample`."""

    fast: Sample
    readings: np.ndarray
    compared: np.ndarray
    reader: Reader
    target: Target
    calibration: Calibration

    def take(self, rows: np.ndarray) -> "CloseSample":
        same = self.reader, self.target, self.calibration
        return CloseSample(self.fast.take(rows), self.readings[rows], self.compared[rows], *same)

    def senses(self, limit: Limit, count: int | None = None, weight: int = 1) -> np.ndarray:
        """Each use's, most used first. Each counts `weight` times, so that a half is judged as the whole is."""
        if (clusters := min(most_senses(weight * len(self.fast)), len(self.fast))) < 2:
            return np.zeros(len(self.fast), int)
        # With the number given, the groups that are too small go first, so that it is not spent on them.
        tree = self._join(
            self._clusters(clusters), -np.inf if count else self._apart(limit), weight, self.reader.guesses
        )
        return tree.cut(count)[tree.clusters]

    def joined(self, groups: np.ndarray, limit: Limit, weight: int = 1) -> np.ndarray:
        """The sense of each group, given each use's, by the close readings alone."""
        return self._join(groups, self._apart(limit), weight, by_birae_too=False).cut()

    def supports(self, senses: np.ndarray, limit: Limit, count: int | None = None) -> np.ndarray:
        halves = [(half, self.take(half).senses(limit, count, weight=2)) for half in halves_of(self.fast)]
        return measure_support(senses, int(senses.max()) + 1, halves)

    def _apart(self, limit: Limit) -> float:
        return limit.distance + limit.for_coherence * max(coherence_of(self.target, self.calibration), 0)

    def _clusters(self, count: int) -> np.ndarray:
        """By average linkage, which unlike k-means leaves a large sense whole and finds a small one."""
        from scipy.cluster.hierarchy import cut_tree, linkage
        from scipy.spatial.distance import squareform

        capitals = self.fast.known_capitals[:, None]
        parts = [unit(self.readings - self.readings.mean(axis=0)), _CAPITAL_WEIGHT * (capitals - capitals.mean())]
        if self.reader.guesses:
            parts.append(_FAST_WEIGHT * unit(self.fast.readings - self.fast.readings.mean(axis=0)))
        points = unit(np.hstack(parts, dtype=np.float32))
        distances = squareform((1 - points @ points.T).clip(0), checks=False)
        return cut_tree(linkage(distances, "average"), count)[:, 0]

    def _join(self, clusters: np.ndarray, apart: float, weight: int, by_birae_too: bool) -> Tree:
        """Nearest first. Once the rest are far enough apart, any that is too small joins its nearest."""
        members = members_of(clusters)
        capitals = members @ self.fast.known_capitals * self.calibration.names
        columns = [members.sum(axis=1), capitals, members @ self.compared]
        if by_birae_too:
            columns.append(summarise(self.fast, clusters, self.reader, self.target, self.calibration.usual))
        sums, left, joins, senses = [weight * one.astype(float) for one in columns], list(range(len(members))), [], 0
        least, spread = max(_USES_OF_A_SENSE, MIN_SHARE * sums[0].sum()), spread_of(self.compared)
        while len(left) > 1:
            distances, sizes = self._distances(spread, *(one[left] for one in sums)), sums[0][left]
            kept, joined = divmod(int(distances.argmin()), len(left))
            if not senses and distances[kept, joined] > apart:
                if sizes.min() >= least:
                    senses = len(left)
                else:
                    joined = int(sizes.argmin())
                    kept = int(distances[joined].argmin())
            for one in sums:
                one[left[kept]] += one[left[joined]]
            joins.append((left[kept], left.pop(joined)))
        return Tree(clusters, joins, senses or 1)

    def _distances(
        self, spread: float, sizes: np.ndarray, capitals: np.ndarray, sums: np.ndarray, fast: np.ndarray | None = None
    ) -> np.ndarray:
        products, smallness = sums @ sums.T / sizes / sizes[:, None], 1 / sizes + 1 / sizes[:, None]
        both_names = np.minimum(capitals / sizes, (capitals / sizes)[:, None])
        distances = products.diagonal() + products.diagonal()[:, None] - 2 * products
        distances -= spread * smallness + _BETWEEN_NAMES * both_names
        if fast is not None:
            unrelated = max(1 - self.calibration.unrelated, 0.01)
            by_birae = (1 - unit(fast) @ unit(fast).T - NOISE * np.sqrt(unrelated * smallness)) / unrelated
            distances = np.maximum(distances, _FAST_DISTANCE * (by_birae - BETWEEN_NAMES * both_names))
        return distances + np.diag(np.full(len(sizes), np.inf))
