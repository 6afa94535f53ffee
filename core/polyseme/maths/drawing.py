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
    shuffled, offsets = random.permutation(len(strata)), random.random(strata.max(initial=0) + 1)
    if len(strata):
        # An order that begins at a random moment would favour large strata at first. This one begins at a random item.
        offsets[random.choice(strata, p=sizes / sizes.sum())] = 0
    own = strata[shuffled]
    times = (places_in_groups(own) + offsets[own]) / (np.bincount(strata)[own] * sizes[shuffled])
    return shuffled[np.argsort(times)]


def sampling_rate(sizes: np.ndarray, count: int) -> float:
    """The rate at which `count` items are taken, if each has the chance `min(1, rate * size)`. No size is 0."""
    rising, certain = np.sort(sizes), np.arange(len(sizes))[::-1]
    return float(((count - certain) / rising.cumsum()).max())
