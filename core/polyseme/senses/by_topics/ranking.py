"""Groups the topic vectors of the whole vocabulary."""

from collections.abc import Callable

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.senses.by_topics.grouping import MIN_COUNT, are_names, group_words
from polyseme.senses.ranking import Ranking

_WORDS_AT_ONCE = 1000


def rank_words(
    space: UnifiedSpace, report: Callable[[float], None] = lambda fraction: None
) -> tuple[Ranking, np.ndarray]:
    """The ranking, and each pair's sense."""
    trained = space.spaces.trained
    ranking, senses = Ranking.of_whole_words(len(trained.vocabulary)), np.zeros(len(trained.pair_topics), np.uint8)
    tested = tested_words(space)
    for start in range(0, len(tested), _WORDS_AT_ONCE):
        words = tested[start : start + _WORDS_AT_ONCE]
        report(trained.pair_offsets[words[0]] / trained.pair_offsets[-1])
        for word, (labels, supports) in zip(words, group_words(space, words), strict=True):
            if len(supports) > 1:
                pairs = trained.pairs_of(word)
                senses[pairs] = labels
                ranking.enter(word, supports, are_names(trained, pairs, labels))
    return ranking, senses


def tested_words(space: UnifiedSpace) -> np.ndarray:
    """Those with enough topic vectors and occurrences for two senses."""
    trained = space.spaces.trained
    counts = np.bincount(trained.pair_words, trained.pair_counts, len(trained.vocabulary))
    return np.flatnonzero((np.diff(trained.pair_offsets) > 1) & (counts >= 2 * MIN_COUNT))
