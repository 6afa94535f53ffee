"""The points that are clustered, and the joining of their clusters, compiled."""

import numpy as np

from polyseme.maths.kernels import DoubleMatrix, Doubles, Floats, IntegerMatrix, Integers, Matrix, kernel
from polyseme.senses.finding import clustering
from polyseme.senses.finding.sample import Sample

_BARRED = -1e30


def join(
    summaries: np.ndarray, sizes: np.ndarray, capitals: np.ndarray, apart: float, unrelated: float
) -> tuple[list[tuple[int, int]], int]:
    products, joins = (summaries @ summaries.T).astype(float), np.empty((len(sizes) - 1, 2), np.int64)
    total, fewest = float(sizes.sum()), clustering.USES_IN_A_CLUSTER
    least = (max(share * total, fewest) for share in (clustering.MIN_SHARE, clustering.MIN_SHARE_OF_A_NAME))
    allowances = clustering.NOISE * unrelated**0.5, clustering.BETWEEN_NAMES * unrelated
    limits = apart * unrelated, clustering.FOR_EACH_SENSE, *least
    groups = products, sizes.astype(float), capitals.astype(float)
    senses = _join(*groups, *allowances, *limits, np.empty_like(products), joins)
    return [(kept, joined) for kept, joined in joins.tolist()], senses


def _points(sample: Sample, capitals: np.ndarray) -> np.ndarray:
    readings, cased = sample.readings, (clustering.CAPITAL_WEIGHT * (capitals - capitals.mean())).astype(np.float32)
    mean = np.full(len(readings), 1 / len(readings), np.float32) @ readings
    points = np.empty((len(readings), len(mean) + 1), np.float32)
    _steady(readings, mean, sample.documents, clustering.DOCUMENT_WEIGHT, cased, np.empty_like(mean), points)
    return points


@kernel
def _steady(
    readings: Matrix, mean: Floats, documents: Integers, weight: float, cased: Floats, summed: Floats, points: Matrix
) -> None:
    (count, width), first = readings.shape, 0
    while first < count:
        end = first
        for at in range(width):
            summed[at] = 0
        while end < count and documents[end] == documents[first]:
            for at in range(width):
                summed[at] += readings[end, at] - mean[at]
            end += 1
        share = np.float32(weight / (end - first))
        for use in range(first, end):
            squared = np.float32(0)
            for at in range(width):
                centred = readings[use, at] - mean[at]
                points[use, at] = steadied = centred + share * (summed[at] - centred)
                squared += steadied * steadied
            length = max(np.sqrt(np.float32(squared > 0) + cased[use] * cased[use]), np.float32(1e-20))
            factor = np.float32(1) / (max(np.sqrt(squared), np.float32(1e-10)) * length)
            for at in range(width):
                points[use, at] *= factor
            points[use, width] = cased[use] / length
        first = end


@kernel
def _join(
    products: DoubleMatrix,
    sizes: Doubles,
    capitals: Doubles,
    for_noise: float,
    for_names: float,
    apart: float,
    for_each_sense: float,
    least: float,
    least_of_a_name: float,
    likeness: DoubleMatrix,
    joins: IntegerMatrix,
) -> int:
    """A group that has been joined to another has size 0. Only the likenesses that a join changes are computed anew."""
    count, senses, changed = len(sizes), 0, -1
    for groups in range(count, 1, -1):
        kept, joined, likest = 0, 0, _BARRED
        for one in range(count):
            for other in range(one + 1, count if sizes[one] else 0):
                if not sizes[other]:
                    continue
                if (changed < 0) | (changed == one) | (changed == other):
                    lengths = (np.sqrt(products[one, one]) + 1e-12) * (np.sqrt(products[other, other]) + 1e-12)
                    noise = for_noise * np.sqrt(1 / sizes[one] + 1 / sizes[other])
                    named = min(capitals[one] / sizes[one], capitals[other] / sizes[other])
                    likeness[one, other] = products[one, other] / lengths + noise + for_names * named
                    likeness[other, one] = likeness[one, other]
                if likeness[one, other] > likest:
                    kept, joined, likest = one, other, likeness[one, other]
        if not senses and 1 - likest > apart + for_each_sense * (groups - 2):
            senses, weakest, likest = groups, 1.0, _BARRED
            for one in range(count):
                needed = least_of_a_name if capitals[one] > 0.5 * sizes[one] else least
                strength = sizes[one] / needed
                if sizes[one] and sizes[one] < needed and strength < weakest:
                    senses, weakest, joined = 0, strength, one
            for one in range(0 if senses else count):
                if sizes[one] and one != joined and likeness[joined, one] > likest:
                    kept, likest = one, likeness[joined, one]
        for one in range(count):
            products[kept, one] += products[joined, one]
        for one in range(count):
            products[one, kept] += products[one, joined]
        sizes[kept] += sizes[joined]
        capitals[kept] += capitals[joined]
        sizes[joined], changed = 0, kept
        joins[count - groups, 0], joins[count - groups, 1] = kept, joined
    return senses if senses else 1
