"""A word's senses as a reader wants them: a label, a share, topics and neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.senses.by_topics.grouping import Grouping, sense_vectors
from polyseme.senses.names import Names
from polyseme.spaces.vectors import Spaces

NEIGHBOURS = 10
# Below this support, readers are warned that a sense may be a shade of another, or noise.
WEAK_SUPPORT = 0.25

_LABEL_WORDS = 3
_LABEL_CANDIDATES = 20
# A topic is listed for a sense when it holds this much of the sense's use.
_LISTED_TOPIC_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Sense:
    """A group of a word's topic vectors.

    `share` is its part of the word's use, and `count` that many occurrences. `topics` names those in which it mostly
    lives; `topic_ids` has all of them, most used first. `support`, from 0 to 1, says how well attested it is and how
    unlike the word's other senses. `false_discovery_rate` is None unless the word is split and the model has a control.
    """

    word: str
    label: str
    share: float
    count: int
    support: float
    false_discovery_rate: float | None
    capitalised: float
    topics: list[str]
    neighbours: list[str]
    topic_ids: list[int] = field(repr=False)
    vector: np.ndarray = field(repr=False)


def is_weak(sense: Sense) -> bool:
    """A word's only sense is never weak: there is no split to doubt."""
    return sense.share < 1 and sense.support < WEAK_SUPPORT


def merge_senses(grouping: Grouping, topics: np.ndarray, shares: np.ndarray, merges: list[list[int]]) -> Grouping:
    """Joins the senses that hold each list of topics. `topics` and `shares` are those of the word's pairs."""
    labels = grouping.labels.copy()
    for merge in merges:
        if len(joined := labels[np.isin(topics, merge)]):
            labels[np.isin(labels, joined)] = joined.min()
    kept = np.unique(labels)
    kept = kept[np.argsort(-np.bincount(labels, shares)[kept], kind="stable")]
    return Grouping((labels == kept[:, None]).argmax(axis=0), grouping.supports[kept])


def vectors_of_senses(space: UnifiedSpace, word: int, grouping: Grouping) -> np.ndarray:
    """For a word of one sense the global vector is the better estimate, having seen all its uses."""
    if len(grouping.supports) == 1:
        return space.spaces.global_vectors(word)[None]
    return sense_vectors(space, space.spaces.trained.pairs_of(word), grouping.labels)


def describe_senses(
    space: UnifiedSpace,
    word: int,
    grouping: Grouping,
    topic_names: Sequence[str],
    names: Names,
    rates: Sequence[float | None],
) -> list[Sense]:
    """A word too rare for any topic space has one sense, its global vector."""
    trained = space.spaces.trained
    spelling, pairs = trained.vocabulary.words[word], trained.pairs_of(word)
    shares = trained.pair_shares[pairs].astype(np.float64)
    shares /= shares.sum() or 1
    split = len(grouping.supports) > 1
    vectors = vectors_of_senses(space, word, grouping)
    nearest = [row[row != word] for row in space.spaces.neighbours(vectors, _LABEL_CANDIDATES + 1)]
    given, senses = names.senses.get(spelling, {}), []
    for number, vector in enumerate(vectors):
        own = np.flatnonzero(grouping.labels == number)
        own = own[np.argsort(-shares[own], kind="stable")]
        share = float(shares[own].sum()) if split else 1.0
        topic_ids = trained.pair_topics[pairs[own]].tolist()
        listed = topic_ids[: max(1, int((shares[own] >= _LISTED_TOPIC_SHARE * share).sum()))]
        capitalised = trained.pair_capitalised[pairs[own]] @ shares[own] / share if split else trained.capitalised[word]
        name = next((given[topic] for topic in topic_ids if topic in given), None)
        senses.append(
            Sense(
                word=spelling,
                label=name or _label(space, spelling, number, nearest),
                share=share,
                count=round(share * int(trained.vocabulary.counts[word])),
                support=float(grouping.supports[number]),
                false_discovery_rate=rates[number],
                capitalised=float(capitalised),
                topics=[topic_names[topic] for topic in listed],
                neighbours=trained.vocabulary.spell(nearest[number][:NEIGHBOURS]),
                topic_ids=topic_ids,
                vector=vector,
            )
        )
    return senses


def _label(space: UnifiedSpace, spelling: str, number: int, nearest: list[np.ndarray]) -> str:
    """Near, familiar words that the other senses lack, and that are no mere forms of the word or of each other."""
    vocabulary, own = space.spaces.trained.vocabulary, nearest[number]
    elsewhere = np.isin(own, [word for other, row in enumerate(nearest) if other != number for word in row])
    cost = np.log(np.arange(len(own)) + 2) - 0.5 * np.log(vocabulary.counts[own]) + 10 * elsewhere
    chosen = [spelling]
    for candidate in vocabulary.spell(own[np.argsort(cost, kind="stable")]):
        if not any(_is_form_of(candidate, other) for other in chosen):
            chosen.append(candidate)
    return ", ".join(chosen[1 : _LABEL_WORDS + 1] or vocabulary.spell(own[:_LABEL_WORDS]))


def _is_form_of(first: str, second: str) -> bool:
    stem = max(3, min(len(first), len(second)) - 1)
    return first[:stem] == second[:stem]


def nearest_senses(spaces: Spaces, words: np.ndarray, senses: Sequence[Sense]) -> np.ndarray:
    """For each of the words, the number of the sense that its global vector is nearest to."""
    return (spaces.global_vectors(words) @ np.array([sense.vector for sense in senses]).T).argmax(axis=1)
