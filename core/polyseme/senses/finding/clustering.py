"""Cuts a word's uses into fine clusters, and joins those into senses for as long as they are alike.

The constants were tuned on development words; `benchmarks/README.md` says which, and what else was tried.
"""

from typing import NamedTuple

import numpy as np

from polyseme.encoders.reader import Reader
from polyseme.maths.compiling import has_kernel
from polyseme.maths.k_means import members_of, spherical_k_means
from polyseme.maths.vectors import unit
from polyseme.senses.finding.likeness import Target, related_part, summarise
from polyseme.senses.finding.sample import Sample

# Raise this with any change to how uses are read, clustered or assigned, so that saved senses are seen to be stale.
CLUSTERING_VERSION = 1

FINE_CLUSTERS = 48
USES_IN_A_CLUSTER = 12
# Beside a use's own reading count the mean of its document's other uses, and its capital letter.
DOCUMENT_WEIGHT = 0.5
CAPITAL_WEIGHT = 0.8
# Two groups are one sense unless they are this far apart, in units of the distance between unrelated words.
APART = 0.27
# Two names must be this much further apart, and so must the senses of a word whose closest words are alike.
BETWEEN_NAMES = 0.55
FOR_COHERENCE = 0.4
# A distance d between groups of n₁ and n₂ uses errs in proportion to √(d (1/n₁ + 1/n₂)).
NOISE = 0.8
# What each sense beyond two adds to the distance that is asked for, whatever the unit.
FOR_EACH_SENSE = 0.009
# A bag of words tells only a use's subject. Groups of bags whose related words are this alike differ in nothing else.
SAME_COMPANY = 0.98
# A smaller group is no sense, and joins its likest.
MIN_SHARE = 0.025
MIN_SHARE_OF_A_NAME = 0.05
# Coherence adds to the distance that is asked for from this value up.
LEAST_COHERENCE = -0.22


class Calibration(NamedTuple):
    """How one reader sees one corpus, so that the same constants suit any.

    `usual` is the mean reading, `unrelated` the likeness of unrelated words, and `coherence` a typical word's.
    `names` says whether a capital letter marks a name, which in German it does not.
    `least_strength` is what a split must exceed, where the reader has only bags.
    """

    usual: np.ndarray
    unrelated: float
    coherence: float
    names: bool
    least_strength: float = 0.0


class Tree(NamedTuple):
    """Each use's fine cluster; the pairs of clusters that were joined, in turn; and how many senses there are.

    `distance` is from the commonest sense to the furthest, beyond chance, where unrelated words are 1 apart.
    """

    clusters: np.ndarray
    joins: list[tuple[int, int]]
    senses: int
    distance: float = 0.0

    def cut(self, groups: int | None = None) -> np.ndarray:
        """Each fine cluster's group, largest first, at the level that has so many; by default, its sense."""
        labels = list(range(len(self.joins) + 1))
        for kept, joined in reversed(self.joins[: max(len(labels) - (groups or self.senses), 0)]):
            labels[joined] = labels[kept]
        return by_size(np.array(labels), np.bincount(self.clusters, minlength=len(labels)))


def by_size(labels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 0 in falling order of their members' summed sizes."""
    totals = np.where(np.bincount(labels), np.bincount(labels, sizes), -1)
    return (-totals).argsort(kind="stable").argsort()[labels]


def coherence_of(target: Target, calibration: Calibration) -> float:
    """How alike the word's closest words are: 0 for a typical word or an unknown one, and at most 1."""
    if target.coherence is None:
        return 0.0
    return (target.coherence - calibration.coherence) / max(1 - calibration.coherence, 0.1)


def grow_tree(
    sample: Sample,
    reader: Reader,
    target: Target,
    calibration: Calibration,
    seed: int,
    weight: int = 1,
    strictness: float = 1.0,
) -> Tree:
    """Each use counts `weight` times, so that a half of a sample is judged as the whole is.

    Senses must be `strictness` times as far apart as usual.
    """
    if (count := min(FINE_CLUSTERS, weight * len(sample) // USES_IN_A_CLUSTER)) < 2:
        return Tree(np.zeros(len(sample), int), [], 1)
    capitals = sample.known_capitals
    clusters = spherical_k_means(_points(sample, capitals), count, seed)
    summaries = summarise(sample, clusters, reader, target, calibration.usual)
    apart = APART + FOR_COHERENCE * max(coherence_of(target, calibration) - LEAST_COHERENCE, 0)
    sizes, named = weight * np.bincount(clusters), weight * calibration.names * np.bincount(clusters, capitals)
    unrelated = max(1 - calibration.unrelated, 0)
    tree = Tree(clusters, *join(summaries, sizes, named, strictness * apart, unrelated))
    if tree.senses == 1:
        return tree
    senses = members_of(tree.cut())
    if not reader.guesses and ((related := unit(senses @ related_part(summaries))) @ related.T).min() > SAME_COMPANY:
        return tree._replace(senses=1)
    directions, counts = unit(senses @ summaries), senses @ sizes
    distances = 1 - directions @ directions[0] - NOISE * np.sqrt(unrelated * (1 / counts + 1 / counts[0]))
    return tree._replace(distance=float(distances.max() / max(unrelated, 0.01)))


@has_kernel
def join(
    summaries: np.ndarray, sizes: np.ndarray, capitals: np.ndarray, apart: float, unrelated: float
) -> tuple[list[tuple[int, int]], int]:
    """All the joins, likest first, and how many groups were left when the rest were far enough apart.

    `unrelated` is the distance between unrelated words, in units of which `apart` is given.
    """
    products, sizes, capitals = (summaries @ summaries.T).astype(float), sizes.astype(float), capitals.astype(float)
    barred, joins, senses, total = np.where(np.eye(len(sizes)), -np.inf, 0), [], 0, sizes.sum()
    alive = np.ones(len(sizes), bool)
    for groups in range(len(sizes), 1, -1):
        lengths, named = np.sqrt(products.diagonal()) + 1e-12, capitals / sizes
        likeness = products / lengths / lengths[:, None] + NOISE * np.sqrt(unrelated * (1 / sizes + 1 / sizes[:, None]))
        likeness += BETWEEN_NAMES * unrelated * np.minimum(named, named[:, None]) + barred
        kept, joined = sorted(divmod(int(likeness.argmax()), len(sizes)))
        if not senses and 1 - likeness[kept, joined] > apart * unrelated + FOR_EACH_SENSE * (groups - 2):
            least = np.maximum(np.where(named > 0.5, MIN_SHARE_OF_A_NAME, MIN_SHARE) * total, USES_IN_A_CLUSTER)
            strengths = np.where(alive, sizes / least, np.inf)
            if strengths.min() >= 1:
                senses = groups
            else:
                joined = int(strengths.argmin())
                kept = int(likeness[joined].argmax())
        products[kept] += products[joined]
        products[:, kept] += products[:, joined]
        sizes[kept] += sizes[joined]
        capitals[kept] += capitals[joined]
        barred[joined] = barred[:, joined] = -np.inf
        alive[joined] = False
        joins.append((kept, joined))
    return joins, senses or 1


@has_kernel
def _points(sample: Sample, capitals: np.ndarray) -> np.ndarray:
    """A document mostly keeps to one sense, so its other uses steady each one. Uses stand in the documents' order."""
    centred = sample.readings - sample.readings.mean(axis=0)
    firsts = np.flatnonzero(np.diff(sample.documents, prepend=-1))
    sizes = np.diff(firsts, append=len(sample))
    of_document = np.repeat(np.add.reduceat(centred, firsts), sizes, axis=0)
    steadied = centred + (of_document - centred) * np.repeat(DOCUMENT_WEIGHT / sizes, sizes)[:, None].astype(np.float32)
    return unit(np.column_stack([unit(steadied), (CAPITAL_WEIGHT * (capitals - capitals.mean())).astype(np.float32)]))
