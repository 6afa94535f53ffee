"""Ranks the whole vocabulary by topics, and says how much of that ranking topics dealt at random would give."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.maths.threads import in_threads
from polyseme.senses.by_topics.grouping import MIN_COUNT, are_names, group_words
from polyseme.senses.ranking import Ranking
from polyseme.storage.folder import Part

_WORDS_AT_ONCE = 1000

_SCORE_STEPS = np.linspace(0, 1, 101)


def rank_words(space: UnifiedSpace, report: Callable[[float], None], threads: int) -> tuple[Ranking, np.ndarray]:
    """The ranking, and each pair's sense."""
    trained = space.spaces.trained
    ranking, senses = Ranking.of_whole_words(len(trained.vocabulary)), np.zeros(len(trained.pair_topics), np.uint8)
    tested = tested_words(space)
    batches = [tested[start : start + _WORDS_AT_ONCE] for start in range(0, len(tested), _WORDS_AT_ONCE)]
    for words, groupings in zip(batches, in_threads(partial(group_words, space), batches, threads), strict=True):
        report(trained.pair_offsets[words[0]] / trained.pair_offsets[-1])
        for word, (labels, supports) in zip(words, groupings, strict=True):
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


class Control(NamedTuple):
    """`real` and `control` come from `words_passing`, and `scale` is the ratio of the words tested in them."""

    real: np.ndarray
    control: np.ndarray
    scale: float

    @classmethod
    def from_part(cls, part: Part) -> "Control":
        return cls(part.arrays["real"], part.arrays["control"], part.info["scale"])

    def to_part(self) -> Part:
        return Part({"scale": self.scale}, {"real": self.real, "control": self.control})

    def false_discovery_rates(self, scores: np.ndarray) -> np.ndarray:
        """Among the splits that score as well as each of `scores`, the share that the control would explain.

        One is added to the control's count, since seeing no false split does not prove that there is none.
        """
        rates = np.minimum.accumulate(np.minimum((self.control * self.scale + 1) / np.maximum(self.real, 1), 1))
        return rates[np.maximum(np.searchsorted(_SCORE_STEPS, scores, side="right") - 1, 0)]


def words_passing(scores: np.ndarray) -> np.ndarray:
    """How many words are split with at least each of a series of scores from 0 to 1."""
    return (scores[scores > 0] >= _SCORE_STEPS[:, None]).sum(axis=1)
