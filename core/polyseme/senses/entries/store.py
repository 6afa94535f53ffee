"""The one SQLite file that holds a model's entries. Each change is a transaction, and no connection stays open."""

import io
import json
import re
import sqlite3
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from polyseme.errors import PolysemeError
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.steps import Step, new_id
from polyseme.storage.folder import ENTRIES, locked, replace_file

_VERSION = 1
_SCHEMA = f"""
PRAGMA user_version = {_VERSION};
CREATE TABLE revision (id TEXT NOT NULL);
INSERT INTO revision VALUES ('');
CREATE TABLE steps (
    id TEXT PRIMARY KEY, position INTEGER NOT NULL, undone INTEGER, crc32 INTEGER NOT NULL,
    word TEXT NOT NULL, kind TEXT NOT NULL, action TEXT NOT NULL, annotator TEXT NOT NULL, time TEXT NOT NULL,
    effect TEXT NOT NULL, body TEXT NOT NULL
);
CREATE TABLE readings (word TEXT, encoder TEXT, arrays BLOB NOT NULL, PRIMARY KEY (word, encoder));
"""
_FIELDS = "word, kind, action, annotator, time, effect, body"
# A revision ends with these sums, so a change that was only half written does not add up.
_TALLY = "(SELECT printf(' %d %d', total(position), total(undone)) FROM steps)"
_SECONDS_FOR_ANOTHER_WRITER = 120
_REMOVED = "(removed)"


class DamagedStoreError(PolysemeError):
    """The store cannot be read. Nothing is written to it."""


class Store:
    """With no `folder` it lies in memory. So it does until the first change, so that opening a model writes nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.file = folder / ENTRIES if folder else None
        self._memory: sqlite3.Connection | None = None
        self._lock, self._book = threading.RLock(), Book()
        self._parsed: dict[tuple[str, int], Step] = {}

    def __getstate__(self) -> tuple[Path | None, bytes | None]:
        return self.file.parent if self.file else None, None if self.exists or not self._memory else self.content()

    def __setstate__(self, state: tuple[Path | None, bytes | None]) -> None:
        Store.__init__(self, state[0])
        if state[1]:
            with tempfile.TemporaryDirectory() as folder:
                (Path(folder) / ENTRIES).write_bytes(state[1])
                Store(Path(folder))._back_up(self._empty_memory())

    def __del__(self) -> None:
        if self._memory:
            self._memory.close()

    @property
    def exists(self) -> bool:
        return bool(self.file and self.file.exists())

    def book(self) -> Book:
        """The same object, for as long as nothing has changed."""
        if not (self.exists or self._memory):
            return self._book
        with self._transaction("BEGIN") as connection:
            return self._read(connection)

    @contextmanager
    def writing(self) -> Iterator["Transaction"]:
        """Other writers wait, so the transaction's book stays the latest until it ends."""
        self.secure()
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield Transaction(connection, self._read(connection))
            if connection.total_changes:
                connection.execute(f"UPDATE revision SET id = ? || {_TALLY}", [new_id()])

    def secure(self) -> None:
        """Makes the file if there is none, whole and in one step. So an empty file is a damaged one."""
        if self.file and not self.exists:
            if not self.file.parent.is_dir():
                raise PolysemeError(f"Nothing could be saved: {self.file.parent} no longer exists.")
            try:
                with locked(self.file.parent):
                    if not self.exists:
                        replace_file(self.file, self.content())
            except OSError as error:
                raise PolysemeError(f"Nothing could be saved in {self.file.parent}: {error.strerror}.") from error

    def copy(self, folder: Path | None = None) -> "Store":
        """With the same entries, in memory. If it has a `folder`, the first change or `secure` saves it there."""
        copy = Store(folder)
        self._back_up(copy._empty_memory())
        return copy

    def forget_groups(self) -> None:
        """Removes the metadata values that name each check's groups. No figure needs them."""
        if not self.exists:
            return
        with self.writing() as transaction:
            transaction.forget_groups()
        with self._connected() as connection:
            connection.execute("VACUUM")

    def readings(self, word: str, encoder: str) -> bytes | None:
        """A zip archive, as NumPy saves arrays."""
        with self._connected() as connection:
            statement = "SELECT arrays FROM readings WHERE word = ? AND encoder = ?"
            rows = connection.execute(statement, [word, encoder]).fetchall()
        if rows and not _is_sound_archive(rows[0][0]):
            raise self._damaged("a word's readings are not as they were saved")
        return rows[0][0] if rows else None

    def content(self) -> bytes:
        """The bytes of a file that holds the whole store, and needs no journal or log beside it."""
        with tempfile.TemporaryDirectory() as folder:
            with closing(sqlite3.connect(file := Path(folder) / ENTRIES)) as target:
                self._back_up(target)
                target.execute("PRAGMA journal_mode = DELETE")
            return file.read_bytes()

    def _back_up(self, target: sqlite3.Connection) -> None:
        with self._transaction("BEGIN") as connection:
            connection.backup(target)

    def _read(self, connection: sqlite3.Connection) -> Book:
        revisions = connection.execute("SELECT id FROM revision").fetchall()
        if len(revisions) != 1 or not (self._book.revision or _is_sound(connection)):
            raise self._damaged("its tables are not as they were saved")
        if (revision := revisions[0][0]) != (book := self._book).revision:
            rows = connection.execute("SELECT id, crc32, undone FROM steps ORDER BY position").fetchall()
            steps = {row[:2]: self._parsed.get(row[:2]) or self._step(connection, row[0]) for row in rows}
            book = Book(list(steps.values()), {step: undone for step, _, undone in rows if undone}, revision, book)
            self._parsed, self._book = steps, book
        return book

    def _step(self, connection: sqlite3.Connection, step: str) -> Step:
        row = connection.execute(f"SELECT crc32, {_FIELDS} FROM steps WHERE id = ?", [step]).fetchone()
        if not row or row[0] != _checksum(row[1:]):
            raise self._damaged("a change is not as it was saved")
        word, by, action, annotator, time, effect, body = row[1:]
        return Step(word, by, action, body, annotator, json.loads(effect), time, step)

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection, connection:
            connection.execute(begin)
            ((version,),) = connection.execute("PRAGMA user_version")
            if version > _VERSION:
                raise DamagedStoreError(f"{self.file} was saved by a newer version: upgrade Polyseme.")
            yield connection

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if self.file and self.exists:
                _drop_foreign_journal(self.file)
                # SQLite opens a write-protected file for reading only. Any other, it can roll back after a kill.
                with closing(sqlite3.connect(self.file, _SECONDS_FOR_ANOTHER_WRITER, isolation_level=None)) as opened:
                    yield opened
            else:
                with self._lock:
                    yield self._in_memory()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # An error with no code is Python's own, for text or a message that is not UTF-8.
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged(str(error)) from error
            raise PolysemeError(f"{self.file} could not be used, and is as it was: {error}.") from error

    def _in_memory(self) -> sqlite3.Connection:
        if not self._memory:
            self._empty_memory().executescript(_SCHEMA)
        assert self._memory
        return self._memory

    def _empty_memory(self) -> sqlite3.Connection:
        self._memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        return self._memory

    def _damaged(self, cause: str) -> DamagedStoreError:
        return DamagedStoreError(
            f"{self.file} is damaged ({cause}), so your entries are not shown, and none can be saved. It was left as "
            "it is: put a copy in its place, or move it away to start afresh."
        )


class Transaction:
    """`book` is what the store held when it began."""

    def __init__(self, connection: sqlite3.Connection, book: Book) -> None:
        self._connection, self.book = connection, book

    def append(self, steps: Sequence[Step]) -> None:
        """New steps, or undone ones, become the latest."""
        for step in steps:
            fields = _fields(step, step.body)
            self._connection.execute(
                f"INSERT OR REPLACE INTO steps (id, position, crc32, {_FIELDS}) "
                "VALUES (?, (SELECT coalesce(max(position), 0) + 1 FROM steps), ?, ?, ?, ?, ?, ?, ?, ?)",
                [step.id, _checksum(fields), *fields],
            )

    def undo(self, steps: Sequence[Step]) -> None:
        number = max(self.book.undone.values(), default=0) + 1
        self._connection.executemany("UPDATE steps SET undone = ? WHERE id = ?", [(number, one.id) for one in steps])

    def forget_groups(self) -> None:
        # Format 3 named them in a table of their own too.
        self._connection.execute("DROP TABLE IF EXISTS draws")
        for step in self.book.steps:
            if step.action == "annotate" and any(within for _, _, _, within, *_ in step.data["lines"]):
                lines = [[*line[:3], line[3] and _REMOVED, *line[4:]] for line in step.data["lines"]]
                body = json.dumps(step.data | {"lines": lines})
                values = body, _checksum(_fields(step, body)), step.id
                self._connection.execute("UPDATE steps SET body = ?, crc32 = ? WHERE id = ?", values)

    def keep_readings(self, word: str, encoder: str, arrays: bytes) -> None:
        self._connection.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", [word, encoder, arrays])


def _fields(step: Step, body: str) -> tuple[str, ...]:
    return step.word, step.by, step.action, step.annotator, step.time, json.dumps(step.effect), body


def _drop_foreign_journal(file: Path) -> None:
    """SQLite would roll a killed writer's journal back into any file of that name, even one that was copied in since.

    A store that is whole without the journal has no need of it.
    """
    if not (journal := file.with_name(f"{file.name}-journal")).exists():
        return
    # SQLite takes no host in an address, so that of a Windows network share goes into the path.
    address = re.sub("^file://(?!/)", "file:////", file.absolute().as_uri())
    try:
        with closing(sqlite3.connect(f"{address}?mode=ro", _SECONDS_FOR_ANOTHER_WRITER, uri=True)) as connection:
            connection.execute("PRAGMA user_version")
    except sqlite3.OperationalError as error:
        # Only a journal that no living writer owns gives this error.
        if error.sqlite_errorname == "SQLITE_READONLY_ROLLBACK" and _is_whole(address):
            with suppress(OSError):
                journal.unlink()


def _is_whole(address: str) -> bool:
    """Whether the file, read without its journal, holds no half-written change. Format 3 kept no tally."""
    with (
        suppress(sqlite3.DatabaseError, ValueError),
        closing(sqlite3.connect(f"{address}?immutable=1", uri=True)) as connection,
    ):
        ((revision, tally),) = connection.execute(f"SELECT id, {_TALLY} FROM revision")
        steps = connection.execute(f"SELECT crc32, {_FIELDS} FROM steps").fetchall()
        adds_up = " " not in revision or revision.endswith(tally)
        return adds_up and _is_sound(connection) and all(row[0] == _checksum(row[1:]) for row in steps)
    return False


def _is_sound(connection: sqlite3.Connection) -> bool:
    """Whether the tables agree with their indexes, and the numbers that no checksum covers are in order."""
    odd = """
        SELECT 1 FROM (SELECT position, undone, lag(position) OVER (ORDER BY rowid) AS before FROM steps)
        WHERE position <= before OR typeof(position) != 'integer' OR typeof(undone) NOT IN ('integer', 'null')
    """
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    return verdict == "ok" and not connection.execute(odd).fetchone()


def _is_sound_archive(content: bytes) -> bool:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        # Its last record counts its files, which zipfile does not check.
        return not archive.testzip() and len(archive.namelist()) == int.from_bytes(content[-12:-10], "little")
    except Exception:  # Each decompressor that a flipped bit may name has exceptions of its own.
        return False


def _checksum(fields: Sequence[object]) -> int:
    """SQLite notices a damaged page's structure, but not its content."""
    return zlib.crc32("\0".join(map(str, fields)).encode())
