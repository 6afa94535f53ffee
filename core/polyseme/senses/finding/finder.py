"""Finds senses in any encoder's readings: average linkage on their cosines, cut at a limit.

The constants were chosen on half of the development words; `benchmarks/README.md` says what else was tried.
"""

from typing import NamedTuple

import numpy as np

from polyseme.corpus.facets import capitalised_share
from polyseme.maths.k_means import by_size, members_of
from polyseme.maths.vectors import edges_of_runs, unit

# Raise this with any change to how uses are read or clustered, so that saved senses are seen to be stale.
CLUSTERING_VERSION = 2

# A word with fewer uses is not judged.
MIN_USES = 15
# A sense is a name if this share of its uses have a capital.
MOSTLY = 0.7

# A smaller group is no sense, and its uses go to the nearest that is.
_LEAST_USES, _LEAST_SHARE, _LEAST_SHARE_OF_A_NAME = 3, 0.03, 0.06
# A rare homonym is a sense all the same, if it lies so many times the limit away.
_LEAST_SHARE_FAR_OFF, _FAR_OFF = 0.012, 1.22
# A word whose uses spread more widely than the limit needs a higher one, by this share of the excess.
_FOR_SPREAD = 0.2
# Among fewer uses than this, or rough readings, chance alone makes groups. A split then needs this much support.
_FEW_USES, _SUPPORT_IF_FEW, _SUPPORT_IF_ROUGH = 50, 0.4, 0.5
_LEAST_SUPPORT = 0.01
# In a corpus of a few long documents, stretches of the text stand in for documents.
_FEWEST_DOCUMENTS, _STRETCHES = 4, 8


class UseSample(NamedTuple):
    """Some uses' readings, in the text's order, with their documents and whether each is written as a name is."""

    readings: np.ndarray
    documents: np.ndarray
    capitals: np.ndarray

    def take(self, rows: np.ndarray) -> "UseSample":
        return UseSample(*(array[rows] for array in self))


class Split(NamedTuple):
    """Each use's sense, from 0 for the most used, and each sense's support."""

    senses: np.ndarray
    supports: np.ndarray


class Tree:
    """The joins of average linkage, nearest first."""

    def __init__(self, readings: np.ndarray) -> None:
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        self._readings, distances = readings, squareform((1 - readings @ readings.T).clip(0), checks=False)
        self._joins = linkage(distances, "average") if len(readings) > 1 else np.zeros((0, 4))

    def cut(self, limit: float, capitals: np.ndarray, least_uses: int = _LEAST_USES) -> np.ndarray:
        """Each use's sense."""
        limit += _FOR_SPREAD * max(float(self._readings.var(axis=0).sum()) - limit, 0)
        groups = self._groups(int(np.count_nonzero(self._joins[:, 2] <= limit)), least_uses)
        means, kept = groups @ self._readings / groups.sum(axis=1, keepdims=True), [0][: len(groups)]
        for number, group in enumerate(groups[1:], start=1):
            if capitalised_share(capitals[group > 0]) > MOSTLY:
                least = _LEAST_SHARE_OF_A_NAME
            else:
                is_far_off = 1 - (means[kept] @ means[number]).max() > limit * _FAR_OFF
                least = _LEAST_SHARE_FAR_OFF if is_far_off else _LEAST_SHARE
            if group.mean() >= least:
                kept.append(number)
        return self._nearest(groups[kept])

    def cut_into(self, count: int, least_share: float = _LEAST_SHARE) -> np.ndarray:
        """Each use's group, at the highest level that has so many large ones, or failing that small ones."""
        for least in (max(least_share * len(self._readings), _LEAST_USES), _LEAST_USES, 1):
            if len(levels := np.flatnonzero(self._large_groups(least) == count)):
                return self._nearest(self._groups(levels[-1], least)[:count])
        return np.zeros(len(self._readings), np.int64)

    @property
    def height_of_first_split(self) -> float:
        """The word is whole under any higher limit."""

        def height(share: float) -> float:
            levels = np.flatnonzero(self._large_groups(max(share * len(self._readings), _LEAST_USES)) > 1)
            return float(self._joins[levels[-1], 2]) if len(levels) else 0.0

        return max(height(_LEAST_SHARE), height(_LEAST_SHARE_FAR_OFF) / _FAR_OFF)

    def _large_groups(self, least: float) -> np.ndarray:
        """How many groups have so many uses, before each join and after the last."""
        count = len(self._readings)
        large = (np.append(np.ones(count), self._joins[:, 3]) >= least).astype(int)
        gained = large[count:] - large[self._joins[:, :2].astype(int)].sum(axis=1)
        return large[:count].sum() + np.append(0, gained.cumsum())

    def _groups(self, joins: int, least: float) -> np.ndarray:
        """(groups, uses): the members of each group that has so many uses after so many joins, largest first."""
        count = len(self._readings)
        roots = list(range(count + joins))
        for node, (left, right) in reversed(list(enumerate(self._joins[:joins, :2].astype(int).tolist(), count))):
            roots[left] = roots[right] = roots[node]
        groups = members_of(by_size(np.array(roots[:count], np.int64)))
        return groups[groups.sum(axis=1) >= least]

    def _nearest(self, groups: np.ndarray) -> np.ndarray:
        if len(groups) < 2:
            return np.zeros(len(self._readings), np.int64)
        return by_size((self._readings @ unit(groups @ self._readings).T).argmax(axis=1))


def find_senses(sample: UseSample, limit: float, count: int | None = None, *, rough: bool = False) -> Split:
    """`count` fixes their number. Readings are `rough` if their encoder has no limit of its own."""

    def senses_of(uses: UseSample, least_uses: int) -> np.ndarray:
        tree = Tree(uses.readings)
        return tree.cut_into(count) if count else tree.cut(limit, uses.capitals, least_uses)

    size = len(sample.readings)
    if (count or size >= MIN_USES) and (senses := senses_of(sample, _LEAST_USES)).any():
        halves = [(half, senses_of(sample.take(half), _LEAST_USES - 1)) for half in _halves(sample.documents)]
        supports = _supports(senses, halves)
        needed = _SUPPORT_IF_ROUGH if rough else _SUPPORT_IF_FEW if size < _FEW_USES else 0
        if count or np.sort(supports)[-2] >= needed:
            return Split(senses, supports)
    return Split(np.zeros(size, np.int64), np.ones(1))


def _halves(documents: np.ndarray) -> list[np.ndarray]:
    edges = edges_of_runs(documents)
    turns = np.arange(1, len(edges)).repeat(np.diff(edges))
    if len(edges) <= _FEWEST_DOCUMENTS:
        turns = np.arange(len(documents)) * _STRETCHES // len(documents)
    return [turns % 2 == side for side in range(2)]


def _supports(senses: np.ndarray, halves: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Each sense's correlation with the likest sense that a half finds alone, on that half's uses, averaged.

    A half that is left whole, or that lacks the sense, counts as 0.
    """
    supports = np.zeros(senses.max() + 1)
    for half, again in halves:
        if again.any():
            both = members_of(senses)[:, half] @ members_of(again).T / len(again)
            ours, theirs = both.sum(axis=1, keepdims=True), both.sum(axis=0)
            spreads = np.sqrt(np.maximum(ours * (1 - ours) * theirs * (1 - theirs), 1e-12))
            supports += ((both - ours * theirs) / spreads).max(axis=1, initial=0) / len(halves)
    return supports.clip(_LEAST_SUPPORT, 1).round(3)
