"""Brings entries and a model together: it finds their lines in its corpus, and keeps the words that were last used."""

import json
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from polyseme.corpus.asking import query_of
from polyseme.corpus.kept import Corpus
from polyseme.encoders.base import Encoder
from polyseme.errors import PolysemeError, UnknownWordError
from polyseme.maths.vectors import rows_among
from polyseme.senses.by_uses.fitting import Fitting
from polyseme.senses.by_uses.textless import Counted, Textless
from polyseme.senses.by_uses.word import Lines, Word
from polyseme.senses.by_uses.wording import Thesaurus
from polyseme.senses.describing.profiles import Profile, added_up
from polyseme.senses.drafts.draft import Draft
from polyseme.senses.drafts.part import SensesPart
from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.fingerprints import Fingerprints
from polyseme.senses.entries.lines import LineIndex, LineKey
from polyseme.senses.entries.steps import Step
from polyseme.senses.entries.store import Store
from polyseme.senses.entries.verdicts import LocatedEntry
from polyseme.senses.inventory import draft_id
from polyseme.senses.tagging.centroids import Centroids
from polyseme.spaces.vectors import Spaces
from polyseme.storage.recent import Recent
from polyseme.text.query import Query

_QUERIES_KEPT = 8
_WORDS_KEPT = 24
_LISTS_OF_CODES_KEPT = 200
_VERSION = version("polyseme")


class WordCache:
    """Shared by every view of a model, since all that it keeps is known by an entry's version."""

    def __init__(self, part: SensesPart, spaces: Spaces) -> None:
        self.part, self._spaces, self.thesaurus = part, spaces, Thesaurus(part, spaces)
        self._lines, self._indexes = Recent[Lines](_QUERIES_KEPT), Recent[LineIndex](_QUERIES_KEPT)
        self._located, self._words = dict[str, LocatedEntry](), Recent[Word](_WORDS_KEPT)
        self._queries, self._findable = Recent[Query](1000), dict[str, bool]()
        self._codes = Recent[np.ndarray](_LISTS_OF_CODES_KEPT)
        self._followed: dict[LineKey, int] = {}

    def __reduce__(self) -> tuple[type, tuple[SensesPart, Spaces]]:
        return WordCache, (self.part, self._spaces)

    @property
    def corpus(self) -> Corpus:
        if not self.part.corpus:
            raise PolysemeError("This needs the corpus's text, which `polyseme reread INPUT --model DIR` adds.")
        return self.part.corpus

    def query(self, name: str) -> Query:
        about = self.part.trained.vocabulary, self.part.corpus, self.part.language
        return self._queries.get(name, lambda: query_of(name, *about))

    def own_query(self, name: str) -> Query | None:
        """None if this model cannot find the entry's word, as when a query has a tag and the corpus no longer does."""
        if name not in self._findable:
            try:
                query = self.query(name)
                self._findable[name] = bool(
                    self.corpus.find(query).size if self.part.corpus else self.part.draft(query)
                )
            except PolysemeError:
                self._findable[name] = False
        return self.query(name) if self._findable[name] else None

    def codes(self, query: Query) -> np.ndarray:
        return self._codes.get(query, lambda: self.corpus.find(query).codes)

    def lines(self, query: Query, encoder: Encoder) -> Lines:
        return self._lines.get((query, encoder.id), lambda: Lines(self.corpus, encoder, query))

    def index(self, query: Query) -> LineIndex:
        return self._indexes.get(
            query, lambda: LineIndex(self.corpus, self._prints, query.name, self.corpus.find(query))
        )

    def located(self, entry: Entry) -> LocatedEntry:
        last = self._located.get(entry.word)
        if not (last and last.entry.version == entry.version):
            if last and self.part.corpus and entry.has_only_answers_since(last.entry):
                keys, known = [one.line for one in entry.annotations[len(last.entry.annotations) :]], last.codes
            else:
                last, keys, known = None, entry.keys if self.part.corpus else [], {}
            found = {key.id: code for key in keys if (code := self._code(key)) >= 0}
            last = self._located[entry.word] = LocatedEntry(entry, {**known, **found}, last)
        return last

    def word(self, query: Query, entry: Entry, store: Store) -> Word:
        """The entry is the query's own, or a related query's."""
        if self.part.corpus:
            return self._words.get((query, entry.version), lambda: self._with_lines(query, self.located(entry), True))
        return self._words.get((query, entry.version), lambda: self._without_lines(query, entry, store))

    def unedited(self, query: Query, *, read: bool = True) -> Word:
        """As the model drafts it. Unless it may `read`, only what the model has saved is known of it."""

        def make() -> Word:
            if not (draft := self.part.draft(query, read=read)):
                raise UnknownWordError(query.name)
            ids = self._drafted_ids(query, draft)
            supports, encoder = [profile.support for profile in draft.profiles], self.part.encoder()
            body = self.draft_body(query, encoder, ids, supports, draft.centroids, draft.members)
            start = Step(query.name, "uses", "start", json.dumps(body | {"too_few_uses": draft.too_few_uses}))
            located = LocatedEntry(Entry.of([start]), {})
            if self.part.corpus and read:
                return self._with_lines(query, located, False)
            fitting = _stored_fitting(located, encoder, None)
            return Word(query, self.part.trained, fitting, False, None, _counted(draft, ids))

        return self._words.get((query, read), make)

    def draft_body(
        self,
        query: Query,
        encoder: Encoder,
        ids: Sequence[str],
        supports: Sequence[float],
        centroids: Centroids | None,
        members: Sequence[Sequence[int]] = (),
    ) -> dict[str, Any]:
        """A draft as an entry stores it, but for its lines."""
        wordings = self.thesaurus.wordings(query, encoder, centroids.means if centroids else None)
        senses = zip(ids, wordings, supports, members or [()] * len(ids), strict=True)
        return {
            "senses": [
                {"id": sense, "automatic": wording.label, "support": float(support), "members": own}
                for sense, wording, support, own in senses
            ],
            "centroids": centroids.to_json() if centroids else None,
            "encoder": encoder.id,
            "fast": encoder.fast.id,
            "source": self.part.source,
            "version": _VERSION,
            "seed": self.part.trained.settings.seed,
        }

    def textless(self, word: Word) -> tuple[str, bytes]:
        """All that the word will need once the text is gone, and the key under which it is looked for."""
        codes, fitting = word.located.codes, word.fitting
        readings = fitting.read(np.unique(np.fromiter(codes.values(), np.int64)))
        return self._textless_key(word.encoder), Textless(codes, readings, fitting.centre(), word.counted).packed()

    def _drafted_ids(self, query: Query, draft: Draft) -> list[str]:
        return [draft_id(self.part.source, query.name, members[0]) for members in draft.members]

    def _textless_key(self, encoder: Encoder) -> str:
        return f"{self.part.trained.id} {encoder.id}"

    def _with_lines(self, query: Query, located: LocatedEntry, edited: bool) -> Word:
        """It is fitted as the entry's own word, so that a related query has the same tagger."""
        encoder = self.part.encoder(located.entry.encoder)
        own = self.lines(self.query(located.entry.word) if edited else query, encoder)
        fitting = Fitting(located, encoder, own.read, own.centre, own.taggers)
        return Word(query, self.part.trained, fitting, edited, self.lines(query, encoder), None)

    def _without_lines(self, query: Query, entry: Entry, store: Store) -> Word:
        """Each sense that was counted, for the entry or else the model, goes to the sense that now has its lines."""
        encoder, draft = self.part.encoder(entry.encoder), self.part.draft(query)
        kept = Textless.unpack(packed) if (packed := store.readings(entry.word, self._textless_key(encoder))) else None
        fitting = _stored_fitting(LocatedEntry(entry, kept.codes if kept else {}), encoder, kept)
        assert draft
        ids = self._drafted_ids(query, draft)
        counted, parts = kept.counted if kept else _counted(draft, ids), dict[str, list[str]]()
        for sense in counted.profiles:
            if (heir := entry.heir(sense)) not in entry.senses and (tagger := fitting.tagger).senses:
                known = sense in counted.means and (kept or not entry.encoder)
                heir = tagger.senses[int(tagger.scores(counted.means[sense][None]).argmax()) if known else 0]
            parts.setdefault(heir, []).append(sense)
        profiles: dict[str, Profile] = {}
        means: dict[str, np.ndarray] = {}
        for sense in entry.senses:
            own = [counted.profiles[one] for one in parts.get(sense, [])]
            profiles[sense] = added_up(own, self.part.trained.settings.topics)
            if own and counted.means and (kept or not entry.encoder):
                weights = [profile.uses + 0.5 for profile in own]
                means[sense] = np.average([counted.means[one] for one in parts[sense]], axis=0, weights=weights)
        return Word(query, self.part.trained, fitting, True, None, Counted(profiles, means, counted.scale))

    def _code(self, key: LineKey) -> int:
        if key.corpus == self.corpus.id:
            return key.code
        if key not in self._followed:
            index = self.index(query) if (query := self.own_query(key.query)) else None
            row = index.row_of(key.marks) if index else -1
            self._followed[key] = int(index.uses.take(np.array([row])).codes[0]) if index and row >= 0 else -1
        return self._followed[key]

    @cached_property
    def _prints(self) -> Fingerprints:
        return Fingerprints(self.corpus)


def _counted(draft: Draft, ids: Sequence[str]) -> Counted:
    means = dict(zip(ids, draft.centroids.means, strict=True)) if draft.centroids else {}
    return Counted(dict(zip(ids, draft.profiles, strict=True)), means, draft.scale)


def _stored_fitting(located: LocatedEntry, encoder: Encoder, kept: Textless | None) -> Fitting:
    """Only the lines that were `kept` can be asked for, since no others are located."""
    nothing = np.zeros((1, encoder.width), np.float32)
    codes, readings = np.unique(list(located.codes.values())), kept.readings if kept else nothing
    return Fitting(
        located, encoder, lambda some: readings[rows_among(some, codes)], lambda: kept.centre if kept else nothing[0]
    )
