"""The sum of the related words near each group of uses, compiled."""

import numpy as np

from polyseme.encoders.reader import DISTANCES
from polyseme.maths.kernels import Floats, IdList, Ids, Integers, kernel
from polyseme.maths.sums_kernel import weighted_sums

# A weight's upper bits name its bin, since positive floats stand in the order of their bits.
_BIN_SHIFT = 20


def _related_words(
    around: np.ndarray, groups: np.ndarray, attention: np.ndarray, vectors: np.ndarray, count: int
) -> np.ndarray:
    weights, (words, owners) = np.empty(around.size, np.float32), np.empty((2, around.size), np.int64)
    order, bins = groups.astype(np.int16).argsort(kind="stable"), np.zeros(1 << (31 - _BIN_SHIFT), np.int32)
    lists = weights.view(np.int32), weights, words, owners
    heavy = _heavy(around, order, groups, attention, DISTANCES, count, bins, *lists)
    least = np.partition(weights[:heavy], -count)[-count]
    terms = slice(_rooted(weights[:heavy], words, owners, least, np.zeros(len(vectors), np.float32)))
    return weighted_sums(vectors, words[terms], weights[terms], owners[terms], groups[order[-1]] + 1)


@kernel
def _heavy(
    around: Ids,
    order: Integers,
    groups: Integers,
    attention: Floats,
    distances: Floats,
    count: int,
    bins: IdList,
    bits: IdList,
    weights: Floats,
    words: Integers,
    owners: Integers,
) -> int:
    """Lists the `count` heaviest tokens and a few more, group by group, and says how many. `bits` are the weights'."""
    reach, rare, above, lowest, kept = around.shape[1], np.uint32(len(attention) - 1), 0, len(bins), 0
    for number in range(len(order)):
        own, use = weights[number * reach :], around[order[number]]
        for place in range(reach):
            own[place] = attention[min(np.uint32(use[place]), rare)] / distances[place]
    for token in range(len(bits)):
        bins[np.uint32(bits[token]) >> np.uint32(_BIN_SHIFT)] += 1
    while above < count:
        lowest -= 1
        above += bins[lowest]
    for number in range(len(order)):
        use, group, first = around[order[number]], groups[order[number]], np.uint64(number * reach)
        for place in range(reach):
            own, slot = bits[first + np.uint64(place)], np.uint64(kept)
            bits[slot], words[slot], owners[slot] = own, use[place], group
            kept += own >> _BIN_SHIFT >= lowest
    return kept


@kernel
def _rooted(weights: Floats, words: Integers, owners: Integers, least: float, by_word: Floats) -> int:
    """Lists in place each group's different words with the root of their summed weight, and says how many there are."""
    first = terms = 0
    while first < len(weights):
        end = first
        while end < len(weights) and owners[end] == owners[first]:
            if weights[end] > least:
                by_word[words[end]] += weights[end]
            end += 1
        for token in range(first, end):
            if weights[token] > least:
                word = words[token]
                weights[terms], words[terms], owners[terms] = np.sqrt(by_word[word]), word, owners[token]
                terms += by_word[word] > 0
                by_word[word] = 0
        first = end
    return terms
