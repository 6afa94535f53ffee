"""What a model folder holds, opened. `Model` offers the public calls on it, and `analysis` asks its questions."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np

from polyseme.alignment.aligning import UnifiedSpace, align
from polyseme.alignment.anchoring import Anchoring
from polyseme.corpus.asking import query_of
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.errors import ModelWarning, PolysemeError, UnknownWordError
from polyseme.senses.by_topics.derived import Derived, provenance
from polyseme.senses.by_topics.method import ByTopics
from polyseme.senses.by_topics.ranking import Control
from polyseme.senses.by_uses.cache import WordCache
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.by_uses.word import Word
from polyseme.senses.dictionary.glossing import Glossary
from polyseme.senses.dictionary.sources import Dictionary
from polyseme.senses.drafts.part import SensesPart
from polyseme.senses.editing.editor import Editor
from polyseme.senses.editing.line_editor import LineEditor
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.entry import Entry
from polyseme.senses.entries.store import DamagedStoreError, Store
from polyseme.senses.entries.verdicts import LocatedEntry
from polyseme.senses.finding import finder
from polyseme.senses.inventory import Inventory, Method
from polyseme.senses.migration import migrated, old_edits
from polyseme.senses.ranking import Ranking
from polyseme.senses.sense import By, Senses
from polyseme.senses.sense_map import SenseMap
from polyseme.similarity.metrics import Metric, blended_vectors, global_vectors, topic_weighted_vectors
from polyseme.spaces.trained import Trained
from polyseme.spaces.vectors import Spaces, open_spaces
from polyseme.storage.cache import demo_folder
from polyseme.storage.folder import Part, open_part, publish_model, publish_parts, read_manifest, reporting_damage
from polyseme.storage.provenance import MadeFrom
from polyseme.storage.recent import Recent, lazy
from polyseme.text.context import Context
from polyseme.text.query import Query
from polyseme.text.tokeniser import Tokeniser
from polyseme.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from polyseme.encoders.birae.encoder import BiRae

NO_TEXT = (
    "This model does not keep its corpus's text, and so has no lines. `polyseme reread INPUT --model DIR` adds the "
    "text to a model of yours, and `polyseme example` builds one that has it."
)

_NO_SENSES_BY_USES = "This model has senses by topics only. `polyseme reread INPUT --model DIR` finds those by uses."
_WORDS_IN_A_TOPIC_NAME = 3
_INVENTORIES_KEPT = 64
_CURES = {
    "birae": "`polyseme birae`",
    "control": "a build with a control",
    "corpus": "`polyseme reread`",
    "derived": "`polyseme refresh`",
    "map": "`polyseme refresh`",
    "planted": "a build with planted words",
    "senses": "`polyseme refresh` or, in a model with no text, `polyseme reread`",
    "wordnet": "`polyseme refresh` with WordNet's folder",
}


def open_contents(path: str | PathLike[str] | None = None) -> "Contents":
    """Opens a model folder, or with no path the demo, and warns of each part that is damaged or stale."""
    contents = Contents.open(demo_folder() if path is None else Path(path).expanduser().absolute())
    for problem in contents.problems:
        warnings.warn(problem, ModelWarning, stacklevel=3)
    return contents


def cure(part: str) -> str:
    return f"It is made again by {_CURES.get(part, '`polyseme evaluate`')}."


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """An opened model. `parts` has every sound part but the trained one, and `damaged` says what ails the others.

    `space` is the alignment in use, which after `realigned` is not the one that `derived` was saved under. `by` is the
    kind of sense in use. `book` has the entries as `store` held them at one moment, and `current` moves on from there.
    """

    folder: Path
    trained: Trained
    derived: Derived
    space: UnifiedSpace
    parts: dict[str, Part]
    damaged: dict[str, str]
    store: Store
    book: Book
    by: By
    _corpus: Corpus | None
    _words: WordCache | None

    @classmethod
    def open(cls, folder: Path) -> Self:
        parts, damaged = {}, {}
        with reporting_damage(folder):
            manifest = read_manifest(folder)
            trained = Trained(open_part(folder, manifest, "trained"))
            for entry in [entry for entry in manifest["parts"] if entry != "trained"]:
                name = entry.removeprefix("added-")
                try:
                    parts[name] = open_part(folder, manifest, entry)
                except PolysemeError as error:
                    damaged[name] = f"{error} {cure(name)}"
            if "derived" in damaged:
                raise PolysemeError(damaged["derived"])
            drafted = replace(cls.of_parts(folder, trained, parts), damaged=damaged)
        return drafted.with_saved_entries()

    @classmethod
    def of_parts(cls, folder: Path, trained: Trained, parts: dict[str, Part]) -> Self:
        """Puts a model together from its parts, with nothing of a user's."""
        derived = Derived.from_part(parts["derived"], trained)
        corpus = Corpus(parts["corpus"]) if "corpus" in parts else None
        senses = SensesPart(parts["senses"], trained, corpus) if "senses" in parts else None
        words = WordCache(senses, derived.space.spaces) if senses else None
        by: By = "uses" if senses else "topics"
        return cls(folder, trained, derived, derived.space, parts, {}, Store(None), Book(), by, corpus, words)

    def with_saved_entries(self) -> Self:
        """Adds the folder's entries. An earlier format's corrections become entries in memory, until a change."""
        store = Store(None if self.is_demo else self.folder)
        if not store.exists and (edits := old_edits(self.folder, self.trained.id)):
            queries = {edit.word: self.query(edit.word) for edit in edits}
            by_uses = self._by_uses if self._words else None
            store = migrated(edits, queries, self.trained.id, self.using("topics").method, by_uses).copy(self.folder)
        return self.with_store(store)

    def with_store(self, store: Store) -> Self:
        try:
            return replace(self, store=store, book=store.book())
        except DamagedStoreError as error:
            return replace(self, store=store, book=Book(), damaged=self.damaged | {"entries": str(error)})

    def current(self) -> Self:
        """This model with every change to its entries that has been made since, here or by another program."""
        if "entries" in self.damaged or (book := self.store.book()) is self.book:
            return self
        return replace(self, book=book)

    @property
    def kinds(self) -> list[By]:
        """The kinds of sense on offer, the default first."""
        return ["topics"] if not self._words else ["uses", "topics"] if len(self.trained.topics) else ["uses"]

    @property
    def vocabulary(self) -> Vocabulary:
        return self.trained.vocabulary

    @property
    def tokeniser(self) -> Tokeniser:
        return self.trained.vocabulary.tokeniser

    @property
    def is_demo(self) -> bool:
        return self.folder.resolve() == demo_folder().resolve()

    @cached_property
    def topic_names(self) -> list[str]:
        automatic = self.trained.topic_model.groups or self.trained.top_words(_WORDS_IN_A_TOPIC_NAME)
        given = self.book.topic_names(self.trained.id)
        return [given.get(topic) or name for topic, name in enumerate(automatic)]

    @cached_property
    def birae(self) -> "BiRae":
        from polyseme.encoders.birae.encoder import BiRae

        missing = "This model has no Bi-RAE weights; add them with `polyseme birae INPUT --model DIR`."
        return BiRae.from_part(self.part("birae", missing), self.trained)

    @property
    def has_text(self) -> bool:
        return "corpus" in self.parts

    @property
    def corpus(self) -> Corpus:
        if self._corpus is None:
            raise PolysemeError(self.damaged.get("corpus", NO_TEXT))
        return self._corpus

    @property
    def language(self) -> str:
        """The language that was given, or English for a corpus that the demo's reader covers, or else ""."""
        return self.parts["senses"].info["language"] if "senses" in self.parts else self.trained.settings.language

    def count(self, word: str) -> int:
        """How often a folded word occurs. With no text, only the vocabulary's words are known."""
        if self.has_text:
            number = self.corpus.lexicon.id(word)
            return int(self.corpus.lexicon.counts[number]) if number >= 0 else 0
        (number,) = self.vocabulary.ids([word])
        return int(self.vocabulary.counts[number]) if number >= 0 else 0

    @property
    def guessing_birae(self) -> "BiRae | None":
        """The Bi-RAE, if it guesses words. Only that variant lies in the global space, and helps other parts."""
        usable = "birae" in self.parts and self.birae.settings.predict and self.birae.settings.residual
        return self.birae if usable else None

    @property
    def monosemous(self) -> np.ndarray | None:
        """WordNet's flag for each word, if the model carries it."""
        return self.parts["wordnet"].arrays["monosemous"] if "wordnet" in self.parts else None

    @cached_property
    def sense_map(self) -> SenseMap | None:
        """The map, or None if it is not wanted or not yet drawn. Format 1 kept it in the derived part."""
        if self.derived.with_map and "map" in self.parts and not self.saved.is_stale("map"):
            return SenseMap.from_part(self.parts["map"])
        return SenseMap.from_format_1(self.parts["derived"])

    def part(self, name: str, missing: str) -> Part:
        if name not in self.parts:
            raise PolysemeError(self.damaged.get(name, missing))
        return self.parts[name]

    def context(self, word: str, text: str) -> Context:
        return Context.find(self.query(word), text, self.tokeniser)

    def query(self, typed: str) -> Query:
        return query_of(typed, self.vocabulary, self._corpus, self.language)

    def uses_of_known(self, typed: str) -> Uses:
        """A query's uses in the corpus. Raises `UnknownWordError` if it has none."""
        if not (uses := self.corpus.find(self.query(typed))).size:
            raise UnknownWordError(typed, self.vocabulary.close_spellings(typed))
        return uses

    @cached_property
    def method(self) -> Method:
        if self.by == "uses":
            return self._by_uses
        applies = "control" in self.parts and not (self.saved.is_stale("control") or self.saved.is_stale("derived"))
        control = Control.from_part(self.parts["control"]) if applies else None
        return ByTopics(self.space, self.derived, control, self.book, self.topic_names)

    @cached_property
    def _by_uses(self) -> ByUses:
        if not self._words:
            raise PolysemeError(self.damaged.get("senses", _NO_SENSES_BY_USES))
        return ByUses(self._words, self.space.spaces, self.book, self.store, self.topic_names)

    @property
    def senses_part(self) -> SensesPart:
        return self._by_uses.cache.part

    def word(self, typed: str) -> Word:
        """A word's lines, entry and tagger. They are those of its senses by uses, whatever the kind in use."""
        with self._suggesting(typed):
            return self._by_uses.word(self.query(typed))

    def glossary(self, word: str, dictionary: Dictionary) -> Glossary | None:
        """Matches a word's senses by uses with the dictionary's."""
        return self._by_uses.inventory(self.query(word)).glossary(dictionary, self.using("uses").senses(word))

    def located(self, entry: Entry) -> LocatedEntry:
        return self._by_uses.cache.located(entry)

    def keep_readings(self) -> None:
        """Saves with each entry what it will need once the text is gone."""
        entries = (self.book.entry(word, "uses") for word in self.book.words("uses"))
        words = [entry.word for entry in entries if entry and self._by_uses.follows(entry)]
        kept = {word: self._by_uses.cache.textless(self.word(word)) for word in words}
        with self.store.writing() as transaction:
            for word, (key, arrays) in kept.items():
                transaction.keep_readings(word, key, arrays)

    @property
    def has_lines(self) -> bool:
        """Whether its senses are made of lines that it can show, so that people can move and annotate those."""
        return self.by == "uses" and self.has_text

    def editor(self, annotator: str = "") -> Editor:
        return Editor(self.method, self.store, annotator)

    def line_editor(self, annotator: str = "") -> LineEditor:
        self.part("corpus", NO_TEXT)
        return LineEditor(self._by_uses, self.store, annotator)

    def version_of(self, word: str) -> tuple[str, ...]:
        """A key that changes whenever the word's senses or tags may."""
        return entry.version if (entry := self.method.entry(self.query(word))) else ()

    def senses(self, word: str, *, read: bool = True) -> Senses:
        return self.inventory(word, read=read).senses

    def inventory(self, word: str, *, read: bool = True) -> Inventory:
        """A word's senses, of the kind in use. Lists of many words do not `read` them, and get what was saved."""
        with self._suggesting(word):
            return self._inventories.get((word, read), lambda: self.method.inventory(self.query(word), read=read))

    @contextmanager
    def _suggesting(self, word: str) -> Iterator[None]:
        try:
            yield
        except UnknownWordError as error:
            raise UnknownWordError(word, self.vocabulary.close_spellings(word)) from error

    @lazy
    def ranking(self) -> Ranking:
        """The saved ranking, with the senses of each word whose entry has other ones."""
        entries = (self.book.entry(word, self.by) for word in self.book.words(self.by) if word in self.vocabulary)
        words = [entry.word for entry in entries if entry and entry.regroups]
        ranking = self.method.ranking.copied() if words else self.method.ranking
        for word, number in zip(words, self.vocabulary.ids(words).tolist(), strict=True):
            if self.by == "uses":
                ranking.enter_pairs(number, *self._by_uses.inventory(self.query(word)).strengths)
            else:
                supports, kinds = zip(*((one.support, one.kind) for one in self.saved.senses(word)), strict=True)
                ranking.enter(number, np.array(supports), np.array(kinds) == "name")
        return ranking

    @cached_property
    def _inventories(self) -> Recent[Inventory]:
        return Recent(_INVENTORIES_KEPT)

    def vectors(self, contexts: Sequence[Context], metric: Metric = "default", components: int = 0) -> np.ndarray:
        if metric not in get_args(Metric):
            raise PolysemeError(f"{metric!r} is no metric; choose from {', '.join(get_args(Metric))}.")
        if components < 0 or (components and metric not in ("avgsimc", "maxsimc")):
            raise PolysemeError("`components` is a positive number, and smooths only the metrics avgsimc and maxsimc.")
        if metric == "default":
            birae = self.guessing_birae
            return blended_vectors(self.space, contexts, birae.vectors(contexts) if birae else None)
        if metric == "global":
            return global_vectors(self.space, contexts)
        if metric == "birae":
            return self.birae.vectors(contexts)
        return topic_weighted_vectors(self.space, contexts, components, likeliest=metric == "maxsimc")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name in self.__dataclass_fields__}

    def using(self, by: By | None) -> Self:
        """This model with senses of that kind."""
        if by is None or by == self.by:
            return self
        if by not in get_args(By):
            raise PolysemeError(f"Senses are by {' or by '.join(get_args(By))}, not by {by!r}.")
        if by == "uses":
            self.part("senses", _NO_SENSES_BY_USES)
        return self._with_other_senses

    @cached_property
    def _with_other_senses(self) -> Self:
        return replace(self, by="topics" if self.by == "uses" else "uses")

    @property
    def saved(self) -> Self:
        """This model under its saved alignment."""
        return self if self.space is self.derived.space else self._under_saved_alignment

    @cached_property
    def _under_saved_alignment(self) -> Self:
        return replace(self, space=self.derived.space)

    def realigned(self, anchoring: Anchoring) -> Self:
        """This model under another alignment. Senses by topics follow it; the ranking and the map stay as saved."""
        if anchoring == self.derived.space.anchoring:
            return self.saved
        return replace(self, space=align(self.unaligned_spaces(anchoring.centre), anchoring, self.monosemous))

    def unaligned_spaces(self, centre: bool) -> Spaces:
        saved = self.derived.space
        return saved.spaces if centre == saved.anchoring.centre else open_spaces(self.trained, centre)

    def as_drafted(self) -> Self:
        """This model with nothing of a user's."""
        return self.with_store(Store(None))

    def without(self, part: str) -> Self:
        return replace(self, parts={name: other for name, other in self.parts.items() if name != part})

    @cached_property
    def made_from(self) -> MadeFrom:
        """What a part that was made now would be made from."""
        birae, senses = (self.parts[name].id if name in self.parts else "" for name in ("birae", "senses"))
        return replace(provenance(self.space), birae=birae, clustering=finder.CLUSTERING_VERSION, senses=senses)

    def is_stale(self, part: str) -> bool:
        return MadeFrom.of(self.parts[part].info).is_outdated_by(self.made_from)

    @property
    def problems(self) -> list[str]:
        """What is damaged, and whether a ranking is stale. Any other stale part is marked where it is shown."""
        causes = {
            "derived": "The ranking by topics was made by an earlier version's method.",
            "senses": "The part with the senses by uses was made with an earlier method or earlier Bi-RAE weights.",
        }
        stale = [name for name in causes if name in self.parts and self.saved.is_stale(name)]
        return [*self.damaged.values(), *(f"{causes[name]} {cure(name)}" for name in stale)]

    def copy_to(self, folder: Path) -> None:
        """Saves the parts and the entries, even those that lie only in memory, in a new folder."""
        if folder.exists():
            raise PolysemeError(f"{folder} exists already, and was left alone.")
        parts = read_manifest(self.folder)["parts"]
        publish_model(folder, {name: (self.folder / part["folder"], part["info"]) for name, part in parts.items()})
        if self.book.steps:
            self.store.copy(folder).secure()

    def save_part(self, name: str, part: Part, *inputs: str) -> None:
        """Adds an optional part to the folder, or replaces it. `inputs` are the fields of `MadeFrom` that it needs."""
        publish_parts(self.folder, {f"added-{name}": part.made_from(self.made_from.only(*inputs))}, self.trained.id)
