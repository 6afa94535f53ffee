"""Some uses of a word, read and ready to be clustered."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses, Windows
from polyseme.encoders.reader import Reader
from polyseme.maths.vectors import have_length
from polyseme.text.tokenised import CAPITAL, GAP, REPEAT, SENTENCE

# Senses are found in this many of a word's uses.
SAMPLED_USES = 2400


def evenly(size: int, most: int) -> np.ndarray:
    """At most so many rows, spread over the whole corpus. They are the same on every run."""
    return np.arange(min(size, most)) * size // max(min(size, most), 1)


def capitals_of_tokens(marks: np.ndarray) -> np.ndarray:
    """1 for a token with a capital, and 0 for one without. NaN where that says nothing, as at a sentence's start."""
    return np.where(marks & GAP < SENTENCE, marks & CAPITAL > 0, np.nan)


def capitals_of(windows: Windows) -> np.ndarray:
    """Of the uses. It says nothing either in a window with no capital at all, which may have been lower-cased."""
    cased = (windows.marks & CAPITAL > 0) & (windows.words >= 0)
    return np.where(
        cased.any(axis=1) | (windows.own_marks & CAPITAL > 0), capitals_of_tokens(windows.own_marks), np.nan
    )


def capitalised_share(capitals: np.ndarray) -> float:
    """Of those that say anything."""
    return float(np.count_nonzero(capitals == 1) / (np.count_nonzero(capitals >= 0) or 1))


def drawn_rows(corpus: Corpus, uses: Uses, most: int = SAMPLED_USES) -> np.ndarray:
    """Copies of earlier sentences are left out."""
    rows = evenly(uses.size, 20 * most)
    rows = rows[corpus.marks(uses.places[rows]) & REPEAT == 0]
    return rows[evenly(len(rows), most)]


@dataclass(frozen=True, eq=False)
class Sample:
    """For each of the `rows` of a word's uses: its document, the reader's words around it, and its reading.

    `compared` are the readings by which groups of uses are compared. They may have had the word's inflection taken out.
    """

    rows: np.ndarray
    documents: np.ndarray
    around: np.ndarray
    readings: np.ndarray
    compared: np.ndarray
    capitals: np.ndarray
    own: list[int]

    @classmethod
    def of(cls, corpus: Corpus, uses: Uses, rows: np.ndarray, reader: Reader, own: list[int]) -> "Sample":
        """Of those of these rows that have a context."""
        windows = corpus.windows(uses.take(rows))
        around = reader.words_around(windows)
        readings, documents = reader.read_around(around, own), corpus.documents_of(uses.places[rows])
        sample = cls(rows, documents, around, readings, readings, capitals_of(windows), own)
        return sample if (readable := have_length(readings)).all() else sample.take(readable)

    @property
    def known_capitals(self) -> np.ndarray:
        """With the share of the others where a use's says nothing."""
        return np.where(np.isnan(self.capitals), capitalised_share(self.capitals), self.capitals)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: np.ndarray) -> "Sample":
        return replace(self, **_each_array(lambda name: getattr(self, name)[rows], self))

    def joined(self, other: "Sample") -> "Sample":
        arrays = _each_array(lambda name: np.concatenate([getattr(self, name), getattr(other, name)]), self, other)
        return Sample(**arrays, own=list(dict.fromkeys(self.own + other.own)))


def _each_array(make: Callable[[str], np.ndarray], *sources: Sample) -> dict[str, Any]:
    """Mostly the readings are compared as they are, and then one copy serves for both."""
    arrays = {name: make(name) for name in ("rows", "documents", "around", "readings", "capitals")}
    as_they_are = all(source.compared is source.readings for source in sources)
    return arrays | {"compared": arrays["readings"] if as_they_are else make("compared")}
