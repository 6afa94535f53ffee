"""Senses by uses, as the rest of Polyseme sees them: a word's entry if it has one, and otherwise the model's draft."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyseme.corpus.stream import sampled_rows
from polyseme.errors import EncoderMissingError
from polyseme.maths.vectors import rows_among
from polyseme.senses.by_uses.cache import WordCache
from polyseme.senses.by_uses.fitting import saved_centroids
from polyseme.senses.by_uses.inventory import UseInventory
from polyseme.senses.by_uses.word import Word
from polyseme.senses.drafts.draft import SAMPLED_USES
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.store import Store
from polyseme.senses.ranking import Ranking
from polyseme.senses.sense import By
from polyseme.senses.sense_map import Point
from polyseme.spaces.vectors import Spaces
from polyseme.text.query import Query

# A pattern shares an entry with a word that has this share of its lines; `*ness` is not a kind of *business*.
_LEAST_OF_A_PATTERN = 0.2


@dataclass(frozen=True, eq=False)
class ByUses:
    cache: WordCache
    spaces: Spaces
    book: Book
    store: Store
    topic_names: list[str]
    by: By = "uses"
    part_name: str = "senses"
    follows_alignment: bool = False

    @property
    def ranking(self) -> Ranking:
        return self.cache.part.ranking

    def with_book(self, book: Book) -> "ByUses":
        return replace(self, book=book)

    def word(self, query: Query, *, read: bool = True) -> Word:
        entry = self.entry(query)
        return self.cache.word(query, entry, self.store) if entry else self.cache.unedited(query, read=read)

    def inventory(self, query: Query, *, read: bool = True) -> UseInventory:
        return UseInventory(self.cache, self.word(query, read=read), self.spaces, self.topic_names)

    def entry(self, query: Query) -> Entry | None:
        own = self.book.entry(query.name, self.by)
        entry = own if own or not self.cache.part.corpus else self._related_entry(query)
        return entry if entry and self.follows(entry) else None

    def follows(self, entry: Entry) -> bool:
        """Whether anything in this model stands for the entry's senses."""
        if not (query := self.cache.own_query(entry.word)):
            return False
        if not entry.draft or len(entry.draft.data["senses"]) == 1:
            return True
        has_text = self.cache.part.corpus
        if (self.cache.located(entry) if has_text else self.cache.word(query, entry, self.store).located).codes:
            return True
        return bool(saved_centroids(entry.draft, self.cache.part.encoder(entry.encoder)))

    def draft(self, query: Query) -> dict[str, Any]:
        """What the query shows now, with some lines of each sense, from which another encoder can learn them."""
        word = self.word(query)
        body = dict(word.entry.last_draft.data)
        if word.edited:
            senses = [{"id": one.id, "automatic": one.label} for one in word.headings]
            body |= {"senses": senses, "centroids": None, "clusters": None, "reader": word.entry.encoder}
        if self.cache.part.corpus:
            lines = word.lines
            some = sampled_rows(lines.corpus, lines.uses.take(lines.counted), SAMPLED_USES)
            some = some[word.counted_ids[some] != ""]
            keys = self.cache.index(query).keys(lines.counted[some])
            body["lines"] = list(zip(keys, word.counted_ids[some].tolist(), strict=True))
        return body

    def counted_senses(self, query: Query) -> tuple[np.ndarray, np.ndarray, float] | None:
        if not self.cache.part.corpus:
            return None
        try:
            lines, ids = (word := self.word(query)).lines, word.counted_ids
        except EncoderMissingError:
            # A change that chose an encoder can be undone without it.
            return None
        return lines.codes[lines.counted], ids, lines.uses.size / max(len(ids), 1)

    def points(self, words: np.ndarray) -> Iterator[Point]:
        trained = self.cache.part.trained
        for word in words.tolist():
            drafted = self.cache.unedited(Query.of_word(trained.vocabulary.words[word]), read=False)
            inventory = UseInventory(self.cache, drafted, self.spaces, self.topic_names)
            topics = (inventory.topic_mix / np.sqrt(trained.topic_use + 1)).argmax(axis=1).tolist()
            for sense, topic, vector in zip(drafted.ids, topics, inventory.vectors, strict=True):
                yield Point(word, drafted.entry.senses[sense].members[0], topic, vector)

    def words_led_by(self, topic: int) -> np.ndarray:
        return self.cache.part.saved.led_by(topic)

    def false_discovery_rates(self, scores: np.ndarray) -> None:
        """The control is calibrated on senses by topics. Here, support is the guard against chance."""

    def _related_entry(self, query: Query) -> Entry | None:
        """Of the entries whose lines lie within the query's or around them, the one that is nearest in size."""
        best, nearest = None, 0.0
        for word in self.book.words(self.by):
            other = self.cache.own_query(word)
            if not other or (query.is_word and other.is_word):
                continue
            pair = sorted((query, other), key=lambda one: len(self.cache.codes(one)))
            narrow, wide = map(self.cache.codes, pair)
            share = len(narrow) / len(wide)
            listed = set(pair[0].alternatives) <= set(pair[1].alternatives) or all(t.is_lemma for t in pair[1].terms)
            is_akin = listed or share >= _LEAST_OF_A_PATTERN or (pair[0] is query and not query.is_word)
            if share > nearest and is_akin and rows_among(narrow, wide).min() >= 0:
                entry = self.book.entry(word, self.by)
                best, nearest = (entry, share) if entry and self.follows(entry) else (best, nearest)
        return best
