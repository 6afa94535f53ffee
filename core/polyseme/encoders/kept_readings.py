"""Keeps a slow encoder's readings of a query in the user's cache, so that no use is read twice."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.encoders.protocol import Progress, UseEncoder
from polyseme.storage.cache import cache_file, read_cached, write_cached
from polyseme.storage.encoding import quantise, restore
from polyseme.text.query import Query

# Raise this with any change to what a pretrained encoder is given to read.
_READING_VERSION = 1
_QUERIES_KEPT = 2000
# Progress is told after each step, and the readings are saved after so many steps, or when the reading stops.
_USES_IN_A_STEP = 64
_STEPS_BETWEEN_SAVES = 8


class Readings(NamedTuple):
    """Some `rows` of a query's uses, rising, with a vector for each."""

    rows: np.ndarray
    vectors: np.ndarray


def kept_readings(corpus: Corpus, encoder_id: str, query: Query) -> Readings | None:
    """It needs neither the encoder nor PyTorch."""
    kept = read_cached(_file(corpus, encoder_id, query))
    return Readings(kept["rows"], restore(kept["vectors"], kept["vectors"].shape[1])) if kept else None


def read_and_keep(
    corpus: Corpus, encoder: UseEncoder, query: Query, uses: Uses, rows: np.ndarray, progress: Progress | None = None
) -> np.ndarray:
    """The vectors of these `rows` of the query's `uses`. If `progress` raises an error, what was read is still kept."""
    file = _file(corpus, encoder.id, query)
    kept = read_cached(file) or {"rows": np.zeros(0, np.int64), "vectors": np.zeros((0, encoder.width), np.int8)}
    missing = np.setdiff1d(rows, kept["rows"])
    try:
        for step, first in enumerate(range(0, len(missing), _USES_IN_A_STEP), 1):
            if progress:
                progress(len(rows) - len(missing) + first, len(rows))
            some = missing[first : first + _USES_IN_A_STEP]
            vectors = np.vstack([kept["vectors"], quantise(encoder.read(corpus, uses.take(some), query), "int8")])
            order = np.argsort(read := np.append(kept["rows"], some))
            kept = {"rows": read[order], "vectors": vectors[order]}
            if step % _STEPS_BETWEEN_SAVES == 0:
                write_cached(file, kept, _QUERIES_KEPT)
    finally:
        if len(missing) and len(kept["rows"]):
            write_cached(file, kept, _QUERIES_KEPT)
    if progress:
        progress(len(rows), len(rows))
    return restore(kept["vectors"][np.searchsorted(kept["rows"], rows)], encoder.width)


def _file(corpus: Corpus, encoder_id: str, query: Query) -> Path:
    return cache_file("readings", _READING_VERSION, corpus.id, corpus.document_starts, encoder_id, query.name)
