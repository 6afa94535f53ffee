"""A table of metadata, joined to the files by their names or else to their documents by a column."""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.column_join import ColumnJoin
from polyseme_pipelines.reading.columns import URL_NAMES, usual
from polyseme_pipelines.reading.metadata import as_metadata
from polyseme_pipelines.reading.records import Document, ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import COMPRESSIONS, Source
from polyseme_pipelines.reading.tables import Table, cell_text, find_name
from polyseme_pipelines.reading.text_column import TITLE_NAMES

FILE_NAMES = ("path", "file path", "filepath", "file", "file name", "filename", "fileid", "file id")
ID_NAMES = ("doc id", "text id", "document", "id")
HAS_SUFFIX = re.compile(r"[^:]*\.[A-Za-z]\w{1,5}")
OPTION = Setting("metadata")

Key = tuple[str, ...]


class JoinedTable:
    """A row may name its file with or without folders, with or without the suffix, and in any case."""

    def __init__(self, table: Table, label: str, options: ReadOptions, report: ReadReport) -> None:
        self._label, self._options, self._report = label, options, report
        self._key_column = _key_column(table)
        self._title = find_name(options.title_column or "", table.columns) or usual(TITLE_NAMES, table)
        self._url = find_name(options.url_column or "", table.columns) or usual(URL_NAMES, table)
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

    def by_column(self, texts: Table, source: Source) -> Table | None:
        """The file's documents with their rows, unless the file as a whole has one."""
        key = self._key_of(source)
        if key and key not in self._repeated and not self._options.join_column:
            return None
        return self._by_column.joined(texts, source, self._options, self._report)

    def about(self, source: Source) -> Document:
        """What the table says of the file, as a document with no text."""
        if not self._first_file:
            self._first_file = source.title
            self._report.note(f"Metadata joined to the files by column {self._key_column!r}", self._label)
        key = self._key_of(source)
        if key in self._repeated:
            raise PolysemeError(self._repeated[key])
        if key is None:
            self._report.note(("No row in ", OPTION), source.title)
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
                OPTION,
                ", call the column of file names 'file', or name a column that the documents share with ",
                Setting("join_column"),
                ".",
            )
        for place in self._nameless:
            self._report.skip(("row of ", OPTION, " that names no file"), place)
        for key, (place, row) in self._rows.items():
            if key not in self._matched:
                self._report.skip(("row of ", OPTION, " that matches no file"), f"{place}, {row[self._key_column]}")

    def _key_of(self, source: Source) -> Key | None:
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
        return 2 * sum(bool(HAS_SUFFIX.fullmatch(cell_text(row.get(column)))) for row in table.sample) > len(
            table.sample
        )

    by_content = next(filter(holds_file_names, table.columns), None)
    return usual(FILE_NAMES, table) or by_content or usual(ID_NAMES, table) or table.columns[0]


def _key(path: str) -> Key:
    """macOS stores accents apart from their letters, and neither it nor Windows minds case."""
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", path).casefold())
    return tuple(part.strip() for part in parts if part not in ("", ".", ".."))


def _find(path: Key, look_up: Callable[[Key], Key | None], *, whole: bool = False) -> Key | None:
    """The row for the longest tail of the path, as it is or less a suffix or two (a.txt.gz, a.txt, a)."""
    stem = PurePosixPath(path[-1]).stem
    names = dict.fromkeys(
        (path[-1], stem, PurePosixPath(stem).stem if path[-1].endswith(tuple(COMPRESSIONS)) else stem)
    )
    tails = ((*path[start:-1], name) for start in range(1 if whole else len(path)) for name in names)
    return next(filter(None, map(look_up, tails)), None)
