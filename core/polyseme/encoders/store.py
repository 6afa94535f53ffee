"""Gives any uses' readings. A slow encoder's are kept in the user's cache, which changes nothing but the time taken."""

import hashlib
import os
import sqlite3
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

import numpy as np

from polyseme import progress
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.base import Encoder
from polyseme.maths.threads import in_threads
from polyseme.maths.vectors import have_length
from polyseme.storage.arrays import quantise, restore
from polyseme.storage.cache import cache_file

# The files that were used longest ago make way beyond this size.
MOST_BYTES = 2 << 30

# Raise this with any change to what a pretrained encoder is given to read.
_READING_VERSION = 3
_KIND = "readings"
# Progress is told, and the readings are saved, after each batch.
_USES_IN_A_BATCH = 128
# SQLite before 3.32 takes no more than 999 values in a statement.
_CODES_IN_A_QUERY = 900


def readings_of(encoder: Encoder, text: Stream, uses: Uses) -> np.ndarray:
    """As `encoder.read`, but rounded as they are stored."""
    return unpacked(encoder, packed_readings(encoder, text, uses)) if encoder.slow else encoder.read(text, uses)


def packed_readings(encoder: Encoder, text: Stream, uses: Uses) -> np.ndarray:
    """Of a slow encoder."""
    codes, rows = np.unique(uses.codes, return_inverse=True)
    found = dict(_fetch(file := _file(encoder, text), codes, "reading"))
    for batch, readings in _read(encoder, text, np.setdiff1d(codes, list(found)), file):
        found.update(zip(batch.tolist(), map(bytes, readings), strict=True))
    return _stacked(encoder, found, codes.tolist())[rows]


def definition_readings(encoder: Encoder, definitions: Sequence[tuple[str, str]]) -> np.ndarray:
    """As `encoder.read_definitions`, but rounded and kept as a slow encoder's readings are."""
    file = cache_file(_KIND, _READING_VERSION, encoder.id, "definitions").with_suffix(".sqlite")
    codes = [int(hashlib.sha256(ascii(one).encode()).hexdigest()[:15], 16) for one in definitions]
    found = dict(_fetch(file, np.array(codes, np.int64), "reading"))
    if new := {code: one for code, one in zip(codes, definitions, strict=True) if code not in found}:
        _keep(file, np.array(list(new)), readings := packed(encoder.read_definitions(list(new.values()))))
        found.update(zip(new, map(bytes, readings), strict=True))
    return unpacked(encoder, _stacked(encoder, found, codes))


def read_ahead(encoder: Encoder, corpus: Corpus, uses: Uses) -> None:
    """Puts a slow encoder's readings into the cache, and holds none in memory."""
    deque(_read(encoder, corpus, _unread(encoder, corpus, uses), _file(encoder, corpus)), maxlen=0)


def takes_a_while(encoder: Encoder, corpus: Corpus, uses: Uses) -> bool:
    """Whether enough of these uses are still to be read for progress to be shown."""
    return encoder.slow and len(_unread(encoder, corpus, uses)) > _USES_IN_A_BATCH


def _unread(encoder: Encoder, corpus: Corpus, uses: Uses) -> np.ndarray:
    codes = np.unique(uses.codes)
    return np.setdiff1d(codes, [code for code, _ in _fetch(_file(encoder, corpus), codes, "NULL")])


def packed(readings: np.ndarray) -> np.ndarray:
    """A slow encoder's take four bits a number, and a use with no context is a row of zero bytes."""
    return quantise(readings, "int4") * have_length(readings)[:, None]


def unpacked(encoder: Encoder, stored: np.ndarray) -> np.ndarray:
    return restore(stored, encoder.width) * stored.any(axis=1, keepdims=True)


def keep_readings(encoder: Encoder, corpus: Corpus, uses: Uses, stored: np.ndarray) -> None:
    """Takes in packed readings that were made elsewhere."""
    _keep(_file(encoder, corpus), uses.codes, stored)


def _stacked(encoder: Encoder, found: dict[int, bytes], codes: list[int]) -> np.ndarray:
    joined = np.frombuffer(b"".join(map(found.__getitem__, codes)), np.uint8)
    return joined.reshape(len(codes), -(-encoder.width // 2))


def _file(encoder: Encoder, text: Stream) -> Path | None:
    if not (isinstance(text, Corpus) and text.id):
        return None
    file = cache_file(_KIND, _READING_VERSION, text.document_starts, encoder.id, encoder.fast.id, encoder.fast.usual)
    return file.with_name(f"{text.id}-{file.stem}.sqlite")


def _read(
    encoder: Encoder, text: Stream, codes: np.ndarray, file: Path | None
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Batches of the rising `codes`, each with its packed readings. If it is stopped, what has been read is kept."""
    batches = [codes[first : first + _USES_IN_A_BATCH] for first in range(0, len(codes), _USES_IN_A_BATCH)]
    if batches:
        encoder.load()
    read = in_threads(lambda batch: packed(encoder.read(text, Uses.of_codes(batch))), batches)
    shown = progress.display("Reading the uses", len(codes)) if len(batches) > 1 else nullcontext(lambda done: None)
    with shown as update, closing(read):
        for number, (batch, readings) in enumerate(zip(batches, read, strict=True)):
            _keep(file, batch, readings)
            update(number * _USES_IN_A_BATCH + len(batch))
            yield batch, readings


def _fetch(file: Path | None, codes: np.ndarray, column: str) -> list[tuple[int, bytes]]:
    """Those of the codes that are kept, each with its value in the `column`."""
    found: list[tuple[int, bytes]] = []
    if file and file.exists():
        with _tolerating_loss(file), closing(sqlite3.connect(file)) as connection:
            for first in range(0, len(codes), _CODES_IN_A_QUERY):
                some = codes[first : first + _CODES_IN_A_QUERY].tolist()
                marks = ",".join("?" * len(some))
                found += connection.execute(f"SELECT code, {column} FROM readings WHERE code IN ({marks})", some)
            os.utime(file)
    return found


def _keep(file: Path | None, codes: np.ndarray, readings: np.ndarray) -> None:
    if not file:
        return
    with _tolerating_loss(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute("CREATE TABLE IF NOT EXISTS readings (code INTEGER PRIMARY KEY, reading BLOB)")
            rows = zip(codes.tolist(), map(bytes, readings), strict=True)
            connection.executemany("INSERT OR IGNORE INTO readings VALUES (?, ?)", rows)
        files = sorted(file.parent.glob("*.sqlite"), key=os.path.getmtime, reverse=True)
        for old, size in zip(files, np.cumsum(list(map(os.path.getsize, files))), strict=True):
            if size > MOST_BYTES and old != file:
                old.unlink()


@contextmanager
def _tolerating_loss(file: Path) -> Iterator[None]:
    """A cache that is busy or cannot be written is done without, and a damaged one is started again."""
    try:
        yield
    except (OSError, sqlite3.OperationalError):
        pass
    except sqlite3.DatabaseError:
        with suppress(OSError):
            file.unlink()
