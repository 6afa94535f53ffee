"""The candidates for anchors, and those that an alignment took."""

from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.maths.deferred import stats
from polyseme.spaces.vectors import Spaces


class Candidates(NamedTuple):
    """The words among which the paper chooses, best first, with their `distances` and their `counts` in the corpus."""

    words: np.ndarray
    distances: np.ndarray
    counts: np.ndarray

    def cut(self, anchors: int) -> float:
        """The distance of the last word to be taken."""
        return float(self.distances[:anchors][-1])

    @property
    def frequency_correlation(self) -> float:
        """Spearman's correlation between distance and count, or 0 if all the counts are the same."""
        return float(stats.spearmanr(self.distances, self.counts).statistic) if np.ptp(self.counts) else 0.0


def rank_candidates(spaces: Spaces, distances: np.ndarray) -> Candidates:
    """Sorts the shared words that are not held out by their `distances` under a criterion."""
    trained = spaces.trained
    order = np.argsort(distances, kind="stable")
    order = order[~np.isin(trained.shared_words[order], trained.held_out)]
    words = trained.shared_words[order]
    return Candidates(words, distances[order], trained.vocabulary.counts[words])


def anchor_words(space: UnifiedSpace) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the words that anchor any topic, and how many topics each anchors: most topics, then commonest."""
    topics = np.bincount(space.spaces.trained.pair_words[space.anchors])
    words = np.argsort(-topics, kind="stable")[: np.count_nonzero(topics)]
    return words, topics[words]


def anchors_by_topic(space: UnifiedSpace) -> np.ndarray:
    """How many anchors each topic that has a space got."""
    trained = space.spaces.trained
    return np.bincount(trained.pair_topics[space.anchors], minlength=trained.settings.topics)[trained.topics]
