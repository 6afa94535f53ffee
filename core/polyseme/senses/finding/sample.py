"""Some uses of a word, read and ready to be clustered."""

from dataclasses import dataclass, replace

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses, Windows
from polyseme.encoders.reader import Reader
from polyseme.text.tokenised import CAPITAL, GAP, REPEAT, SENTENCE

# Senses are found in this many of a word's uses.
SAMPLED_USES = 2400

_BY_USE = ("rows", "documents", "around", "readings", "compared", "capitals")


def evenly(size: int, most: int) -> np.ndarray:
    """At most so many rows, spread over the whole corpus. They are the same on every run."""
    return np.arange(min(size, most)) * size // max(min(size, most), 1)


def capitals_of(windows: Windows, *, trusting: bool = False) -> np.ndarray:
    """1 for a use with a capital, and 0 for one without. NaN where that says nothing, as at a sentence's start.

    Unless `trusting`, it says nothing either in a window with no capital at all, which may have been lower-cased.
    """
    own = windows.own_marks & CAPITAL > 0
    cased = trusting | own | ((windows.marks & CAPITAL > 0) & (windows.words >= 0)).any(axis=1)
    return np.where(cased & (windows.own_marks & GAP < SENTENCE), own, np.nan)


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
    def draw(cls, corpus: Corpus, uses: Uses, reader: Reader, own: list[int], most: int = SAMPLED_USES) -> "Sample":
        """Copies of earlier sentences are left out, and so are uses with no context."""
        rows = evenly(uses.size, 20 * most)
        rows = rows[corpus.marks(uses.places[rows]) & REPEAT == 0]
        return cls.of(corpus, uses, rows[evenly(len(rows), most)], reader, own)

    @classmethod
    def of(cls, corpus: Corpus, uses: Uses, rows: np.ndarray, reader: Reader, own: list[int]) -> "Sample":
        """Of those of these rows that have a context."""
        windows = corpus.windows(uses.take(rows))
        around = reader.words_around(windows)
        readings, documents = reader.read_around(around, own), corpus.documents_of(uses.places[rows])
        sample = cls(rows, documents, around, readings, readings, capitals_of(windows), own)
        readable = np.flatnonzero(sample.readings.any(axis=1))
        return sample if len(readable) == len(sample) else sample.take(readable)

    @property
    def known_capitals(self) -> np.ndarray:
        """With the share of the others where a use's says nothing."""
        telling = ~np.isnan(self.capitals)
        return np.where(telling, self.capitals, self.capitals[telling].mean() if telling.any() else 0)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: np.ndarray) -> "Sample":
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_USE})

    def joined(self, other: "Sample") -> "Sample":
        arrays = {name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in _BY_USE}
        return Sample(**arrays, own=self.own + other.own)
