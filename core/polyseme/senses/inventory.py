"""What every way of finding senses offers. The rest of Polyseme sees senses only through these."""

import hashlib
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from polyseme.corpus.stream import Stream, Uses
from polyseme.errors import PolysemeError
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.entry import Entry
from polyseme.senses.ranking import Ranking
from polyseme.senses.sense import By, Sense, Senses
from polyseme.senses.sense_map import Point
from polyseme.spaces.trained import Citation, Example
from polyseme.text.context import Context
from polyseme.text.query import Query

# Pages call a use unsure unless one sense is this likely. By topics, it then gets none.
SURE = 0.6
# A sense itself, its id, its label, or its number from 1.
SenseGiven = Sense | str | int


class Heading(NamedTuple):
    """What a sense is called, which is known before anything is counted. The fields are those of `Sense`."""

    id: str
    label: str
    named: bool = False
    definition: str = ""
    owned: bool = False
    annotated: int = 0


class Tags(NamedTuple):
    """For each use: its sense, or -1 for none; `probabilities` (uses, senses); and how typical it is."""

    senses: np.ndarray
    probabilities: np.ndarray
    typicality: np.ndarray

    @classmethod
    def of(cls, probabilities: np.ndarray, typicality: np.ndarray) -> "Tags":
        senses = np.where(probabilities.max(axis=1) >= SURE, probabilities.argmax(axis=1), -1)
        return cls(senses, probabilities, typicality)

    @classmethod
    def of_one_sense(cls, uses: int) -> "Tags":
        return cls.of(np.ones((uses, 1)), np.ones(uses))


class Occurrences(NamedTuple):
    """Where one sense occurs, clearest first."""

    examples: list[Example]
    documents: list[Citation]


class Inventory(Protocol):
    """One word's senses: its entry's if it has one, and otherwise the model's draft."""

    @property
    def headings(self) -> list[Heading]:
        """In the order of `senses`."""

    @property
    def senses(self) -> Senses:
        """Most used first."""

    @property
    def vectors(self) -> np.ndarray:
        """(senses, d): each sense's unit vector in the unified space."""

    @property
    def topic_mix(self) -> np.ndarray:
        """(senses, topics): how the word's use is divided among them."""

    def assign(self, contexts: Sequence[Context]) -> np.ndarray:
        """(contexts, senses) probabilities. With no evidence they are the senses' shares.

        Those of a use that is unlike all the word's lines add up to less than a half.
        """

    def saved_occurrences(self) -> list[Occurrences]:
        """What the model knows, without its text, of where each sense occurs."""

    def tag(self, text: Stream, uses: Uses, *, typicality: bool = False) -> Tags:
        """Of uses in the model's corpus, or in new text. An only sense's lines are read only for their `typicality`."""


class Method(Protocol):
    """One way of finding senses, in one model."""

    @property
    def by(self) -> By: ...

    @property
    def part_name(self) -> str:
        """The part of the model that holds its ranking."""

    @property
    def follows_alignment(self) -> bool: ...

    @property
    def ranking(self) -> Ranking:
        """Of the vocabulary, as drafted."""

    def with_book(self, book: Book) -> Self: ...

    def inventory(self, query: Query, *, read: bool = True) -> Inventory:
        """Unless it may `read` the uses, a word that has no entry is as the model saved it."""

    def entry(self, query: Query) -> Entry | None:
        """The one that answers for the query."""

    def follows(self, entry: Entry) -> bool:
        """Whether anything in this model stands for the entry's senses. After a new build, nothing may."""

    def draft(self, query: Query) -> dict[str, Any]:
        """The senses that the query shows now, as the step with which its entry starts."""

    def counted_senses(self, query: Query) -> tuple[np.ndarray, np.ndarray, float] | None:
        """Some lines' codes, their senses' ids, and how many lines each stands for. None if it counts no lines."""

    def points(self, words: np.ndarray) -> Iterator[Point]:
        """The saved senses of the words with these ids, for the map."""

    def words_led_by(self, topic: int) -> np.ndarray:
        """The ids of the split words with a sense that is used in this topic more than in any other."""

    def false_discovery_rates(self, scores: np.ndarray) -> np.ndarray | None:
        """Of the ranking's words that score as well as each of these; None with no control that applies."""


def draft_id(source: str, word: str, member: int) -> str:
    """A drafted sense has its id before its word has an entry. Another draft's senses have other ids."""
    return "s" + hashlib.sha256(ascii((source, word, member)).encode()).hexdigest()[:7]


def sense_place(headings: Sequence[Heading], given: SenseGiven, word: str) -> int:
    """Counted from 0."""
    if isinstance(given, Integral) and 1 <= int(given) <= len(headings):
        return int(given) - 1
    wanted = given.id if isinstance(given, Sense) else " ".join(str(given).split())
    for field in ("id", "label") if not isinstance(given, Integral) else ():
        for place, heading in enumerate(headings):
            if getattr(heading, field).casefold() == wanted.casefold():
                return place
    listed = "; ".join(f"{number}. {heading.label}" for number, heading in enumerate(headings, start=1))
    raise PolysemeError(f"“{word}” has no sense “{getattr(given, 'label', given)}”. Its senses are now: {listed}.")


def holders(senses: Senses) -> dict[int, int]:
    """For each member, the place of the sense that holds it."""
    return {member: number for number, sense in enumerate(senses) for member in sense.members}


def main_senses(inventory: Inventory) -> np.ndarray:
    """For each topic, the place of the sense that is used most in it."""
    return inventory.topic_mix.argmax(axis=0)
