"""How good an alignment is, judged on the held-out words, which are never anchors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.alignment.anchor_lists import anchors_by_topic
from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.anchors import Anchors, choose_anchors
from polyseme.errors import PolysemeError
from polyseme.maths.procrustes import procrustes
from polyseme.spaces.vectors import Spaces

# A held-out word competes with the others, and with the commonest words of the corpus up to this many in all.
RIVALS = 1000

_ROUND_COUNTS = (50, 100, 200, 500, 1000, 2000, 5000)


@dataclass(frozen=True, eq=False)
class Quality:
    """For each topic that has a space (a row, in the order of `trained.topics`) and each held-out word (a column).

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

    def clearly_beats(self, other: "Quality") -> bool:
        """By over two standard errors. Words are the units, since one word's hits in several topics go together."""
        gains = self.hits.mean(axis=0) - other.hits.mean(axis=0)
        return len(gains) > 1 and bool(gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)))


class Curve(NamedTuple):
    """`accuracies` (counts, topics that have a space) at each of `counts`, the anchors in the best-supplied topic."""

    counts: np.ndarray
    accuracies: np.ndarray

    def of(self, topic: int | None = None) -> np.ndarray:
        """At each count, in the topic of that row, or over all of them."""
        return self.accuracies.mean(axis=1) if topic is None else self.accuracies[:, topic]

    def through(self, space: UnifiedSpace, quality: Quality) -> "Curve":
        """With the point of one more alignment."""
        counts, places = np.unique([anchors_by_topic(space).max(), *self.counts], return_index=True)
        return Curve(counts, np.vstack([quality.topic_accuracies, self.accuracies])[places])


class HeldOutTest:
    """Scores alignments of these spaces. Keep one to score many: it holds the held-out words' vectors."""

    def __init__(self, spaces: Spaces) -> None:
        trained = spaces.trained
        if not len(trained.held_out):
            raise PolysemeError("Too few words occur in every topic of this model to hold some out and test on them.")
        self.spaces = spaces
        common = np.setdiff1d(np.arange(min(RIVALS, len(trained.vocabulary))), trained.held_out)
        self._rivals = spaces.global_vectors(np.concatenate([trained.held_out, common])[:RIVALS])
        self._vectors = [spaces.topic_vectors(pairs) for pairs in trained.shared_pairs(trained.held_out)]

    @property
    def rivals(self) -> int:
        return len(self._rivals)

    def score(self, rotations: np.ndarray) -> Quality:
        """`rotations` is (K, d, d), as in a `UnifiedSpace`."""
        return self._score(rotations[self.spaces.trained.topics])

    def curve(self, anchoring: Anchoring, counts: Sequence[int], monosemous: np.ndarray | None = None) -> Curve:
        """The strategy's quality at rising `counts`. The curve ends where the strategy runs out of anchors."""
        # Every other strategy's fewer anchors are the first of its more.
        nested = anchoring.strategy != "variance"
        ranked = choose_anchors(self.spaces, replace(anchoring, count=counts[-1]), monosemous)
        reached = np.unique(np.minimum(counts, max(map(len, ranked))))
        if nested:
            by_topic = [self._rotations_along(pairs, reached) for pairs in ranked]
            series = list(zip(*by_topic, strict=True))
        else:
            fewer = [choose_anchors(self.spaces, replace(anchoring, count=int(count))) for count in reached[:-1]]
            series = [self._rotations_on(anchors) for anchors in (*fewer, ranked)]
        return Curve(reached, np.array([self._score(rotations).topic_accuracies for rotations in series]))

    def _rotations_on(self, anchors: Anchors) -> tuple[np.ndarray, ...]:
        return tuple(self._rotations_along(pairs, np.array([len(pairs)]))[0] for pairs in anchors)

    def _rotations_along(self, pairs: np.ndarray, counts: np.ndarray) -> list[np.ndarray]:
        source = self.spaces.topic_vectors(pairs)
        target = self.spaces.global_vectors(self.spaces.trained.pair_words[pairs])
        return [procrustes(source[:count], target[:count]) for count in counts]

    def _score(self, rotations: Sequence[np.ndarray] | np.ndarray) -> Quality:
        hits, cosines = [], []
        for vectors, rotation in zip(self._vectors, rotations, strict=True):
            similarities = vectors @ rotation @ self._rivals.T
            cosines.append(similarities.diagonal().astype(np.float16))
            hits.append(similarities.argmax(axis=1) == np.arange(len(vectors)))
        return Quality(np.array(hits), np.array(cosines))


def measure_quality(spaces: Spaces, rotations: np.ndarray) -> Quality:
    return HeldOutTest(spaces).score(rotations)


def band(curves: Sequence[Curve], topic: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The worst and the best of several draws at each count."""
    accuracies = np.array([curve.of(topic) for curve in curves])
    return accuracies.min(axis=0), accuracies.max(axis=0)


def curve_counts(spaces: Spaces) -> list[int]:
    """From the fewest anchors that fix a rotation, through round numbers, to the most that are worth trying."""
    trained = spaces.trained
    most = min(int(np.bincount(trained.pair_topics).max()) - len(trained.held_out), max(3000, 16 * spaces.dim))
    between = [count for count in _ROUND_COUNTS if 1.3 * spaces.dim < count < most / 1.6]
    return sorted({spaces.dim, *between, max(most, spaces.dim)})
