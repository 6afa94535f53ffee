"""Ranks the vocabulary by polysemy, and says how much of the ranking chance alone would give."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.senses.by_topics.grouping import MIN_COUNT, are_names, group_words

_WORDS_AT_ONCE = 1000
_SCORE_STEPS = np.linspace(0, 1, 101)


class Ranking(NamedTuple):
    """`scores` and `scores_without_names` are by word, and 0 for a word of one sense; `labels` is by pair."""

    scores: np.ndarray
    scores_without_names: np.ndarray
    sense_counts: np.ndarray
    labels: np.ndarray


def polysemy(supports: np.ndarray) -> float:
    """A word is as polysemous as its second-best sense is supported."""
    return float(np.sort(supports)[-2]) if len(supports) > 1 else 0.0


def rank_words(space: UnifiedSpace, report: Callable[[float], None] = lambda fraction: None) -> Ranking:
    trained = space.spaces.trained
    size = len(trained.vocabulary)
    scores, without_names = np.zeros(size, np.float32), np.zeros(size, np.float32)
    ranking = Ranking(scores, without_names, np.ones(size, np.uint8), np.zeros(len(trained.pair_topics), np.uint8))
    tested = tested_words(space)
    for start in range(0, len(tested), _WORDS_AT_ONCE):
        words = tested[start : start + _WORDS_AT_ONCE]
        report(trained.pair_offsets[words[0]] / trained.pair_offsets[-1])
        for word, (labels, supports) in zip(words, group_words(space, words), strict=True):
            if len(supports) > 1:
                pairs = trained.pairs_of(word)
                is_name = are_names(trained, pairs, labels)
                ranking.labels[pairs], ranking.sense_counts[word] = labels, len(supports)
                scores[word] = polysemy(supports)
                without_names[word] = max(polysemy(supports[is_name]), polysemy(supports[~is_name]))
    return ranking


def tested_words(space: UnifiedSpace) -> np.ndarray:
    """Those with enough topic vectors and occurrences for two senses."""
    trained = space.spaces.trained
    counts = np.bincount(trained.pair_words, trained.pair_counts, len(trained.vocabulary))
    return np.flatnonzero((np.diff(trained.pair_offsets) > 1) & (counts >= 2 * MIN_COUNT))


def words_passing(scores: np.ndarray) -> np.ndarray:
    """How many words are split with at least each of a series of scores from 0 to 1."""
    return (scores[scores > 0] >= _SCORE_STEPS[:, None]).sum(axis=1)


def false_discovery_rates(real: np.ndarray, control: np.ndarray, scale: float, scores: np.ndarray) -> np.ndarray:
    """Among the splits that score as well as each of `scores`, the share that the control would explain.

    `real` and `control` come from `words_passing`, and `scale` is the ratio of words tested in them. One is added to
    the control's count, since seeing no false split does not prove that there is none.
    """
    rates = np.minimum.accumulate(np.minimum((control * scale + 1) / np.maximum(real, 1), 1))
    return rates[np.maximum(np.searchsorted(_SCORE_STEPS, scores, side="right") - 1, 0)]
