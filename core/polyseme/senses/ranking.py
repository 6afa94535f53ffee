"""How polysemous each word of the vocabulary is."""

from typing import NamedTuple

import numpy as np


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

    def enter_pairs(self, word: int, strengths: np.ndarray, are_names: np.ndarray) -> None:
        """A word is as polysemous as its strongest pair of senses. `strengths` is (senses, senses)."""
        self.scores[word], self.sense_counts[word] = strengths.max(), len(strengths)
        self.scores_without_names[word] = strengths[~are_names][:, ~are_names].max(initial=0)

    def copied(self) -> "Ranking":
        return Ranking(*map(np.array, self))

    def ordered(self, *, names: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """The split words' ids, most polysemous first, and their scores."""
        scores = self.scores if names else self.scores_without_names
        words = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        return words, scores[words]


def polysemy(supports: np.ndarray) -> float:
    """A word is as polysemous as its second-best sense is supported."""
    return float(np.sort(supports)[-2]) if len(supports) > 1 else 0.0
