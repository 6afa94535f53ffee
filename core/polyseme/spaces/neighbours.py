"""A word's neighbours inside one space, which need no alignment."""

from typing import NamedTuple

import numpy as np

from polyseme.spaces.vectors import NEIGHBOUR_CANDIDATES, Spaces


class Neighbours(NamedTuple):
    """Word ids, nearest first, and their cosines."""

    words: np.ndarray
    cosines: np.ndarray


def global_neighbours(spaces: Spaces, word: int, count: int) -> Neighbours:
    return _nearest(np.arange(len(spaces.candidates)), spaces.candidates @ spaces.global_vectors(word), word, count)


def topic_neighbours(spaces: Spaces, word: int, topic: int, count: int) -> Neighbours:
    """The word's nearest neighbours in a topic's space, which must have it."""
    trained = spaces.trained
    own, pairs = trained.pairs_of(word), trained.pairs_in(topic)[:NEIGHBOUR_CANDIDATES]
    (vector,) = spaces.topic_vectors(own[trained.pair_topics[own] == topic])
    return _nearest(trained.pair_words[pairs], spaces.topic_vectors(pairs) @ vector, word, count)


def _nearest(words: np.ndarray, cosines: np.ndarray, word: int, count: int) -> Neighbours:
    order = np.argsort(-cosines)[: count + 1]
    order = order[words[order] != word][:count]
    return Neighbours(words[order], cosines[order])
