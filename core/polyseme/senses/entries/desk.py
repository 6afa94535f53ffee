"""Brings entries and a model together: finds their lines in its corpus, and fits their taggers."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from polyseme.corpus.asking import query_of
from polyseme.corpus.collocations import MOST
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.encoders.kept_readings import kept_readings
from polyseme.errors import PolysemeError
from polyseme.maths.k_means import members_of
from polyseme.senses.describing.found import Found, Profile
from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.fingerprints import Fingerprints
from polyseme.senses.entries.fitting import Lines, Placed
from polyseme.senses.entries.lines import LineIndex, LineKey
from polyseme.senses.entries.store import Store
from polyseme.senses.entries.taught import Close, Counted, Taught
from polyseme.senses.entries.textless import Textless, added_up
from polyseme.senses.finding.finder import attestation
from polyseme.senses.finding.part import SensesPart
from polyseme.senses.tagging.readings import Readings, codes_of, uses_of
from polyseme.senses.tagging.ridge import centred
from polyseme.senses.tagging.tagger import Examples, Read, Tagger
from polyseme.storage.recent import Recent
from polyseme.text.query import Query

_QUERIES_KEPT = 8
_TAGGERS_KEPT = 24


class Desk:
    """Shared by every view of a model, since all that it keeps is known by an entry's version."""

    def __init__(self, part: SensesPart, corpus_id: str) -> None:
        self.part, self.corpus_id = part, corpus_id
        self._readings, self._indexes = Recent[Readings](_QUERIES_KEPT), Recent[LineIndex](_QUERIES_KEPT)
        self._placed, self._taught = Recent[Placed](1000), Recent[Taught](_TAGGERS_KEPT)
        self._queries, self._findable = Recent[Query](1000), dict[str, bool]()
        self._followed: dict[LineKey, int] = {}

    def __reduce__(self) -> tuple[type, tuple[SensesPart, str]]:
        return Desk, (self.part, self.corpus_id)

    @property
    def corpus(self) -> Corpus:
        if not self.part.corpus:
            raise PolysemeError("This needs the corpus's text, which `polyseme reread INPUT --model DIR` adds.")
        return self.part.corpus

    @property
    def textless_key(self) -> str:
        """What is kept for a model with no text holds for one training and one encoder."""
        return f"{self.part.trained.id} {self.part.encoder.id}"

    def query(self, name: str) -> Query:
        about = self.part.trained.vocabulary, self.part.corpus, self.part.part.info["language"]
        return self._queries.get(name, lambda: query_of(name, *about))

    def own_query(self, name: str) -> Query | None:
        """None if this model cannot find the entry's word, as when a query has a tag and the corpus no longer does."""
        if name not in self._findable:
            try:
                query = self.query(name)
                self._findable[name] = bool(self.corpus.find(query).size if self.part.corpus else self.found(query))
            except PolysemeError:
                self._findable[name] = False
        return self.query(name) if self._findable[name] else None

    def found(self, query: Query) -> Found | None:
        """The model's own senses. With no text, a word that was too rare to be saved is whole."""
        (word,) = self.part.trained.vocabulary.ids([query.name if query.is_word else ""])
        return self.part.found(query) or (self.whole(word) if word >= 0 else None)

    def whole(self, word: int) -> Found:
        """What is known of a word of one sense without reading it."""
        trained = self.part.trained
        count, topics = int(trained.vocabulary.counts[word]), np.zeros(trained.settings.topics)
        return Found(None, [Profile(count, attestation(count), float(trained.capitalised[word]), topics, [], [])], 1.0)

    def readings(self, query: Query) -> Readings:
        return self._readings.get(query, lambda: Readings(self.corpus, self.part.encoder, query))

    def index(self, query: Query) -> LineIndex:
        def make() -> LineIndex:
            return LineIndex(self.corpus, self.corpus_id, self._prints, query.name, self.corpus.find(query))

        return self._indexes.get(query, make)

    def placed(self, entry: Entry) -> Placed:
        """In a model with no text, no line is placed."""
        keys = (*entry.lines, *(one.line for one in entry.annotations))
        return self._placed.get(entry.version, lambda: Placed(entry, self._codes(keys) if self.part.corpus else {}))

    def taught(self, query: Query, entry: Entry, store: Store) -> Taught:
        """The entry is the query's own, or a narrower query's."""
        if self.part.corpus:
            return self._taught.get((query, entry.version), lambda: self._fitted(query, entry))
        return self._taught.get((query, entry.version), lambda: self._fitted_without_text(query, entry, store))

    def textless(self, taught: Taught) -> Textless:
        """All that `taught` will need once the text is gone."""
        return Textless(taught.placed.codes, self._lines(taught.placed), *taught.counted)

    def _fitted(self, query: Query, entry: Entry) -> Taught:
        placed, readings, drafted = self.placed(entry), self.readings(query), None
        if close := self._close(placed):
            free = ~np.isin(close.codes, list(placed.taught))
            drafted = Examples(readings.read(uses_of(close.codes[free])), close.chances[free].argmax(axis=1))
        tagger = placed.fit(self.part.encoder.id, self._lines(placed), drafted)
        return Taught(placed, tagger, self.part, readings, close or self._as_built(placed))

    def _lines(self, placed: Placed) -> Lines:
        """Read as the entry's own word, so that a wider query has the same tagger."""
        readings, codes = self._own_readings(placed.entry), np.unique(np.fromiter(placed.codes.values(), np.int64))
        return Lines(codes, readings.read(uses_of(codes)), readings.centre)

    def _own_readings(self, entry: Entry) -> Readings:
        return self.readings(self.query(entry.word))

    def close_tagger(self, placed: Placed) -> tuple[Lines, Tagger] | None:
        """None unless the entry has a pretrained encoder, whose readings of this corpus have been kept."""
        entry, own = placed.entry, self._own_readings(placed.entry)
        if not (entry.encoder and placed.classes and (kept := kept_readings(self.corpus, entry.encoder, own.query))):
            return None
        rows, vectors = kept[0][order := np.argsort(kept[0])], kept[1][order].astype(np.float32)
        lines = Lines(own.codes[rows], Read(vectors, np.full(len(rows), np.nan)), vectors.mean(axis=0))
        return lines, placed.fit(entry.encoder, lines)

    def _close(self, placed: Placed) -> Close | None:
        if not (fitted := self.close_tagger(placed)):
            return None
        lines, tagger = fitted
        if not (chances := tagger.probabilities(lines.read)).any():
            return None
        return Close(placed.entry.encoder, lines.codes, centred(lines.read.vectors, lines.centre), chances, tagger)

    def _as_built(self, placed: Placed) -> Close | None:
        """The lines that a build read closely keep their senses for as long as those are only named or merged."""
        own, draft, clusters = (
            self._own_readings(placed.entry),
            placed.entry.draft,
            placed.clusters(self.part.encoder.id),
        )
        if placed.taught or not (draft and clusters and draft.data["source"] == self.part.part.id):
            return None
        if not ((found := self.part.found(own.query)) and found.settled and found.groups):
            return None
        if not np.array_equal(clusters.sizes, found.groups.sizes):
            return None
        heirs = members_of(found.groups.labels) @ placed.members(clusters) > 0
        if (heirs.sum(axis=1) != 1).any():
            return None
        uses = Uses(found.settled.places, np.ones(len(found.settled.places), np.int64))
        points, chances = centred(own.read(uses).vectors, own.centre), found.settled.probabilities(len(heirs)) @ heirs
        return Close(self.part.drafted_by(own.query), codes_of(uses), points, chances)

    def _fitted_without_text(self, query: Query, entry: Entry, store: Store) -> Taught:
        encoder, empty = self.part.encoder, np.zeros(self.part.encoder.width, np.float32)
        kept = Textless.unpack(packed) if (packed := store.readings(entry.word, self.textless_key)) else None
        lines = kept.lines if kept else Lines(np.zeros(0, np.int64), Read(empty[None][:0], np.zeros(0)), empty)
        placed = Placed(entry, kept.codes if kept else {})
        tagger, parts = placed.fit(encoder.id, lines), dict[str, list[tuple[Profile, np.ndarray]]]()
        heirs = {sense: entry.merged.get(sense, sense) for sense in kept.profiles} if kept else {}
        if kept and set(heirs.values()) <= entry.senses.keys() and set(entry.lines.values()) <= set(heirs.values()):
            counted, scale = [(heirs[one], kept.profiles[one], kept.means[one]) for one in heirs], kept.scale
        else:
            counted, scale = self._as_the_model_counted(query, placed, tagger)
        for sense, profile, mean in counted:
            parts.setdefault(sense, []).append((profile, mean))
        profiles, means, topics = {}, {}, self.part.trained.settings.topics
        for sense in entry.senses:
            own = parts.get(sense, [])
            profiles[sense] = added_up([profile for profile, _ in own], topics, MOST)
            weights = np.array([profile.uses + 0.5 for profile, _ in own], np.float32)
            means[sense] = weights @ np.array([mean for _, mean in own]) / weights.sum() if own else lines.centre
        return Taught(placed, tagger, self.part, stored=Counted(profiles, means, scale))

    def _as_the_model_counted(
        self, query: Query, placed: Placed, tagger: Tagger
    ) -> tuple[list[tuple[str, Profile, np.ndarray]], float]:
        """Each of the model's own senses goes to the entry's sense that takes most of its clusters' uses."""
        if not ((found := self.found(query)) and placed.classes):
            return [], 1.0
        if not (groups := found.groups):
            return [(placed.classes[0], found.profiles[0], self.part.calibration.usual)], found.scale
        if own := placed.clusters(self.part.encoder.id):
            chances = placed.members(own)[own.cosines(groups.means).argmax(axis=1)]
        else:
            chances = tagger.probabilities(Read(groups.means, np.full(len(groups.sizes), np.nan)))
        votes = [groups.sizes[groups.labels == n] @ chances[groups.labels == n] for n in range(groups.senses)]
        senses = [placed.classes[int(vote.argmax())] for vote in votes]
        return list(zip(senses, found.profiles, groups.sense_means(), strict=True)), found.scale

    def _codes(self, keys: Iterable[LineKey]) -> dict[str, int]:
        codes = {key.id: self._code(key) for key in keys}
        return {line: code for line, code in codes.items() if code >= 0}

    def _code(self, key: LineKey) -> int:
        if key.corpus == self.corpus_id:
            return key.code
        if key not in self._followed:
            index = self.index(query) if (query := self.own_query(key.query)) else None
            row = index.row_of(key.marks) if index else -1
            self._followed[key] = int(codes_of(index.uses.take(np.array([row])))[0]) if index and row >= 0 else -1
        return self._followed[key]

    @cached_property
    def _prints(self) -> Fingerprints:
        return Fingerprints(self.corpus)
