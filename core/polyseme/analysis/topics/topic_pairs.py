"""The paper's Table 4 as it is printed: several words, each in two topics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyseme.analysis.overview import topic_vector_count
from polyseme.analysis.topics.topic_views import spell_neighbours
from polyseme.contents import Contents
from polyseme.errors import PolysemeError

_WORDS_IN_A_CELL = 5
# A rare topic vector is far from everything, so a pair's distance is weighted by this power of each one's share.
_WEIGHT_OF_USE = 0.25


class TopicPair(NamedTuple):
    """A word's two `topics`, the more used first, with its `neighbours` in each and the `cosine` between the two."""

    word: str
    topics: list[int]
    neighbours: list[list[str]]
    cosine: float


def has_topic_pair(model: Contents, word: str) -> bool:
    return topic_vector_count(model, word) >= 2


def topic_pair(model: Contents, word: str) -> TopicPair:
    """Two topics that use the word often and differently. The paper's authors chose theirs by hand.

    As in the paper, neighbours are words of that topic that have one sense, here by topics. The word's own forms are
    left out.
    """
    trained, number = model.trained, model.vocabulary.id(word)
    if not has_topic_pair(model, word):
        raise PolysemeError(f"{word!r} has a vector in fewer than two topics, so there are none to compare.")
    pairs = trained.pairs_of(number)
    pairs = pairs[np.argsort(-trained.pair_shares[pairs], kind="stable")]
    vectors, weights = model.space.vectors(pairs), trained.pair_shares[pairs].astype(np.float64) ** _WEIGHT_OF_USE
    cosines, (firsts, seconds) = np.clip(vectors @ vectors.T, -1, 1), np.triu_indices(len(pairs), 1)
    best = (weights[firsts] * weights[seconds] * (1 - cosines[firsts, seconds])).argmax()
    rows = [firsts[best], seconds[best]]
    topics, neighbours = trained.pair_topics[pairs[rows]].tolist(), []
    monosemous = model.using("topics").ranking.sense_counts <= 1
    word, lemma = model.vocabulary.words[number], model.senses_part.lemma if "uses" in model.kinds else str
    for row, topic in zip(rows, topics, strict=True):
        (nearest,) = spell_neighbours(model, vectors[[row]], number, trained.words_in(topic) & monosemous)
        neighbours.append([other for other in nearest if lemma(other) != lemma(word)][:_WORDS_IN_A_CELL])
    return TopicPair(word, topics, neighbours, float(cosines[rows[0], rows[1]]))


def pairs_table(model: Contents, pairs: Sequence[TopicPair]) -> pd.DataFrame:
    """Two rows for each word. `Topic` has the topic's top words or, for one of the user's groups, its name."""
    described = model.topic_names if model.trained.topic_model.groups else model.trained.top_words(_WORDS_IN_A_CELL)
    rows = [
        (pair.word, described[topic], neighbours, pair.cosine)
        for pair in pairs
        for topic, neighbours in zip(pair.topics, pair.neighbours, strict=True)
    ]
    return pd.DataFrame(rows, columns=["Word", "Topic", "Nearest neighbours", "Cosine"])


def as_printed(table: pd.DataFrame) -> pd.DataFrame:
    """Blanks the word and the cosine in each word's second row of a `pairs_table`."""
    first = ~table["Word"].duplicated()
    printed = table.assign(Word=table["Word"].where(first, ""), Cosine=table["Cosine"].where(first))
    printed.attrs["grouped"] = True
    return printed
