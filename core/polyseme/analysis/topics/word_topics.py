"""In which topics is a word used, and in which senses there?"""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.anchors.projection import project_words
from polyseme.analysis.overview import topic_vector_count
from polyseme.contents import Contents
from polyseme.senses.inventory import main_senses
from polyseme.senses.sense import Senses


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
