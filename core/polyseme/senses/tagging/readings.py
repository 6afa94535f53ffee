"""One query's uses with their readings, which are kept, so that edits, lines and timelines read nothing twice."""

import threading
from functools import cached_property

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.protocol import UseEncoder
from polyseme.senses.finding.finder import COUNTED_USES
from polyseme.senses.finding.sample import capitals_of, evenly
from polyseme.senses.tagging.tagger import Read
from polyseme.text.query import Query

# Some 60 MB. Any further uses are read each time.
_MOST_KEPT = 120_000
_LENGTH_BITS = 8


def codes_of(uses: Uses) -> np.ndarray:
    """A number for each line, which is the same in any query that finds it, and rises through the text."""
    return uses.places.astype(np.int64) << _LENGTH_BITS | uses.lengths


def uses_of(codes: np.ndarray) -> Uses:
    return Uses(codes >> _LENGTH_BITS, codes & ((1 << _LENGTH_BITS) - 1))


def rows_among(codes: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Where each code stands `among` some rising ones; -1 if it does not."""
    rows = np.searchsorted(among, codes).clip(max=len(among) - 1)
    return np.where(among[rows] == codes, rows, -1) if len(among) else np.full(len(codes), -1)


def read_anew(encoder: UseEncoder, query: Query, text: Stream, uses: Uses) -> Read:
    return Read(encoder.read(text, uses, query), capitals_of(text.windows(uses)))


class Readings:
    """`counted` are the rows from which counts are taken: all of them, or an even sample of very many."""

    def __init__(self, corpus: Corpus, encoder: UseEncoder, query: Query) -> None:
        self.corpus, self.query, self._encoder = corpus, query, encoder
        self.uses = corpus.find(query)
        self.codes, self.counted = codes_of(self.uses), evenly(self.uses.size, COUNTED_USES)
        room = min(self.uses.size, _MOST_KEPT)
        self._kept = Read(np.empty((room, encoder.width), np.float32), np.empty(room))
        # The last slot answers for a line that is not the query's, whose row is -1.
        self._slots, self._filled, self._lock = np.full(self.uses.size + 1, -1, np.int32), 0, threading.Lock()

    @cached_property
    def centre(self) -> np.ndarray:
        vectors = self.read(self.uses.take(self.counted)).vectors
        return vectors.sum(axis=0) / np.float32(max(vectors.any(axis=1).sum(), 1))

    def read(self, uses: Uses) -> Read:
        """Of any lines of the corpus."""
        rows = rows_among(codes_of(uses), self.codes)
        slots = self._slots[rows]
        read = Read(np.empty((uses.size, self._encoder.width), np.float32), np.empty(uses.size))
        for own, kept in zip(read, self._kept, strict=True):
            own[slots >= 0] = kept[slots[slots >= 0]]
        if len(new := np.flatnonzero(slots < 0)):
            read.vectors[new], read.capitals[new] = read_anew(self._encoder, self.query, self.corpus, uses.take(new))
            self._keep(rows[new], read.take(new))
        return read

    def _keep(self, rows: np.ndarray, read: Read) -> None:
        with self._lock:
            own = np.flatnonzero((rows >= 0) & (self._slots[rows] < 0))[: len(self._kept.capitals) - self._filled]
            slots = self._filled + np.arange(len(own))
            self._kept.vectors[slots], self._kept.capitals[slots] = read.take(own)
            self._slots[rows[own]], self._filled = slots, self._filled + len(own)
