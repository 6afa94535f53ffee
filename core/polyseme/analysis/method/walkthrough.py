"""One word taken through the steps of the first paper's method."""

from typing import NamedTuple

import numpy as np

from polyseme.alignment.aligning import anchor_words, anchors_by_topic, no_rotations
from polyseme.alignment.quality import HeldOutTest
from polyseme.analysis.anchors.differences import project_side_by_side
from polyseme.analysis.anchors.projection import Projection
from polyseme.analysis.topics.topic_views import TopicViews
from polyseme.contents import Contents
from polyseme.spaces.vectors import NEIGHBOUR_CANDIDATES


class Neighbour(NamedTuple):
    """A neighbour in the global space. `sense` is the place of the word's sense that it is nearest to."""

    word: str
    cosine: float
    sense: int


class AlignmentSummary(NamedTuple):
    """An alignment in brief. The held-out `accuracies` are before and after it, or None with no held-out words."""

    most_anchors: int
    examples: list[str]
    accuracies: tuple[float, float] | None


def split_word_count(model: Contents) -> int:
    return int(np.count_nonzero(model.ranking.sense_counts > 1))


def neighbours_in_global_space(model: Contents, word: str, count: int) -> list[Neighbour]:
    spaces, number = model.space.spaces, model.vocabulary.id(word)
    cosines = spaces.candidates @ spaces.global_vectors(number)
    words = _nearest_others(np.arange(len(cosines)), cosines, number, count)
    senses = (spaces.global_vectors(words) @ model.inventory(word).vectors.T).argmax(axis=1)
    return list(map(Neighbour, model.vocabulary.spell(words), cosines[words].tolist(), senses.tolist()))


def some_topic_spaces(
    model: Contents, word: str, views: TopicViews, count: int, neighbours: int
) -> list[tuple[int, int, list[str]]]:
    """A topic, its sense and the word's unaligned neighbours: for each sense's leading topic, then its second…"""
    spaces, trained, number = model.space.spaces, model.trained, model.vocabulary.id(word)
    turns = np.arange(len(views.senses)) - np.searchsorted(views.senses, views.senses)
    own, found = trained.pairs_of(number), []
    for row in np.argsort(turns, kind="stable")[:count]:
        topic = int(views.topics[row])
        pairs = trained.pairs_in(topic)[:NEIGHBOUR_CANDIDATES]
        (vector,) = spaces.topic_vectors(own[trained.pair_topics[own] == topic])
        words = _nearest_others(trained.pair_words[pairs], spaces.topic_vectors(pairs) @ vector, number, neighbours)
        found.append((topic, int(views.senses[row]), model.vocabulary.spell(words)))
    return found


def _nearest_others(words: np.ndarray, cosines: np.ndarray, word: int, count: int) -> np.ndarray:
    nearest = words[np.argsort(-cosines)[: count + 1]]
    return nearest[nearest != word][:count]


def summarise_alignment(model: Contents) -> AlignmentSummary:
    space, accuracies = model.space, None
    counts = anchors_by_topic(space)
    # An even sample, since the first are all function words.
    examples = anchor_words(space)[0][np.linspace(0, counts.min() - 1, 6, dtype=int)[1:-1]]
    if len(model.trained.held_out):
        test = HeldOutTest(space.spaces)
        accuracies = test.score(no_rotations(space.spaces)).accuracy, test.score(space.rotations).accuracy
    return AlignmentSummary(int(counts.max()), model.vocabulary.spell(examples), accuracies)


def facing_alike(model: Contents, words: list[int]) -> tuple[Projection, Projection]:
    """The words before and after alignment, in planes that are turned for a film from one to the other."""
    before, (after,) = project_side_by_side([model.space], words)
    return before, after
