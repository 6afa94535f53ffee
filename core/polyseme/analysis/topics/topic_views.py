"""One word seen from each of its topics: its use and senses there, its neighbours, and its mixture."""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.anchors.projection import project_words
from polyseme.analysis.overview import topic_vector_count
from polyseme.contents import Contents
from polyseme.maths.deferred import pd
from polyseme.maths.mixture import fit_mixture
from polyseme.senses.inventory import main_senses
from polyseme.senses.sense import Senses

NEIGHBOURS = 6

_TOPICS_LISTED = 3


class TopicViews(NamedTuple):
    """A row for each topic vector, by its main sense and then most used first. `cosines` is between the rows.

    `mix` (rows, senses) says how the word's use in that topic is divided.
    """

    topics: np.ndarray
    senses: np.ndarray
    shares: np.ndarray
    neighbours: list[list[str]]
    cosines: np.ndarray
    mix: np.ndarray


class WordTopics(NamedTuple):
    """A row for each topic that has a vector of the word or, if none has, that uses it. The most used come first.

    `mix` (topics, senses) divides the word's use, and `main_senses` has each topic's largest. `places` (topics, 2) are
    its topic vectors in their principal plane, or NaN where it has none.
    """

    senses: Senses
    names: list[str]
    mix: np.ndarray
    main_senses: np.ndarray
    places: np.ndarray

    def main_rows(self, count: int) -> np.ndarray:
        """The most used topics, with each sense's own among them, sense by sense."""
        rows = np.arange(len(self.names))
        rows = np.sort(rows[np.argsort(~np.isin(rows, self.mix.argmax(axis=0)), kind="stable")][:count])
        return rows[np.argsort(self.main_senses[rows], kind="stable")]


def word_topics(model: Contents, word: str) -> WordTopics:
    inventory = model.inventory(word)
    mix = use_by_topic(model, word)
    shares, places = mix.sum(axis=1), np.full((len(model.topic_names), 2), np.nan)
    if topic_vector_count(model, word):
        projection = project_words(model.space, [model.vocabulary.id(word)])
        places[projection.topics] = projection.places
    topics = np.flatnonzero((shares > 0) | ~np.isnan(places[:, 0]))
    topics = topics[np.argsort(-shares[topics], kind="stable")]
    names = [model.topic_names[topic] for topic in topics]
    return WordTopics(inventory.senses, names, mix[topics], main_senses(inventory)[topics], places[topics])


def use_by_topic(model: Contents, word: str) -> np.ndarray:
    """(topics, senses): how the word's use is divided, adding up to 1. Pages and reports all take it from here.

    The topics that have a vector of the word counted all its uses, so those counts are preferred to the senses' own
    estimates, which only divide each topic's share. A phrase or a rare word has nothing but the estimates.
    """
    inventory = model.inventory(word)
    mix = inventory.topic_mix.T.astype(np.float64)
    if topic_vector_count(model, word):
        trained = model.trained
        pairs = trained.pairs_of(model.vocabulary.id(word))
        shares = np.bincount(trained.pair_topics[pairs], trained.pair_shares[pairs], len(mix))
        mix[~mix.any(axis=1)] = [sense.share or 1e-9 for sense in inventory.senses]
        mix *= (shares / mix.sum(axis=1))[:, None]
    return mix / (mix.sum() or 1)


def view_by_topic(model: Contents, word: str, *, monosemous: bool = False) -> TopicViews:
    """The word as each topic sees it. `monosemous` keeps only neighbours to which the ranking gives one sense."""
    trained, number = model.trained, model.vocabulary.id(word)
    inventory, pairs = model.inventory(word), trained.pairs_of(number)
    main = main_senses(inventory)
    pairs = pairs[np.lexsort((-trained.pair_shares[pairs], main[trained.pair_topics[pairs]]))]
    topics = trained.pair_topics[pairs].astype(int)
    vectors, use = model.space.vectors(pairs), use_by_topic(model, word)[topics]
    shares = use.sum(axis=1)
    allowed = model.ranking.sense_counts == 1 if monosemous else None
    neighbours = spell_neighbours(model, vectors, number, allowed)
    cosines = np.clip(vectors @ vectors.T, -1, 1)
    return TopicViews(topics, main[topics], shares, neighbours, cosines, use / np.maximum(shares, 1e-12)[:, None])


def views_table(model: Contents, views: TopicViews) -> "pd.DataFrame":
    """A row for each topic. `Sense` is its main one, from 1, and each `Sense N` that sense's part of its uses."""
    return pd.DataFrame(
        {
            "Sense": views.senses + 1,
            "Topic": [model.topic_names[topic] for topic in views.topics],
            "Share": views.shares,
            "Neighbours": views.neighbours,
            "Cosine": views.cosines[0],
            **{f"Sense {number}": part for number, part in enumerate(views.mix.T, start=1)},
        }
    )


def sense_of_each_topic(model: Contents, word: str) -> dict[int, int]:
    """For each topic, the place of the word's sense that is used most there."""
    return dict(enumerate(main_senses(model.inventory(word)).tolist()))


def mixture_table(model: Contents, word: str, components: int | None = None) -> "pd.DataFrame":
    """A row for each Gaussian of a word's mixture, heaviest first. The word must have topic vectors."""
    trained, number = model.trained, model.vocabulary.id(word)
    mixture = fit_mixture(model.space.points_of(number), components or len(model.inventory(word).senses))
    pairs = trained.pairs_of(number)
    order = np.argsort(-trained.pair_shares[pairs], kind="stable")
    topics, owners = trained.pair_topics[pairs][order], mixture.responsibilities.argmax(axis=1)[order]
    listed = [_listed(model, topics[owners == component]) for component in range(len(mixture.weights))]
    neighbours = spell_neighbours(model, mixture.means, number)
    return pd.DataFrame({"Neighbours": neighbours, "Topics": listed, "Weight": mixture.weights})


def _listed(model: Contents, topics: np.ndarray) -> str:
    rest = [f"and {len(topics) - _TOPICS_LISTED} more"] if len(topics) > _TOPICS_LISTED else []
    return " · ".join([model.topic_names[topic] for topic in topics[:_TOPICS_LISTED]] + rest)


def spell_neighbours(
    model: Contents, vectors: np.ndarray, words: np.ndarray | int, allowed: np.ndarray | None = None
) -> list[list[str]]:
    """The words of the global space that are nearest to each vector, less its own word, which may be one for all."""
    nearest = model.space.spaces.neighbours(vectors, NEIGHBOURS + 1, allowed)
    others = nearest != np.reshape(words, (-1, 1))
    return [model.vocabulary.spell(row[kept][:NEIGHBOURS]) for row, kept in zip(nearest, others, strict=True)]
