"""The readings that a build made to find senses, left in the user's cache so that a ranking of change reads less."""

import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.encoders.reader import Reader
from polyseme.storage.cache import cache_file, read_cached, write_cached
from polyseme.storage.encoding import pack_lines, quantise, restore, unpack_lines
from polyseme.text.query import Query

# The cache holds this many pieces in all, of some 10 MB each. A build that would leave more leaves none.
MOST_PIECES = 24

# Raise this with any change to how the fast encoders read.
_READING_VERSION = 1

# Some of one word's places, rising, and their readings as `quantise` stores them.
Stored = tuple[np.ndarray, np.ndarray]


class SharedReadings:
    """Gives the same readings whether or not any were left: those that are made afresh are rounded alike."""

    def __init__(self, corpus: Corpus, reader: Reader) -> None:
        self._corpus, self._reader, self._words = corpus, reader, dict[str, Stored]()

    def leave(self, piece: int, samples: Mapping[str, Stored]) -> None:
        if samples:
            places, readings = map(np.concatenate, zip(*samples.values(), strict=True))
            about = {"words": pack_lines(samples), "sizes": np.array([len(own) for own, _ in samples.values()])}
            write_cached(self._files()[piece], about | {"places": places, "readings": readings}, MOST_PIECES)

    def fetch(self) -> None:
        """Takes in whatever was left."""
        for piece in filter(None, map(read_cached, self._files())):
            sizes, places, readings = piece["sizes"], piece["places"], piece["readings"]
            for word, end, size in zip(unpack_lines(piece["words"]), sizes.cumsum(), sizes, strict=True):
                self._words[word] = places[end - size : end], readings[end - size : end]

    def read(self, query: Query, uses: Uses) -> np.ndarray:
        stored, new = np.empty((uses.size, self._reader.width), np.int8), np.arange(uses.size)
        if query.is_word and query.name in self._words:
            places, readings = self._words[query.name]
            rows = places[:-1].searchsorted(uses.places)
            stored, new = readings[rows], np.flatnonzero(places[rows] != uses.places)
        if len(new):
            stored[new] = stored_form(self._reader.read(self._corpus, uses.take(new), query))
        return restore(stored, self._reader.width)

    def _files(self) -> list[Path]:
        corpus = self._corpus
        text = zlib.crc32(corpus.tokens.data), zlib.crc32(corpus.lexicon.packed.data), len(corpus.tokens)
        reader = self._reader.id, self._reader.rough, zlib.crc32(self._reader.vocabulary.counts.data)
        return [cache_file("build-readings", _READING_VERSION, text, reader, piece) for piece in range(MOST_PIECES)]


def stored_form(readings: np.ndarray) -> np.ndarray:
    return quantise(readings, "int8")
