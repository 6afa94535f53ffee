"""Senses by uses, as the rest of Polyseme sees them: a word's entry if it has one, and otherwise the model's draft."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyseme.errors import UnknownWordError
from polyseme.senses.by_uses.drafted import Drafted
from polyseme.senses.by_uses.drafts import model_draft
from polyseme.senses.by_uses.inventory import UseInventory
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.desk import Desk
from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.store import Store
from polyseme.senses.entries.taught import Taught
from polyseme.senses.finding.part import SensesPart
from polyseme.senses.ranking import Ranking
from polyseme.senses.sense import By
from polyseme.senses.sense_map import Point
from polyseme.senses.tagging.readings import codes_of
from polyseme.spaces.vectors import Spaces
from polyseme.text.query import Query

# A pattern takes along the entry of a word that has this share of its lines; `*ness` is not a kind of *business*.
_LEAST_OF_A_PATTERN = 0.2


@dataclass(frozen=True, eq=False)
class ByUses:
    desk: Desk
    spaces: Spaces
    book: Book
    store: Store
    topic_names: list[str]
    by: By = "uses"
    part_name: str = "senses"
    follows_alignment: bool = False

    @property
    def part(self) -> SensesPart:
        return self.desk.part

    @property
    def ranking(self) -> Ranking:
        return self.part.ranking

    def with_book(self, book: Book) -> "ByUses":
        return replace(self, book=book)

    def inventory(self, query: Query) -> UseInventory:
        source = self.taught(query) or self._drafted(query)
        return UseInventory(self.desk, query, source, self.spaces, self.topic_names)

    def entry(self, query: Query) -> Entry | None:
        own = self.book.entry(query.name, self.by)
        entry = own if own or query.is_word or not self.part.corpus else self._narrower_entry(query)
        return entry if entry and self.follows(entry) else None

    def taught(self, query: Query) -> Taught | None:
        return self.desk.taught(query, entry, self.store) if (entry := self.entry(query)) else None

    def follows(self, entry: Entry) -> bool:
        """Whether anything in this model stands for the entry's senses."""
        desk = self.desk
        if not (query := desk.own_query(entry.word)):
            return False
        placed = desk.placed(entry) if desk.part.corpus else desk.taught(query, entry, self.store).placed
        drafted = [sense for sense in entry.senses.values() if sense.members]
        return bool(not entry.draft or placed.codes or len(drafted) == 1 or placed.clusters(desk.part.encoder.id))

    def draft(self, query: Query) -> dict[str, Any]:
        drafted = self._drafted(query)
        headings = UseInventory(self.desk, query, drafted, self.spaces, self.topic_names).headings
        return model_draft(self.desk, query, drafted, headings)

    def counted_senses(self, query: Query) -> tuple[np.ndarray, np.ndarray, float] | None:
        if not self.part.corpus:
            return None
        readings = self.desk.readings(query)
        if taught := self.taught(query):
            ids = taught.counted_ids
        else:
            drafted = self._drafted(query)
            read = readings.read(readings.uses.take(readings.counted))
            senses = drafted.tags(read, readings.codes[readings.counted]).senses
            ids = np.array([*(heading.id for heading in drafted.headings), ""])[senses]
        return readings.codes[readings.counted], ids, readings.uses.size / max(len(ids), 1)

    def points(self, words: np.ndarray) -> Iterator[Point]:
        trained = self.part.trained
        for word in words.tolist():
            query, is_split = Query.of_word(trained.vocabulary.words[word]), self.ranking.sense_counts[word] > 1
            drafted = self._drafted(query) if is_split else Drafted(self.part, query, self.desk.whole(word))
            inventory = UseInventory(self.desk, query, drafted, self.spaces, self.topic_names)
            topics = (inventory.topic_mix / np.sqrt(trained.topic_use + 1)).argmax(axis=1).tolist()
            for members, topic, vector in zip(inventory.members, topics, inventory.vectors, strict=True):
                yield Point(word, members[0], topic, vector)

    def words_led_by(self, topic: int) -> np.ndarray:
        return self.part.saved.led_by(topic)

    def false_discovery_rates(self, scores: np.ndarray) -> None:
        """The control is calibrated on senses by topics. Here, support is the guard against chance."""

    def _drafted(self, query: Query) -> Drafted:
        if not (found := self.desk.found(query)):
            raise UnknownWordError(query.name)
        return Drafted(self.part, query, found)

    def _narrower_entry(self, query: Query) -> Entry | None:
        """Of the entries all of whose lines the query finds, the one with most."""
        best, most = None, 0
        for word in self.book.words(self.by):
            if not ((entry := self.book.entry(word, self.by)) and self.follows(entry)):
                continue
            narrower = self.desk.query(word)
            wider, own = self.desk.readings(query).codes, codes_of(self.desk.corpus.find(narrower))
            listed = set(narrower.alternatives) <= set(query.alternatives) or all(t.is_lemma for t in query.terms)
            if len(own) > most and (listed or len(own) >= _LEAST_OF_A_PATTERN * len(wider)):
                best, most = (entry, len(own)) if np.isin(own, wider).all() else (best, most)
        return best
