"""Whether a use has a capital letter, which often marks a name."""

import numpy as np

from polyseme.corpus.stream import Stream, Uses
from polyseme.text.tokenised import CAPITAL, GAP, SENTENCE


def capitals_of_tokens(marks: np.ndarray) -> np.ndarray:
    """1 for a token with a capital, and 0 for one without. NaN where that says nothing, as at a sentence's start."""
    return np.where(marks & GAP < SENTENCE, marks & CAPITAL > 0, np.nan)


def capitals_of(text: Stream, uses: Uses) -> np.ndarray:
    """As `capitals_of_tokens`, for uses. It is also NaN amid text with no capital, which may have been lower-cased."""
    windows = text.windows(uses)
    cased = ((windows.marks & CAPITAL > 0) & (windows.words >= 0)).any(axis=1) | (windows.own_marks & CAPITAL > 0)
    return np.where(cased, capitals_of_tokens(windows.own_marks), np.nan)


def capitalised_share(capitals: np.ndarray) -> float:
    """The share of the uses that have a capital, among those for which that is known."""
    return float(np.count_nonzero(capitals == 1) / (np.count_nonzero(capitals >= 0) or 1))
