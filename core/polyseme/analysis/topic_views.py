"""One word seen from each of its topics: the paper's Table 4, and its mixture's components."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.maths.mixture import fit_mixture
from polyseme.senses.sense import Sense
from polyseme.spaces.vectors import Spaces

NEIGHBOURS = 6


class TopicViews(NamedTuple):
    """A row for each topic vector, sense by sense and then most used first. `cosines` is between the rows."""

    topics: np.ndarray
    senses: np.ndarray
    shares: np.ndarray
    neighbours: list[list[str]]
    cosines: np.ndarray


class Component(NamedTuple):
    """`weight` is its share of the topic vectors, and `topics` are those that it is responsible for."""

    weight: float
    topics: list[int]
    neighbours: list[str]


def view_by_topic(model: Contents, word: str, *, monosemous: bool = False) -> TopicViews:
    """With `monosemous`, neighbours are only words to which the saved ranking gives one sense."""
    trained, number = model.trained, model.vocabulary.id(word)
    rows = [(topic, sense) for sense, found in enumerate(model.inventory(word).senses) for topic in found.topic_ids]
    topics, senses = np.array(rows, int).reshape(-1, 2).T
    pairs = trained.pairs_of(number)
    pairs = pairs[np.searchsorted(trained.pair_topics[pairs], topics)]
    vectors, shares = model.space.vectors(pairs), trained.pair_shares[pairs].astype(np.float64)
    allowed = model.ranking.sense_counts == 1 if monosemous else None
    neighbours = spell_neighbours(model, vectors, np.full(len(pairs), number), allowed)
    return TopicViews(topics, senses, shares / (shares.sum() or 1), neighbours, np.clip(vectors @ vectors.T, -1, 1))


def describe_mixture(model: Contents, word: str, components: int | None = None) -> list[Component]:
    """Heaviest first, for a word that has topic vectors."""
    trained, number = model.trained, model.vocabulary.id(word)
    mixture = fit_mixture(model.space.points_of(number), components or len(model.inventory(word).senses))
    pairs = trained.pairs_of(number)
    order = np.argsort(-trained.pair_shares[pairs], kind="stable")
    topics, owners = trained.pair_topics[pairs][order], mixture.responsibilities.argmax(axis=1)[order]
    neighbours = spell_neighbours(model, mixture.means, np.full(len(mixture.means), number))
    return [
        Component(float(weight), topics[owners == component].tolist(), neighbours[component])
        for component, weight in enumerate(mixture.weights)
    ]


def spell_neighbours(
    model: Contents, vectors: np.ndarray, words: np.ndarray, allowed: np.ndarray | None = None
) -> list[list[str]]:
    """The words of the global space that are nearest to each vector, leaving out its own word."""
    nearest = model.space.spaces.neighbours(vectors, NEIGHBOURS + 1, allowed)
    spell = model.vocabulary.spell
    return [spell(row[row != word][:NEIGHBOURS]) for row, word in zip(nearest, words, strict=True)]


def nearest_senses(spaces: Spaces, words: np.ndarray, senses: Sequence[Sense]) -> np.ndarray:
    """For each of the words, the number of the sense that its global vector is nearest to."""
    return (spaces.global_vectors(words) @ np.array([sense.vector for sense in senses]).T).argmax(axis=1)
