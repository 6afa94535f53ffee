"""Rotates each topic space onto the global one, which makes the unified space."""

from dataclasses import dataclass

import numpy as np

from polyseme.alignment.anchoring import Anchoring, Anchors, choose_anchors
from polyseme.maths.alignment import procrustes
from polyseme.spaces.vectors import Spaces

# The counts at which the reliability of topic vectors is measured; between them it is interpolated.
_COUNTS = 5 * 2.0 ** np.arange(11)
_PAIRS_AT_A_COUNT = 600
_FEWEST_PAIRS = 20


@dataclass(frozen=True, eq=False)
class UnifiedSpace:
    """The spaces under one alignment: `rotations` (K, d, d), and the numbers of the pairs that served as anchors.

    `fit` is the typical cosine between a topic vector and its word's global vector, at each of a series of counts.
    """

    spaces: Spaces
    anchoring: Anchoring
    anchors: np.ndarray
    rotations: np.ndarray
    fit: np.ndarray

    def vectors(self, pairs: np.ndarray) -> np.ndarray:
        """Aligned topic vectors (pairs, d)."""
        return _rotate(self.spaces, self.rotations, pairs)

    def points_of(self, word: int) -> np.ndarray:
        """The word's aligned topic vectors or, if it has none, its global vector."""
        pairs = self.spaces.trained.pairs_of(word)
        return self.vectors(pairs) if len(pairs) else self.spaces.global_vectors(word)[None]

    def reliability(self, pairs: np.ndarray) -> np.ndarray:
        """The cosine with its word's meaning that a topic vector of that count usually reaches."""
        return np.interp(np.log(self.spaces.trained.pair_counts[pairs]), np.log(_COUNTS), self.fit).astype(np.float32)


def align(spaces: Spaces, anchoring: Anchoring, monosemous: np.ndarray | None = None) -> UnifiedSpace:
    """Chooses the anchors and aligns on them. A model with no topic spaces gets identity rotations."""
    return align_on(spaces, anchoring, choose_anchors(spaces, anchoring, monosemous))


def align_on(spaces: Spaces, anchoring: Anchoring, anchors: Anchors) -> UnifiedSpace:
    trained, rotations = spaces.trained, no_rotations(spaces)
    for topic, pairs in zip(trained.topics, anchors, strict=True):
        rotations[topic] = procrustes(spaces.topic_vectors(pairs), spaces.global_vectors(trained.pair_words[pairs]))
    all_pairs = np.sort(np.concatenate([np.zeros(0, np.int64), *anchors]))
    return UnifiedSpace(spaces, anchoring, all_pairs, rotations, _measure_fit(spaces, rotations))


def no_rotations(spaces: Spaces) -> np.ndarray:
    return np.tile(np.eye(spaces.dim, dtype=np.float32), (spaces.trained.settings.topics, 1, 1))


def _rotate(spaces: Spaces, rotations: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    vectors, topics = spaces.topic_vectors(pairs), spaces.trained.pair_topics[pairs]
    for topic in np.unique(topics):
        vectors[topics == topic] = vectors[topics == topic] @ rotations[topic]
    return vectors


def _measure_fit(spaces: Spaces, rotations: np.ndarray) -> np.ndarray:
    """Measures `UnifiedSpace.fit`. Most words mean one thing, so the median over words shows what noise alone does."""
    trained = spaces.trained
    steps = np.clip(np.round(np.log2(trained.pair_counts / _COUNTS[0])), 0, len(_COUNTS) - 1)
    # A topic that holds most of a word's use has trained its global vector too, and would seem free of noise.
    independent = trained.pair_shares < 0.5
    medians = {}
    for step in range(len(_COUNTS)):
        pairs = np.flatnonzero((steps == step) & independent)
        if len(pairs) >= _FEWEST_PAIRS:
            pairs = pairs[:: -(-len(pairs) // _PAIRS_AT_A_COUNT)]
            products = _rotate(spaces, rotations, pairs) * spaces.global_vectors(trained.pair_words[pairs])
            medians[step] = np.median(products.sum(axis=1))
    if not medians:
        return np.ones(len(_COUNTS), np.float32)
    return np.clip(np.interp(range(len(_COUNTS)), list(medians), list(medians.values())), 0.1, 1).astype(np.float32)


def anchor_words(space: UnifiedSpace) -> tuple[np.ndarray, np.ndarray]:
    """The ids of the words that anchor any topic, and how many topics each anchors: most topics, then commonest."""
    topics = np.bincount(space.spaces.trained.pair_words[space.anchors])
    words = np.argsort(-topics, kind="stable")[: np.count_nonzero(topics)]
    return words, topics[words]


def anchors_by_topic(space: UnifiedSpace) -> np.ndarray:
    """How many anchors each topic that has a space got."""
    trained = space.spaces.trained
    return np.bincount(trained.pair_topics[space.anchors], minlength=trained.settings.topics)[trained.topics]
