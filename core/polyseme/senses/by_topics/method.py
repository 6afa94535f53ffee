"""Senses by topics, as the rest of Polyseme sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.corpus.stream import Stream, Uses
from polyseme.senses.by_topics.control import Control
from polyseme.senses.by_topics.derived import Derived
from polyseme.senses.by_topics.disambiguation import sense_probabilities
from polyseme.senses.by_topics.grouping import Grouping, group_words, sense_vectors
from polyseme.senses.by_topics.occurrences import file_occurrences
from polyseme.senses.corrections import Corrections
from polyseme.senses.describing.labels import LABEL_CANDIDATES, choose_label, listed_topics
from polyseme.senses.inventory import Occurrences, Tags
from polyseme.senses.ranking import Ranking, polysemy
from polyseme.senses.sense import NEIGHBOURS, By, Sense, Senses
from polyseme.senses.sense_map import Point
from polyseme.text.context import Context
from polyseme.text.tokenised import SENTENCE

_USES_AT_ONCE = 5000
# A use is judged by its sentence, up to so many words on each side.
_REACH = 100


@dataclass(frozen=True, eq=False)
class ByTopics:
    """Senses follow `space`. The ranking is the saved one, and `control` was made as that was."""

    space: UnifiedSpace
    derived: Derived
    control: Control | None
    corrections: Corrections
    topic_names: list[str]
    by: By = "topics"

    @property
    def ranking(self) -> Ranking:
        return self.derived.ranking

    def inventory(self, word: str) -> "TopicInventory":
        return TopicInventory(self, self.space.spaces.trained.vocabulary.id(word))

    def points(self, words: np.ndarray) -> Iterator[Point]:
        trained = self.space.spaces.trained
        for word in words.tolist():
            pairs = trained.pairs_of(word)
            labels, topics = self.derived.labels[pairs], trained.pair_topics[pairs]
            rates = trained.pair_shares[pairs] / trained.topic_use[topics]
            for sense, vector in enumerate(sense_vectors(self.derived.space, pairs, labels)):
                topic = int(topics[np.argmax(rates * (labels == sense))])
                yield Point(word, topic, topic, vector)

    def words_led_by(self, topic: int) -> np.ndarray:
        trained = self.space.spaces.trained
        pairs = np.flatnonzero(self.ranking.sense_counts[trained.pair_words] > 1)
        pairs = pairs[np.argsort(-trained.pair_shares[pairs], kind="stable")]
        senses = trained.pair_words[pairs].astype(np.int64) * trained.settings.topics + self.derived.labels[pairs]
        leading = pairs[np.unique(senses, return_index=True)[1]]
        return trained.pair_words[leading[trained.pair_topics[leading] == topic]]

    def false_discovery_rates(self, scores: np.ndarray) -> np.ndarray | None:
        return self.control.false_discovery_rates(scores) if self.control else None


class TopicInventory:
    """A word too rare for any topic space has one sense, its global vector."""

    def __init__(self, method: ByTopics, word: int) -> None:
        self._method, self._word, self._trained = method, word, method.space.spaces.trained
        self._pairs = self._trained.pairs_of(word)
        self._topics = self._trained.pair_topics[self._pairs]
        shares = self._trained.pair_shares[self._pairs].astype(np.float64)
        self._shares = shares / (shares.sum() or 1)
        self._edits = method.corrections.of(self._trained.vocabulary.words[word], "topics")
        (self._found,) = group_words(method.space, np.array([word]))
        self._labels, self._supports = self._merged() if len(self._pairs) else self._found

    @cached_property
    def vectors(self) -> np.ndarray:
        """For a word of one sense the global vector is the better estimate, having seen all its uses."""
        if len(self._supports) == 1:
            return self._method.space.spaces.global_vectors(self._word)[None]
        return sense_vectors(self._method.space, self._pairs, self._labels)

    @cached_property
    def topic_mix(self) -> np.ndarray:
        mix = np.zeros((len(self._supports), self._trained.settings.topics))
        mix[self._labels, self._topics] = self._shares
        return mix

    @cached_property
    def senses(self) -> Senses:
        vocabulary, split = self._trained.vocabulary, len(self._supports) > 1
        rows = self._method.space.spaces.neighbours(self.vectors, LABEL_CANDIDATES + 1)
        nearest = [row[row != self._word] for row in rows]
        given = {edit.senses[0].member: edit.name for edit in self._edits if edit.action == "rename"}
        spelling, senses = vocabulary.words[self._word], Senses()
        for number, (vector, rate) in enumerate(zip(self.vectors, self._rates(), strict=True)):
            own = np.flatnonzero(self._labels == number)
            own = own[np.argsort(-self._shares[own], kind="stable")]
            share, topic_ids = float(self._shares[own].sum()) if split else 1.0, self._topics[own].tolist()
            capitalised = self._trained.pair_capitalised[self._pairs[own]] @ self._shares[own] / share
            capitalised = capitalised if split else self._trained.capitalised[self._word]
            name = next((given[topic] for topic in topic_ids if topic in given), "")
            senses.append(
                Sense(
                    word=spelling,
                    label=name or choose_label(vocabulary, [spelling], number, nearest),
                    share=share,
                    count=round(share * int(vocabulary.counts[self._word])),
                    support=float(self._supports[number]),
                    false_discovery_rate=rate,
                    capitalised=float(capitalised),
                    topics=listed_topics(topic_ids, self.topic_mix[number], self._method.topic_names),
                    neighbours=vocabulary.spell(nearest[number][:NEIGHBOURS]),
                    topic_ids=topic_ids,
                    vector=vector,
                    kind="name" if capitalised > 0.5 else "meaning",
                    members=topic_ids,
                    named=bool(name),
                    estimated=split,
                )
            )
        return senses

    def assign(self, contexts: Sequence[Context]) -> np.ndarray:
        return sense_probabilities(self._method.space.spaces, self.senses, contexts)

    def tag(self, text: Stream, uses: Uses, *, typicality: bool = False) -> Tags:
        word, tokeniser = self.senses[0].word, self._trained.vocabulary.tokeniser
        probabilities = np.ones((uses.size, len(self.senses)))
        for first in range(0, uses.size if len(self.senses) > 1 else 0, _USES_AT_ONCE):
            lines = text.lines(uses.take(batch := slice(first, first + _USES_AT_ONCE)), _REACH, SENTENCE)
            probabilities[batch] = self.assign(
                [Context.between(word, one.before, one.after, tokeniser) for one in lines]
            )
        return Tags.of(probabilities, probabilities.max(axis=1))

    def saved_occurrences(self) -> list[Occurrences]:
        return file_occurrences(self._trained, self)

    def _merged(self) -> Grouping:
        labels = self._found.labels.copy()
        for edit in self._edits:
            topics = [key.member for key in edit.senses]
            if edit.action == "merge" and len(joined := labels[np.isin(self._topics, topics)]):
                labels[np.isin(labels, joined)] = joined.min()
        kept = np.unique(labels)
        kept = kept[np.argsort(-np.bincount(labels, self._shares)[kept], kind="stable")]
        return Grouping((labels == kept[:, None]).argmax(axis=0), self._found.supports[kept])

    def _rates(self) -> list[float | None]:
        """The control is calibrated on each word's best split as found, so only its two senses have a rate."""
        method, score = self._method, polysemy(self._supports)
        as_found = method.space is method.derived.space and len(self._supports) == len(self._found.supports)
        rates = method.false_discovery_rates(np.array([score])) if as_found and score else None
        return [float(rates[0]) if rates is not None and support >= score else None for support in self._supports]
