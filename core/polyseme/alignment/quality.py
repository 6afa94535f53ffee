"""How good an alignment is, judged on the held-out words, which are never anchors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from polyseme.alignment.anchoring import Anchors
from polyseme.errors import PolysemeError
from polyseme.maths.alignment import procrustes
from polyseme.maths.deferred import special
from polyseme.spaces.vectors import Spaces

# A held-out word competes with the others, and with the commonest words of the corpus up to this many in all.
RIVALS = 1000
NO_SPACES = "This model has no topic spaces, and so no anchors: its corpus was too small for any."

_FEWEST_WORDS = 10
_ROUND_COUNTS = (50, 100, 200, 500, 1000, 2000, 5000)


@dataclass(frozen=True, eq=False)
class Quality:
    """Results with a row for each of `trained.topics`, and a column for each held-out word.

    `hits` says whether the word's own global vector is the nearest to its topic vector; `cosines` is between the two.
    """

    hits: np.ndarray
    cosines: np.ndarray

    @property
    def accuracy(self) -> float:
        return float(self.hits.mean())

    @property
    def topic_accuracies(self) -> np.ndarray:
        return self.hits.mean(axis=1)

    @property
    def cosine(self) -> float:
        return float(self.cosines.mean(dtype=np.float64))

    def by_word(self, topic: int | None = None) -> np.ndarray:
        """Each held-out word's share of the topics in which it is found, or its hit in the row `topic` alone."""
        return self.hits.mean(axis=0) if topic is None else self.hits[topic].astype(float)


def mean_with_interval(by_word: np.ndarray) -> tuple[float, float, float]:
    """The mean and Student's 95% interval, which is NaN for too few words. One word's hits are not independent."""
    mean, words = float(by_word.mean()), len(by_word)
    if words < _FEWEST_WORDS:
        return mean, np.nan, np.nan
    reach = special.stdtrit(words - 1, 0.975) * by_word.std(ddof=1) / np.sqrt(words)
    return mean, float(mean - reach), float(mean + reach)


class HeldOutTest:
    """Scores alignments of these spaces. Keep one to score many: it holds the held-out words' vectors."""

    def __init__(self, spaces: Spaces) -> None:
        trained = spaces.trained
        if not len(trained.topics):
            raise PolysemeError(NO_SPACES)
        if not len(trained.held_out):
            raise PolysemeError("Too few words occur in every topic of this model to hold some out and test on them.")
        self.spaces = spaces
        common = np.setdiff1d(np.arange(min(RIVALS, len(trained.vocabulary))), trained.held_out)
        self.rivals = spaces.global_vectors(np.concatenate([trained.held_out, common])[:RIVALS])
        self._vectors = [spaces.topic_vectors(pairs) for pairs in trained.shared_pairs(trained.held_out)]

    def score(self, rotations: np.ndarray) -> Quality:
        """Scores the `rotations` (K, d, d) of a `UnifiedSpace`."""
        return self._score(rotations[self.spaces.trained.topics])

    def along(self, anchors: Anchors, counts: Sequence[int]) -> list[Quality]:
        """For each count, the quality of the alignment on each topic's first `count` anchors."""
        by_topic = []
        for pairs in anchors:
            source = self.spaces.topic_vectors(pairs)
            target = self.spaces.global_vectors(self.spaces.trained.pair_words[pairs])
            by_topic.append([procrustes(source[:count], target[:count]) for count in counts])
        return [self._score(rotations) for rotations in zip(*by_topic, strict=True)]

    def _score(self, rotations: Sequence[np.ndarray] | np.ndarray) -> Quality:
        hits, cosines = [], []
        for vectors, rotation in zip(self._vectors, rotations, strict=True):
            similarities = vectors @ rotation @ self.rivals.T
            cosines.append(similarities.diagonal().astype(np.float16))
            hits.append(similarities.argmax(axis=1) == np.arange(len(vectors)))
        return Quality(np.array(hits), np.array(cosines))


def curve_counts(spaces: Spaces) -> list[int]:
    """Numbers of anchors to try: the fewest that fix a rotation, some round numbers, and the most that can help."""
    trained = spaces.trained
    most = min(int(np.bincount(trained.pair_topics).max()) - len(trained.held_out), max(3000, 16 * spaces.dim))
    between = [count for count in _ROUND_COUNTS if 1.3 * spaces.dim < count < most / 1.6]
    return sorted({spaces.dim, *between, max(most, spaces.dim)})
