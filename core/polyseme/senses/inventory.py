"""What every way of finding senses offers. The rest of Polyseme sees senses only through these."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from polyseme.corpus.stream import Stream, Uses
from polyseme.senses.ranking import Ranking
from polyseme.senses.sense import By, Senses
from polyseme.senses.sense_map import Point
from polyseme.spaces.trained import Document, Example
from polyseme.text.context import Context

# A use gets no sense unless one is at least this likely.
SURE = 0.6


class Tags(NamedTuple):
    """For each use: its sense, or -1 if the model is unsure; `probabilities` (uses, senses); and how typical it is."""

    senses: np.ndarray
    probabilities: np.ndarray
    typicality: np.ndarray

    @classmethod
    def of(cls, probabilities: np.ndarray, typicality: np.ndarray) -> "Tags":
        senses = np.where(probabilities.max(axis=1) >= SURE, probabilities.argmax(axis=1), -1)
        return cls(senses, probabilities, typicality)

    @classmethod
    def none(cls) -> "Tags":
        return cls.of(np.ones((0, 1)), np.zeros(0))


class Occurrences(NamedTuple):
    """Where one sense occurs, clearest first."""

    examples: list[Example]
    documents: list[Document]


class Inventory(Protocol):
    """One word's senses, with a user's corrections."""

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
        """(contexts, senses) probabilities. With no evidence they are the senses' shares."""

    def saved_occurrences(self) -> list[Occurrences]:
        """What the model knows, without its text, of where each sense occurs."""

    def tag(self, text: Stream, uses: Uses, *, typicality: bool = False) -> Tags:
        """Of uses in the model's corpus, or in new text. An only sense's uses are read only for their `typicality`."""


class Method(Protocol):
    """One way of finding senses, in one model."""

    @property
    def by(self) -> By: ...

    @property
    def ranking(self) -> Ranking:
        """Of the vocabulary, as saved, before any corrections."""

    def inventory(self, word: str) -> Inventory:
        """Of a word as people type it."""

    def points(self, words: np.ndarray) -> Iterator[Point]:
        """The saved senses of the words with these ids, for the map."""

    def words_led_by(self, topic: int) -> np.ndarray:
        """The ids of the split words with a sense that is used in this topic more than in any other."""

    def false_discovery_rates(self, scores: np.ndarray) -> np.ndarray | None:
        """Of the ranking's words that score as well as each of these; None with no control that applies."""


def holders(senses: Senses) -> dict[int, int]:
    """For each member, the place of the sense that holds it."""
    return {member: number for number, sense in enumerate(senses) for member in sense.members}


def main_senses(inventory: Inventory) -> np.ndarray:
    """For each topic, the place of the sense that is used most in it."""
    return inventory.topic_mix.argmax(axis=0)
