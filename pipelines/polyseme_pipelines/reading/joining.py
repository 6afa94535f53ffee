"""Joins a table of metadata to the files by their names, or else to their documents by a column such as `id`."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits, tables
from polyseme_pipelines.reading.columns import TITLE_NAMES, URL_NAMES, usual_column
from polyseme_pipelines.reading.formats.delimited import open_delimited
from polyseme_pipelines.reading.metadata import as_metadata
from polyseme_pipelines.reading.records import Document, ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import COMPRESSIONS, SourceFile
from polyseme_pipelines.reading.tables import Label, PlacedRow, Table, find_name, folded

FILE_NAMES = ("path", "file path", "filepath", "file", "file name", "filename", "fileid", "file id")
ID_NAMES = ("doc id", "text id", "document", "id")
HAS_SUFFIX = re.compile(r"[^:]*\.[A-Za-z]\w{1,5}")
METADATA = Setting("metadata")
JOIN_COLUMN = Setting("join_column")

Key = tuple[str, ...]
RowsByValue = dict[str, dict[str, str]]


class JoinedTable:
    """A table of metadata. A row may name its file with or without folders or the suffix, and in any case."""

    def __init__(self, table: Table, label: str, options: ReadOptions, report: ReadReport) -> None:
        self._label, self._report = label, report
        self._key_column = _key_column(table)
        self._title = find_name(options.title_column or "", table.columns) or usual_column(TITLE_NAMES, table)
        self._url = find_name(options.url_column or "", table.columns) or usual_column(URL_NAMES, table)
        self.columns = [column for column in table.columns if column != self._key_column]
        self.group_column = find_name(options.group_by or "", table.columns)
        self._rows: dict[Key, tuple[str, dict[str, str]]] = {}
        # A path from the root of someone's disk is known by each of its tails; None where two rows share one.
        self._tails: dict[Key, Key | None] = {}
        self._matched: set[Key] = set()
        self._repeated: dict[Key, str] = {}  # the error for each file that rows disagree about
        self._first_file = ""
        rows = _held_rows(table, label)
        for place, row in rows:
            self._add(place, row)
        self._nameless = [place for place, row in rows if not _key(row.get(self._key_column, ""))]
        self._by_column = ColumnJoin([row for _, row in rows], table.columns, label)

    def by_column(self, texts: Table, source: SourceFile) -> Table | None:
        """The file's documents with their rows, unless the file as a whole has one."""
        key = self._key_of(source)
        if key and key not in self._repeated and not source.options.join_column:
            return None
        return self._by_column.joined(texts, source)

    def about(self, source: SourceFile) -> Document:
        """What the table says of the file, as a document with no text."""
        if not self._first_file:
            self._first_file = source.title
            self._report.note(f"Metadata joined to the files by column {self._key_column!r}", self._label)
        key = self._key_of(source)
        if key in self._repeated:
            raise PolysemeError(self._repeated[key])
        if key is None:
            source.note(("No row in ", METADATA))
            return Document("")
        self._matched.add(key)
        row = self._rows[key][1]
        title, url, group = (row.get(column or "", "") for column in (self._title, self._url, self.group_column))
        rest = {name: value for name, value in row.items() if name not in (self._title, self._url)}
        if self._key_column.lower() == "file":
            del rest[self._key_column]
        return Document("", " ".join(title.split()), url, " ".join(group.split()), rest)

    def report_unmatched(self) -> None:
        if not self._first_file:
            return
        if not self._matched:
            raise PolysemeError(
                f"No row of {self._label} names a file, such as {self._first_file}, in its column "
                f"{self._key_column!r}. In the table for ",
                METADATA,
                ", call the column of file names 'file', or name a column that the documents share with ",
                JOIN_COLUMN,
                ".",
            )
        for place in self._nameless:
            self._report.skip(("row of ", METADATA, " that names no file"), place)
        for key, (place, row) in self._rows.items():
            if key not in self._matched:
                self._report.skip(("row of ", METADATA, " that matches no file"), f"{place}, {row[self._key_column]}")

    def _key_of(self, source: SourceFile) -> Key | None:
        key = _find(_key(Path(source.label).absolute().as_posix()), lambda tail: tail if tail in self._rows else None)
        inside = _key(source.title)
        key = key or _find(inside, self._tails.get, whole=True)
        if key is None and len(inside) > 2:  # An archive's top folder may have had another name on that disk.
            key = _find(inside[1:], self._tails.get, whole=True)
        return key

    def _add(self, place: str, row: dict[str, str]) -> None:
        name = row.get(self._key_column, "")
        if not (key := _key(name)):
            return
        first_place, first = self._rows.setdefault(key, (place, row))
        if first != row:
            self._repeated[key] = f"{self._label} describes {name!r} twice, in {first_place} and {place}. Keep one."
        if re.match(r"[/\\~]|\w:|\.\.", name):
            for start in range(len(key)):
                if self._tails.setdefault(key[start:], key) != key:
                    self._tails[key[start:]] = None


def _held_rows(table: Table, label: str) -> list[tuple[str, dict[str, str]]]:
    rows, size = [], 0
    for place, cells in table.rows:
        rows.append((place, as_metadata(cells)))
        size += sum(map(len, rows[-1][1].values()))
        limits.check_fits_in_memory(size, label, "Remove its longest columns.")
    return rows


def _key_column(table: Table) -> str:
    def holds_file_names(column: str) -> bool:
        names = [row for row in table.sample if HAS_SUFFIX.fullmatch(tables.cell_text(row.get(column)))]
        return 2 * len(names) > len(table.sample)

    by_content = next(filter(holds_file_names, table.columns), None)
    return usual_column(FILE_NAMES, table) or by_content or usual_column(ID_NAMES, table) or table.columns[0]


def _key(path: str) -> Key:
    """The path's parts as they are compared. macOS stores accents apart, and neither it nor Windows minds case."""
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", path).casefold())
    return tuple(part.strip() for part in parts if part not in ("", ".", ".."))


def _find(path: Key, look_up: Callable[[Key], Key | None], *, whole: bool = False) -> Key | None:
    """The row for the longest tail of the path, as it is or less a suffix or two (a.txt.gz, a.txt, a)."""
    stem = PurePosixPath(path[-1]).stem
    unpacked_stem = PurePosixPath(stem).stem if path[-1].endswith(tuple(COMPRESSIONS)) else stem
    names = dict.fromkeys((path[-1], stem, unpacked_stem))
    tails = ((*path[start:-1], name) for start in range(1 if whole else len(path)) for name in names)
    return next(filter(None, map(look_up, tails)), None)


class ColumnJoin:
    def __init__(self, rows: list[dict[str, str]], columns: list[str], label: str) -> None:
        self._rows, self._columns, self._label = rows, columns, label
        self._indexes: dict[str, RowsByValue | None] = {}

    def joined(self, texts: Table, source: SourceFile) -> Table | None:
        """The texts with this table's columns beside their own, or None if no column joins them."""
        wanted = source.options.join_column
        pair = self._asked_for(wanted, texts, source) if wanted else self._found(texts, source)
        if pair is None:
            return None
        own, other = pair
        index, taken = self._index(other) or {}, set(map(folded, texts.columns))
        added = [name for name in self._columns if name != other and folded(name) not in taken]
        source.note(f"Metadata joined by column {own!r}" + ("" if folded(own) == folded(other) else f" to {other!r}"))

        def rows() -> Iterator[PlacedRow]:
            for place, cells in texts.rows:
                if (row := index.get(_value(cells, own))) is None:
                    source.note("No row of metadata", place)
                yield place, cells | {name: Label(row.get(name, "")) for name in added if row}

        return tables.make_table(rows(), [*texts.columns, *added], texts.text_column)

    def _asked_for(self, wanted: str, texts: Table, source: SourceFile) -> tuple[str, str]:
        first, _, second = wanted.partition("=")
        own, other = find_name(first, texts.columns), find_name(second or first, self._columns)
        if not own:
            raise tables.not_found(source.label, "column", first, "join_column", texts.columns)
        if not other:
            raise tables.not_found(self._label, "column", second or first, "join_column", self._columns)
        if self._index(other) is None:
            raise PolysemeError(f"{self._label} has different rows with the same {other!r}. Keep one of each.")
        return own, other

    def _found(self, texts: Table, source: SourceFile) -> tuple[str, str] | None:
        """Columns of the same name, or such as `speaker_id` and `id`, that have values in common."""
        matches: dict[tuple[str, str], list[Any]] = {}
        for own in texts.columns:
            for other in self._columns:
                if f" {folded(own)}".endswith(f" {folded(other)}") and (index := self._index(other)):
                    rows = [index.get(_value(cells, own)) for cells in texts.sample]
                    if any(rows) and rows not in matches.values():
                        matches[own, other] = rows
        if len(matches) > 1:
            choices = tables.listed([f"{own}={other}" for own, other in matches])
            raise PolysemeError(
                f"{self._label} could be joined to {source.label} in several ways. Give ",
                JOIN_COLUMN,
                f" one of {choices}.",
            )
        return next(iter(matches), None)

    def _index(self, column: str) -> RowsByValue | None:
        """The row for each of the column's values, or None if a value has several."""
        if column not in self._indexes:
            index: RowsByValue = {}
            is_unique = all(index.setdefault(_value(row, column), row) == row for row in self._rows if column in row)
            self._indexes[column] = index if is_unique else None
        return self._indexes[column]


def with_companion(texts: Table, source: SourceFile) -> Table:
    """The texts with the columns of the table that lies beside their file, if there is one."""
    if source.companion is None:
        return texts
    label = f"the table beside {source.label}"
    beside = replace(source, stream=io.BufferedReader(io.BytesIO(source.companion())), label=label)
    options = ReadOptions(source.options.encoding, format="tsv", header_row=1)
    table = open_delimited(replace(beside, options=options, report=ReadReport()))
    join = ColumnJoin([as_metadata(cells) for _, cells in table.rows], table.columns, label)
    if joined := join.joined(texts, source):
        return joined
    source.skip("table beside a text, with no row for its documents")
    return texts


def _value(cells: dict[str, Any], column: str) -> str:
    """The cell as it is compared. TEI refers to the speaker `AnnLee` as `#AnnLee`."""
    return folded(as_metadata({column: cells.get(column)}).get(column, "")).removeprefix("#")
