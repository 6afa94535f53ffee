"""Senses by topics, as the rest of Polyseme sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.corpus.stream import Stream, Uses
from polyseme.senses.by_topics.derived import Derived
from polyseme.senses.by_topics.disambiguation import sense_probabilities
from polyseme.senses.by_topics.grouping import TopicGrouping, group_words, sense_vectors
from polyseme.senses.by_topics.occurrences import file_occurrences
from polyseme.senses.by_topics.ranking import Control
from polyseme.senses.describing.labels import LABEL_CANDIDATES, choose_label, familiar_first, listed_topics
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.entry import Entry
from polyseme.senses.inventory import Heading, Occurrences, Tags, draft_id
from polyseme.senses.ranking import Ranking, polysemy
from polyseme.senses.sense import NEIGHBOURS, By, Sense, Senses
from polyseme.senses.sense_map import Point
from polyseme.text.context import Context
from polyseme.text.query import Query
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
    book: Book
    topic_names: list[str]
    by: By = "topics"
    part_name: str = "derived"
    follows_alignment: bool = True

    @property
    def ranking(self) -> Ranking:
        return self.derived.ranking

    def with_book(self, book: Book) -> "ByTopics":
        return replace(self, book=book)

    def inventory(self, query: Query, *, read: bool = True) -> "TopicInventory":
        return TopicInventory(self, self.space.spaces.trained.vocabulary.id(query.name), self.entry(query))

    def entry(self, query: Query) -> Entry | None:
        entry = self.book.entry(query.name, self.by)
        return entry if entry and self.follows(entry) else None

    def follows(self, entry: Entry) -> bool:
        """Its senses are known by their topics, and another training has others."""
        return bool(entry.draft and entry.draft.data["source"] == self.space.spaces.trained.id)

    def draft(self, query: Query) -> dict[str, Any]:
        """Each sense is known by its leading topic, so that it can be followed into any alignment."""
        trained = self.space.spaces.trained
        senses = TopicInventory(self, trained.vocabulary.id(query.name), None).senses
        drafted = [{"id": one.id, "automatic": one.label, "members": one.members[:1]} for one in senses]
        return {"senses": drafted, "source": trained.id, "version": version("polyseme"), "seed": trained.settings.seed}

    def counted_senses(self, query: Query) -> None:
        """Its counts come from the topics, and not from lines."""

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

    def __init__(self, method: ByTopics, word: int, entry: Entry | None) -> None:
        self._method, self._word, self._trained = method, word, method.space.spaces.trained
        self._pairs = self._trained.pairs_of(word)
        self._topics = self._trained.pair_topics[self._pairs]
        shares = self._trained.pair_shares[self._pairs].astype(np.float64)
        self._shares = shares / (shares.sum() or 1)
        self._own = list(entry.senses.values()) if entry else []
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
        spelling, senses = vocabulary.words[self._word], Senses()
        for number, (vector, rate) in enumerate(zip(self.vectors, self._rates(), strict=True)):
            own = np.flatnonzero(self._labels == number)
            own = own[np.argsort(-self._shares[own], kind="stable")]
            share, topic_ids = float(self._shares[own].sum()) if split else 1.0, self._topics[own].tolist()
            capitalised = self._trained.pair_capitalised[self._pairs[own]] @ self._shares[own] / share
            capitalised = capitalised if split else self._trained.capitalised[self._word]
            label = choose_label(vocabulary.spell(familiar_first(vocabulary, number, nearest)), [spelling])
            heading = self._heading(topic_ids, label)
            senses.append(
                Sense(
                    word=spelling,
                    **heading._asdict(),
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
                    estimated=split,
                )
            )
        return senses

    @property
    def headings(self) -> list[Heading]:
        return [Heading(*(getattr(sense, name) for name in Heading._fields)) for sense in self.senses]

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

    def _heading(self, topics: list[int], label: str) -> Heading:
        """Another alignment may put several of the entry's senses together. Then one with a name comes first."""
        held = [sense for sense in self._own if set(sense.members) & set(topics) or not (sense.members or topics)]
        if not (sense := max(held, key=lambda one: bool(one.name), default=None)):
            return Heading(
                draft_id(self._trained.id, self._trained.vocabulary.words[self._word], sum(topics[:1])), label
            )
        return Heading(sense.id, sense.name or label, bool(sense.name), sense.definition, sense.owned)

    def _merged(self) -> TopicGrouping:
        labels = self._found.labels.copy()
        for sense in self._own:
            if len(joined := labels[np.isin(self._topics, sense.members)]):
                labels[np.isin(labels, joined)] = joined.min()
        kept = np.unique(labels)
        kept = kept[np.argsort(-np.bincount(labels, self._shares)[kept], kind="stable")]
        return TopicGrouping((labels == kept[:, None]).argmax(axis=0), self._found.supports[kept])

    def _rates(self) -> list[float | None]:
        """The control is calibrated on each word's best split as found, so only its two senses have a rate."""
        method, score = self._method, polysemy(self._supports)
        as_found = method.space is method.derived.space and len(self._supports) == len(self._found.supports)
        rates = method.false_discovery_rates(np.array([score])) if as_found and score else None
        return [float(rates[0]) if rates is not None and support >= score else None for support in self._supports]
