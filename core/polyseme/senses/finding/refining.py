"""Lets a pretrained encoder decide where Bi-RAE's groups part. `benchmarks/refining.py` measures it.

Bi-RAE reads thousands of a word's uses, and parts homonyms well. A few hundred close readings tell better which of
its finer groups differ in meaning. Each sense is made of Bi-RAE's own clusters, so Bi-RAE alone can tag for it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.senses.finding.close import CloseSample, Limit
from polyseme.senses.finding.clustering import Tree, by_size
from polyseme.senses.finding.finder import Finder
from polyseme.senses.finding.handing_over import LEAST_SUPPORT
from polyseme.senses.finding.sample import Sample
from polyseme.senses.finding.support import measure_support
from polyseme.senses.ranking import polysemy
from polyseme.senses.tagging.groups import Groups

# Bi-RAE offers so many groups.
GROUPS = 16
# Its own senses stay apart if they are further apart than this, where unrelated words are 1 apart.
CLEAR = 0.5
# Its groups differ in subject at the least, so they must be this many times as far apart as the close reading's own.
STRICTNESS = 1.5


@dataclass(frozen=True, eq=False)
class Refiner:
    """`lines` are some of the finder's uses, read closely."""

    finder: Finder
    lines: CloseSample

    def groups(
        self, limit: Limit, strictness: float = STRICTNESS, clear: float = CLEAR
    ) -> tuple[Groups, np.ndarray | None]:
        """With their senses' supports, or None for a word that is left whole."""
        finder, limit = self.finder, Limit(*(strictness * one for one in limit))
        tree, is_clear = finder.tree, finder.is_split and finder.tree.distance > clear
        senses = _refined(tree, is_clear, self.lines, _nearest(finder.sample, tree, self.lines), limit)
        if senses.any():
            halves = [
                (half, _refined(own, own.distance > clear, lines, clusters, limit, weight=2)[own.clusters])
                for half, own, lines, clusters in self._halves
            ]
            supports = measure_support(senses[tree.clusters], int(senses.max()) + 1, halves)
            if polysemy(supports) >= LEAST_SUPPORT:
                return finder.grouped(tree.clusters, senses), supports
        if is_clear:
            return finder.groups, finder.supports
        return finder.grouped(tree.clusters, tree.cut(1)), None

    @cached_property
    def _halves(self) -> list[tuple[np.ndarray, Tree, CloseSample, np.ndarray]]:
        """For each: its part of the sample, its tree, its lines, and their clusters."""
        finder, halves = self.finder, []
        beside = np.searchsorted(finder.sample.rows, self.lines.fast.rows).clip(max=len(finder.sample) - 1)
        for half, tree in finder.halves:
            lines = self.lines.take(half[beside])
            halves.append((half, tree, lines, _nearest(finder.sample.take(half), tree, lines)))
        return halves


def _nearest(sample: Sample, tree: Tree, lines: CloseSample) -> np.ndarray:
    """The fine cluster by which each line would be tagged."""
    clusters = Groups.of(sample, tree.clusters, np.arange(len(tree.joins) + 1))
    return clusters.probabilities(lines.fast.readings, lines.fast.capitals).argmax(axis=1)


def _refined(
    tree: Tree, is_clear: bool, lines: CloseSample, clusters: np.ndarray, limit: Limit, weight: int = 1
) -> np.ndarray:
    """Each fine cluster's sense. A group with no line stays with the largest sense that it could have joined."""
    apart, groups = tree.cut(None if is_clear else 1), tree.cut(max(GROUPS, tree.senses))
    within = np.zeros(groups.max() + 1, int)
    for sense in range(apart.max() + 1):
        own = apart[clusters] == sense
        read, numbers = np.unique(groups[clusters[own]], return_inverse=True)
        if len(read) > 1:
            within[read] = lines.take(own).joined(numbers, limit, weight)
    return by_size(apart * len(within) + within[groups], np.bincount(tree.clusters, minlength=len(groups)))
