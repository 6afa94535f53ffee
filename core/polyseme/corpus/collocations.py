"""The short phrases in which a group of uses typically stands."""

import math
from typing import NamedTuple

import numpy as np

from polyseme.corpus.stream import Windows
from polyseme.maths.vectors import tally
from polyseme.text.tokenised import GAP, HYPHEN

MOST = 8
MIN_USES = 3
# Phrases are made of this many of the commonest words.
MOST_WORDS = 1 << 16

# How many words a phrase has before the use, and after it.
_SHAPES = ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
_FIRSTS, _LASTS = np.array([(2 - left, 1 + right) for left, right in _SHAPES]).T
_SHAPE_CODES = np.arange(len(_SHAPES)) << 32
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
    """The uses' most typical phrases, given their `adjoining` words, and the vocabulary's `counts` and `total`."""
    found = {((), ()): len(around)} | _counted_phrases(around)
    words = list({word for before, after in found for word in before + after})
    shares = dict(zip(words, (counts[words] / total).tolist(), strict=True))
    merits, completed = {}, set()
    for (before, after), count in found.items():
        edges = [(before[0], (before[1:], after))] if before else []
        edges += [(after[-1], (before, after[:-1]))] if after else []
        if edges and all(count / found[rest] >= _ATTRACTION * shares[word] for word, rest in edges):
            by_chance = math.prod(shares[word] for word in before + after)
            merits[before, after] = count * math.log(count / len(around) / by_chance)
            completed |= {rest for _, rest in edges if count >= _COMPLETING * found[rest]}

    phrases: list[Phrase] = []
    for before, after in sorted(merits.keys() - completed, key=lambda key: (-merits[key], key)):
        if len(phrases) == MOST:
            break
        if not any((one.before, one.after) in ((before[1:], after), (before, after[:-1])) for one in phrases):
            phrases.append(Phrase(before, after, found[before, after]))
    return phrases


def _counted_phrases(around: np.ndarray) -> dict[tuple[tuple[int, ...], tuple[int, ...]], int]:
    """The words before and after, of each phrase that enough of the uses have."""
    around = np.where(around < MOST_WORDS, around, -1).astype(np.int64)
    # One number says a phrase's shape, first word and last word. It is negative if either word is missing.
    codes = _SHAPE_CODES | around[:, _FIRSTS] << 16 | around[:, _LASTS]
    codes, uses = tally(codes[codes >= 0])
    enough, found = uses >= max(MIN_USES, _MIN_SHARE * len(around)), {}
    for code, count in zip(codes[enough].tolist(), uses[enough].tolist(), strict=True):
        (left, right), words = _SHAPES[code >> 32], divmod(code & 0xFFFF_FFFF, MOST_WORDS)
        found[words[:left], words[left : left + right]] = count
    return found
