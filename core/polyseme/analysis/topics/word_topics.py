"""In which topics is a word used, and in which senses there?"""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.anchors.projection import project_words
from polyseme.analysis.overview import topic_vector_count
from polyseme.contents import Contents
from polyseme.senses.inventory import main_senses
from polyseme.senses.sense import Senses


class WordTopics(NamedTuple):
    """A row for each topic that uses the word or has a vector of it, most used first.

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
    shares, places = inventory.topic_mix.sum(axis=0), np.full((len(model.topic_names), 2), np.nan)
    if topic_vector_count(model, word):
        projection = project_words(model.space, [model.vocabulary.id(word)])
        places[projection.topics] = projection.places
    topics = np.flatnonzero((shares > 0) | ~np.isnan(places[:, 0]))
    topics = topics[np.argsort(-shares[topics], kind="stable")]
    names, mix = [model.topic_names[topic] for topic in topics], inventory.topic_mix.T[topics] / (shares.sum() or 1)
    return WordTopics(inventory.senses, names, mix, main_senses(inventory)[topics], places[topics])
