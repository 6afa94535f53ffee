"""The likeness of sets of vectors, and the separation of their groups, compiled."""

import numpy as np

from polyseme.maths import separation as twins
from polyseme.maths.kernels import DoubleMatrix, Floats, IntegerMatrix, Integers, Matrix, Panels, kernel
from polyseme.maths.products import as_matrix, whole
from polyseme.maths.simd import LANES, load, multiply_add, splat, total


def likeness_of_sets(products: np.ndarray, sizes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    shares, sets = (weights / weights.sum()).astype(np.float32), np.arange(len(sizes)).repeat(sizes)
    likeness, room = np.zeros((2, len(sizes), len(sizes)), np.float32), np.zeros((3, len(sets)), np.float32)
    _compare_sets(as_matrix(products), sets, sizes, shares, twins.LARGEST_PRODUCT, twins.SPREAD, *room, likeness)
    return likeness


def separation(likeness: np.ndarray, weights: np.ndarray, deals: np.ndarray, times: np.ndarray | None) -> np.ndarray:
    (kinds, count, _), groups, apart = likeness.shape, deals[0].max() + 1, np.zeros((2, len(deals)), np.float32)
    trend, times = (0, np.arange(groups)) if times is None else (twins.TREND, times)
    weighted = np.zeros((kinds, count, whole(count, LANES)), np.float32)
    room = weighted, np.zeros((groups, weighted.shape[2]), np.float32), np.zeros((5, max(groups, kinds)))
    _separate(as_matrix(likeness), weights.astype(np.float32), deals, times, trend, twins.CAUTION, *room, apart)
    return apart


@kernel
def _compare_sets(
    products: Matrix,
    sets: Integers,
    sizes: Integers,
    shares: Floats,
    largest: float,
    spread: float,
    offsets: Floats,
    sums: Floats,
    squares: Floats,
    likeness: Panels,
) -> None:
    """Two vectors' product about the common mean is their own, less their `offsets`, plus that mean's square."""
    count, most, middle, end = len(sizes), np.float32(largest * largest), np.float32(0), 0
    for one in range(len(sets)):
        share = shares[sets[one]] / np.float32(sizes[sets[one]])
        for other in range(len(sets)):
            offsets[other] += share * products[one, other]
    for one in range(len(sets)):
        middle += shares[sets[one]] / np.float32(sizes[sets[one]]) * offsets[one]
    for own in range(count):
        end += sizes[own]
        for one in range(end - sizes[own], end):
            offset = offsets[one] - middle
            for other in range(end):
                centred = products[one, other] - offset - offsets[other]
                sums[other] += centred
                squares[other] += min(centred * centred, most)
        first = 0
        for other in range(own + 1):
            summed = squared = np.float32(0)
            for one in range(first, first + sizes[other]):
                summed, squared = summed + sums[np.uint64(one)], squared + squares[np.uint64(one)]
                sums[np.uint64(one)] = squares[np.uint64(one)] = 0
            first, pairs = first + sizes[other], np.float32(sizes[own] * sizes[other])
            likeness[0, own, other] = likeness[0, other, own] = summed / pairs
            likeness[1, own, other] = likeness[1, other, own] = np.float32(spread) * squared / pairs
    # The products are centred already, and their squares are not.
    middle = np.float32(0)
    for own in range(count):
        for other in range(count):
            sums[other] += shares[own] * likeness[1, own, other]
    for own in range(count):
        middle += shares[own] * sums[own]
    for own in range(count):
        offset = sums[own] - middle
        for other in range(count):
            likeness[1, own, other] -= offset + sums[other]


@kernel
def _separate(
    likeness: Panels,
    weights: Floats,
    deals: IntegerMatrix,
    times: Integers,
    of_trend: float,
    caution: float,
    weighted: Panels,
    spread_out: Matrix,
    room: DoubleMatrix,
    apart: Matrix,
) -> None:
    """A squared distance is the sum of the `weighted` products, each times a factor of its two documents' groups."""
    (kinds, count, width), groups = weighted.shape, len(times)
    sizes, squares, trend, noise, of_groups = room[0], room[1], room[2], room[3], room[4]
    for kind in range(kinds):
        for one in range(count):
            summed = np.float32(0)
            for other in range(one):
                weighted[kind, one, other] = product = weights[one] * weights[other] * likeness[kind, one, other]
                summed += product * likeness[kind, one, other]
            noise[kind] += 2 * summed / (count * (count - 1))
    for deal in range(len(deals)):
        dealt, evidence = deals[deal], -1e30
        everything = pairs = gaps = variance = distance = 0.0
        for group in range(groups):
            sizes[group] = squares[group] = trend[group] = 0
        for one in range(count):
            sizes[dealt[one]] += weights[one]
            squares[dealt[one]] += weights[one] * weights[one]
            everything += weights[one]
        for group in range(groups):
            pairs += sizes[group] * (everything - sizes[group])
            for other in range(groups):
                gap = sizes[group] * sizes[other] * (times[group] - times[other])
                trend[group] += 2 * gap
                gaps += abs(gap)
        for group in range(groups):
            size = sizes[group]
            for other in range(groups):
                amount = size * sizes[other] - (group == other) * squares[group]
                factor = 2 * size * ((group == other) * everything - sizes[other]) / pairs
                factor += of_trend * (trend[group] * trend[other] / (gaps * gaps) - factor)
                variance += factor * factor / amount
                of_groups[other] = factor / amount
            for one in range(count):
                spread_out[group, one] = of_groups[np.uint64(dealt[one])]
        for kind in range(kinds):
            lanes = splat(0)
            for one in range(count):
                row, factors = (kind * count + one) * width, dealt[one] * width
                for at in range(0, one, LANES):
                    lanes = multiply_add(load(weighted, row + at), load(spread_out, factors + at), lanes)
            squared = 2 * total(lanes)
            errors = squared / max(np.sqrt(2 * noise[kind] * variance), 1e-12)
            distance += max(squared, 0) * errors * errors / (errors * errors + caution * caution + 1e-12)
            evidence = max(evidence, errors)
        apart[0, deal], apart[1, deal] = np.sqrt(distance), evidence
