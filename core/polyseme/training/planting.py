"""Chooses pairs of words to train as one, and judges whether their senses part them again."""

from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

# Bands of the rarer word's count.
BANDS = (50, 100, 200, 500, 2000, 10_000)
MIXTURES = {"even": 1, "90/10": 9}

_PAIRS_OF_A_KIND = 40
_PARTNERS_TRIED = 60
_COUNT_TOLERANCE = 1.2


class PlantedPair(NamedTuple):
    """`first` is the rarer word. A pair that is not marked `unrelated` was drawn with no regard to meaning."""

    first: str
    second: str
    first_count: int
    second_count: int
    mixture: str
    unrelated: bool

    @property
    def name(self) -> str:
        return f"{self.first}_{self.second}"


def choose_pairs(words: list[str], counts: np.ndarray, stretches: sparse.csc_array, seed: int) -> list[PlantedPair]:
    """`stretches` (stretches of text, words) says where each word occurs.

    Two words count as unrelated when they share a stretch at most half as often as chance would have it. No more than
    a third of any band's words are used, so that the corpus stays much as it was.
    """
    random = np.random.default_rng(seed)
    pairs: list[PlantedPair] = []
    free = np.array([not any(map(str.isdigit, word)) for word in words])
    taken = set(words)

    def places(word: int) -> np.ndarray:
        return stretches.indices[stretches.indptr[word] : stretches.indptr[word + 1]]

    def are_unrelated(first: int, second: int) -> bool:
        together = len(np.intersect1d(places(first), places(second), assume_unique=True))
        return together <= 0.5 * len(places(first)) * len(places(second)) / stretches.shape[0]

    for (mixture, ratio), unrelated, (least, most) in product(MIXTURES.items(), (True, False), pairwise(BANDS)):
        band = np.flatnonzero((counts >= least) & (counts < most))
        partners_in_all = ((counts >= ratio * least) & (counts < ratio * most)).sum()
        wanted = len(pairs) + min(_PAIRS_OF_A_KIND, partners_in_all // 20)
        for first in random.permutation(band):
            if len(pairs) >= wanted:
                break
            if not free[first]:
                continue
            relative = counts / (ratio * counts[first])
            partners = random.permutation(np.flatnonzero(free & (relative >= 1) & (relative <= _COUNT_TOLERANCE)))
            for second in partners[partners != first][:_PARTNERS_TRIED]:
                first_count, second_count = counts[[first, second]].tolist()
                pair = PlantedPair(words[first], words[second], first_count, second_count, mixture, unrelated)
                if pair.name not in taken and (not unrelated or are_unrelated(first, second)):
                    free[[first, second]] = False
                    taken.add(pair.name)
                    pairs.append(pair)
                    break
    return pairs


def is_split_again(pair: PlantedPair, first_senses: np.ndarray, second_senses: np.ndarray) -> bool:
    """Whether each word has four fifths of its occurrences in senses where it is the majority.

    The arrays hold the sense given to each of a sample of the word's occurrences.
    """
    size = max(first_senses.max(), second_senses.max()) + 1
    first, second = (np.bincount(senses, minlength=size) / len(senses) for senses in (first_senses, second_senses))
    lead = first * pair.first_count - second * pair.second_count
    return bool(min(first[lead > 0].sum(), second[lead < 0].sum()) >= 0.8 - 1e-9)


def summarise(pairs: list[PlantedPair], split: list[bool]) -> list[dict[str, Any]]:
    """A row for each kind of pair that was planted."""
    rows = []
    for mixture, unrelated, (least, most) in product(MIXTURES, (True, False), pairwise(BANDS)):
        results = [
            result
            for pair, result in zip(pairs, split, strict=True)
            if (pair.mixture, pair.unrelated) == (mixture, unrelated) and least <= pair.first_count < most
        ]
        if results:
            kind = {"mixture": mixture, "unrelated": unrelated, "from_count": least, "below_count": most}
            rows.append(kind | {"pairs": len(results), "split": sum(results)})
    return rows
