"""Samples of a word's uses. All words prefer the same sentences, so a sentence that is read once serves many."""

import numpy as np

from polyseme.corpus.stream import Stream, Uses
from polyseme.text.tokenised import REPEAT

# Its multiples fall evenly between whole numbers, so the sentences that come first are spread over the whole text.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def sampled_rows(text: Stream, uses: Uses, most: int, *, copies: bool = True, share: float = 1.0) -> np.ndarray:
    """At most `most` rows of the uses, in rising order. A smaller sample lies within a larger one.

    Without `copies`, repeated sentences are left out. With a `share`, only that part of all sentences is drawn from.
    """
    rows = np.arange(uses.size) if copies else np.flatnonzero(text.marks(uses.places) & REPEAT == 0)
    if len(rows) <= most and share >= 1:
        return rows
    turns = (text.sentences_of(uses.places[rows].astype(np.int64)) + 1) * _GOLDEN_RATIO % 1
    first = np.argsort(turns, kind="stable")[:most]
    return np.sort(rows[first[turns[first] < share]])
