"""The short phrases in which a group of uses typically stands."""

import math
from typing import NamedTuple

import numpy as np

from polyseme.corpus.stream import Windows
from polyseme.text.tokenised import GAP, HYPHEN

MOST = 8
MIN_USES = 3
# Phrases are made of this many of the commonest words.
MOST_WORDS = 1 << 16

# How many words a phrase has before the use, and after it.
_SHAPES = ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
_MIN_SHARE = 0.005
# A word at a phrase's edge must be this many times as likely there as elsewhere, so "the bank" is no collocation.
_ATTRACTION = 12
# A longer phrase takes the place of a shorter one inside it if it has this share of its uses.
_COMPLETING = 0.5


class Phrase(NamedTuple):
    """The vocabulary's words `before` and `after` a use, and how many of the uses have them."""

    before: tuple[int, ...]
    after: tuple[int, ...]
    uses: int


def log_dice(phrase: Phrase, uses: int, counts: np.ndarray, scale: float = 1.0) -> float:
    """Rychlý's logDice, between a group of `uses` and the rarest word that the phrase adds. Each stands for `scale`."""
    rarest = int(counts[[*phrase.before, *phrase.after]].min())
    return round(14 + float(np.log2(min(2 * scale * phrase.uses / (scale * uses + rarest), 1))), 2)


def adjoining(windows: Windows) -> np.ndarray:
    """(uses, 4): the two words on each side, with -1 where punctuation comes between."""
    middle = windows.words.shape[1] // 2
    words, gaps = windows.words[:, middle - 2 : middle + 2], windows.marks[:, middle - 2 : middle + 2] & GAP
    joined = np.column_stack([gaps[:, 1], windows.own_marks & GAP, gaps[:, 2:]]) <= HYPHEN
    joined[:, [0, 3]] &= joined[:, [1, 2]]
    return np.where(joined, words, -1)


def find_collocations(around: np.ndarray, counts: np.ndarray, total: int) -> list[Phrase]:
    """Those that say most about the uses, from their `adjoining` words, the vocabulary's `counts` and their `total`."""
    around = np.where(around < MOST_WORDS, around, -1)
    least = max(MIN_USES, _MIN_SHARE * len(around))
    found: dict[tuple[tuple[int, ...], tuple[int, ...]], int] = {((), ()): len(around)}
    for left, right in _SHAPES:
        words = around[:, 2 - left : 2 + right].astype(np.int64)
        words = words[(words >= 0).all(axis=1)]
        _, rows, uses = np.unique(words[:, 0] << 32 | words[:, -1], return_index=True, return_counts=True)
        for row, count in zip(words[rows[uses >= least]].tolist(), uses[uses >= least].tolist(), strict=True):
            found[tuple(row[:left]), tuple(row[left:])] = count

    shares = {word: int(counts[word]) / total for word in {word for key in found for side in key for word in side}}
    merits, completed = {}, set()
    for (before, after), count in found.items():
        edges = [(before[0], (before[1:], after))] if before else []
        edges += [(after[-1], (before, after[:-1]))] if after else []
        if edges and all(count / found[rest] >= _ATTRACTION * shares[word] for word, rest in edges):
            merits[before, after] = count * math.log(
                count / len(around) / math.prod(map(shares.__getitem__, before + after))
            )
            completed |= {rest for _, rest in edges if count >= _COMPLETING * found[rest]}

    phrases: list[Phrase] = []
    for before, after in sorted(merits.keys() - completed, key=lambda key: (-merits[key], key)):
        extends = any((one.before, one.after) in ((before[1:], after), (before, after[:-1])) for one in phrases)
        if len(phrases) < MOST and not extends:
            phrases.append(Phrase(before, after, found[before, after]))
    return phrases
