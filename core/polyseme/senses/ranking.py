"""How polysemous each word of the vocabulary is."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polyseme.senses.sense import Sense


class Ranking(NamedTuple):
    """By word. A word of one sense scores 0."""

    scores: np.ndarray
    scores_without_names: np.ndarray
    sense_counts: np.ndarray

    @classmethod
    def of_whole_words(cls, size: int) -> "Ranking":
        return cls(np.zeros(size, np.float32), np.zeros(size, np.float32), np.ones(size, np.uint8))

    def enter(self, word: int, supports: np.ndarray, are_names: np.ndarray) -> None:
        self.scores[word], self.sense_counts[word] = polysemy(supports), len(supports)
        self.scores_without_names[word] = max(polysemy(supports[are_names]), polysemy(supports[~are_names]))

    def with_senses(self, words: Mapping[int, Sequence[Sense]]) -> "Ranking":
        """With these words' senses in place of the saved ones."""
        ranking = Ranking(*map(np.array, self)) if words else self
        for word, senses in words.items():
            supports = np.array([sense.support for sense in senses])
            ranking.enter(word, supports, np.array([sense.kind == "name" for sense in senses]))
        return ranking

    def ordered(self, *, names: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """The split words' ids, most polysemous first, and their scores."""
        scores = self.scores if names else self.scores_without_names
        words = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        return words, scores[words]


def polysemy(supports: np.ndarray) -> float:
    """A word is as polysemous as its second-best sense is supported."""
    return float(np.sort(supports)[-2]) if len(supports) > 1 else 0.0
