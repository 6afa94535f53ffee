"""Words whose meaning changes between two topics, or between a topic and the whole corpus.

A rare topic vector is far from everything. So a word ranks high only if its two vectors are further apart than noise
would put them at their counts, and each has close neighbours, and those neighbours differ.
"""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.topic_views import spell_neighbours
from polyseme.contents import Contents
from polyseme.maths.vectors import unit
from polyseme.spaces.vectors import Spaces

# Only this many of the best-attested words are compared, so that a large model is not read whole.
CANDIDATES = 8000
_SHORTLIST = 300
_PROFILE_WORDS = 10
# A word that is used this often in the topic counts half.
_HALF_TRUSTED = 50


class Contrast(NamedTuple):
    word: str
    cosine: float
    first_neighbours: list[str]
    second_neighbours: list[str]


def between_topics(model: Contents, first: int, second: int, count: int) -> list[Contrast]:
    """Among the words that both topics have, those that differ most, first."""
    trained, space = model.trained, model.space
    left, right = trained.pairs_in(first), trained.pairs_in(second)
    words, in_left, in_right = np.intersect1d(trained.pair_words[left], trained.pair_words[right], return_indices=True)
    uses = np.minimum(trained.pair_counts[left[in_left]], trained.pair_counts[right[in_right]])
    kept = _best_attested(uses)
    left, right = left[in_left[kept]], right[in_right[kept]]
    expected = space.reliability(left) * space.reliability(right)
    return _furthest(model, words[kept], uses[kept], (space.vectors(left), space.vectors(right)), expected, count)


def shifted_in_topic(model: Contents, topic: int, count: int) -> list[Contrast]:
    """The words whose vector in the topic (first) is furthest from their global vector (second)."""
    trained, space = model.trained, model.space
    pairs = trained.pairs_in(topic)
    pairs = pairs[_best_attested(trained.pair_counts[pairs])]
    words = trained.pair_words[pairs]
    sides = space.vectors(pairs), space.spaces.global_vectors(words)
    return _furthest(model, words, trained.pair_counts[pairs], sides, space.reliability(pairs), count)


def _best_attested(counts: np.ndarray) -> np.ndarray:
    return np.argsort(-counts, kind="stable")[:CANDIDATES]


def _furthest(
    model: Contents,
    words: np.ndarray,
    uses: np.ndarray,
    sides: tuple[np.ndarray, ...],
    expected: np.ndarray,
    count: int,
) -> list[Contrast]:
    cosines = np.einsum("wd,wd->w", *sides)
    shortfalls = expected - cosines
    best = np.argsort(-shortfalls, kind="stable")[: min(_SHORTLIST, np.count_nonzero(shortfalls > 0))]
    (one, clear), (other, clear_too) = (_profiles(model.space.spaces, side[best], words[best]) for side in sides)
    scores = shortfalls[best] * (1 - np.einsum("wd,wd->w", one, other)) * np.minimum(clear, clear_too) ** 2
    scores /= 1 + (_HALF_TRUSTED / uses[best]) ** 2
    best = best[np.argsort(-scores, kind="stable")[:count]]
    neighbours = [spell_neighbours(model, vectors[best], words[best]) for vectors in sides]
    return list(map(Contrast, model.vocabulary.spell(words[best]), cosines[best].tolist(), *neighbours))


def _profiles(spaces: Spaces, vectors: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The direction (n, d) of each vector's nearest other words, and its mean cosine with them."""
    nearest = spaces.neighbours(vectors, _PROFILE_WORDS + 1)
    others = nearest != words[:, None]
    means = np.einsum("wn,wnd->wd", others / others.sum(axis=1, keepdims=True), spaces.candidates[nearest])
    return unit(means), np.einsum("wd,wd->w", means, vectors)
