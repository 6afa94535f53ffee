"""Which words a build drafts ahead, for Discover, Compare and the map, and how much of the text it reads for that."""

import numpy as np

from polyseme.encoders.base import Encoder
from polyseme.senses.finding.finder import MIN_USES
from polyseme.spaces.trained import Trained
from polyseme.text.vocabulary import Vocabulary

# A slow encoder reads about this many words of text. A model without text can read no more later, so it reads more now.
WORDS_READ_WITH_TEXT, WORDS_READ_WITHOUT_TEXT = 5_000_000, 14_000_000
# With text, a word is drafted ahead if it is one of so many commonest, and has this many uses in what is read.
MOST_WORDS, LEAST_USES = 10_000, 50
# Twice as many, if not all its uses are read: opening the word would then have drafted it better.
_FOR_A_PART = 2


def surveyed_share(encoder: Encoder, trained: Trained, *, with_text: bool) -> float:
    """The share of the sentences that are drawn from."""
    budget = WORDS_READ_WITH_TEXT if with_text else WORDS_READ_WITHOUT_TEXT
    return min(budget / trained.corpus["words"], 1) if encoder.slow else 1


def surveyed_words(vocabulary: Vocabulary, share: float, *, with_text: bool) -> np.ndarray:
    """Their ids, which are the first ones."""
    if not with_text:
        return np.flatnonzero(vocabulary.counts * share >= MIN_USES)
    return np.flatnonzero(vocabulary.counts * share >= LEAST_USES * (_FOR_A_PART if share < 1 else 1))[:MOST_WORDS]
