"""Random orders in which each item's chance of coming early is known."""

import numpy as np


def places_in_groups(groups: np.ndarray) -> np.ndarray:
    """For each item, how many items before it are in its group. Groups are numbered from 0."""
    sizes, places = np.bincount(groups), np.empty(len(groups), np.int64)
    places[np.argsort(groups, kind="stable")] = np.arange(len(groups)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return places


def systematic_order(strata: np.ndarray, sizes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """An order whose every beginning is a stratified sample, with chances in proportion to `sizes`.

    The items of a stratum have the same size. Each stratum is shuffled, and gives an item at even intervals.
    """
    shuffled = random.permutation(len(strata))
    own, counts = strata[shuffled], np.bincount(strata)
    times = (places_in_groups(own) + random.random(len(counts))[own]) / (counts[own] * sizes[shuffled])
    return shuffled[np.argsort(times)]


def sampling_rate(sizes: np.ndarray, count: int) -> float:
    """The rate at which `count` items are taken, if each has the chance `min(1, rate * size)`. No size is 0."""
    rising, certain = np.sort(sizes), np.arange(len(sizes))[::-1]
    return float(((count - certain) / rising.cumsum()).max())
