"""Chooses a table's text, title, URL and group columns, and turns its rows into documents."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from polyseme.errors import PolysemeError
from polyseme_pipelines.corpus import limits
from polyseme_pipelines.corpus.metadata import PLACE_COLUMN, as_metadata, place_columns
from polyseme_pipelines.corpus.pieces import in_pieces
from polyseme_pipelines.corpus.records import Document, ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.corpus.sources import Source
from polyseme_pipelines.corpus.tables import Table, cell_text, find_name, folded, listed

TEXT_NAMES = ("text", "body", "content", "contents", "full text", "fulltext")
TITLE_NAMES = ("title", "headline", "subject", "titel", "titre", "título", "titolo", "заголовок", "标题")
URL_NAMES = ("url", "link", "permalink")
REPEAT_MARK = re.compile(r" \(\d+\)$")
NO_GROUP = "(none)"
TITLE_CHARACTERS = 200
# A column rivals the longest one when it holds at least this share of as much prose.
RIVAL_SHARE = 1 / 3
# Two words, or a run in a script that may be written without spaces: so not an identifier, a date or a URL.
PROSE = re.compile(r"[^\W\d_]\S{0,6}\s+\S{0,3}[^\W\d_]|[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{4}")


def read_table(table: Table, source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    if not table.sample:
        raise UnusableFileError("no rows")
    text_column = _text_column(table, source, options)
    title_column = _named(options.title_column, "--title-column", table, source) or _usual(TITLE_NAMES, table)
    url_column = _named(options.url_column, "--url-column", table, source) or _usual(URL_NAMES, table)
    by_file = group_of_file(source, options) is not None and not find_name(options.group_by or "", table.columns)
    group_column = None if by_file else _named(options.group_by, "--group-by", table, source)
    used = {name for name in table.columns for column in (text_column, title_column, url_column) if name == column}
    report.note(f"Text taken from column {text_column!r}", source.title)

    for place, cells in table.rows:
        where = f"{source.title}, {place}" if place else source.title
        text = _cell(cells, text_column, options)
        if len(text) > limits.MAX_RECORD_CHARACTERS:
            raise limits.too_long(where)
        if not text or text.isspace():
            report.skip("empty document", where)
            continue
        title = " ".join(_cell(cells, title_column, options)[:TITLE_CHARACTERS].split()) or where
        group = " ".join(_cell(cells, group_column, options).split())
        if group_column and not group:
            report.note(f"Put in the group {NO_GROUP}, having no {group_column!r}", where)
            group = NO_GROUP
        metadata = as_metadata({name: cell for name, cell in cells.items() if name not in used})
        about = Document("", title, _cell(cells, url_column, options).strip(), group, metadata)
        yield from in_pieces([text], about, report)


def group_of_file(source: Source, options: ReadOptions) -> str | None:
    """The group that the file's place gives its documents, or None if they are not grouped by that."""
    wanted = folded(options.group_by or "")
    if wanted == "folder":
        return source.folder
    if PLACE_COLUMN.fullmatch(wanted):
        return place_columns(PurePosixPath(source.title)).get(wanted.removesuffix(" 1"), NO_GROUP)
    return None


def prose_length(cell: Any) -> int:
    if isinstance(cell, list) and not is_list_of_records(cell):
        cell = cell_text(cell)
    return len(cell) if isinstance(cell, str) and PROSE.search(cell) else 0


def _text_column(table: Table, source: Source, options: ReadOptions) -> str:
    if options.text_column:
        if column := find_name(options.text_column, table.columns):
            if any(is_list_of_records(cells.get(column)) for cells in table.sample):
                raise PolysemeError(f"{source.label}: {column!r} holds lists of records, not text.")
            return column
        raise UnusableFileError(f"no column {options.text_column!r} for --text-column among {listed(table.columns)}")

    likely = _likely_text_columns(table)
    if not likely:
        raise UnusableFileError(f"no column of text among {listed(table.columns)}; --text-column names one")
    # Records that spell one field in several cases never fill two of the spellings.
    if len({folded(column) for column in likely}) > 1 or any(len(cells.keys() & likely) > 1 for cells in table.sample):
        raise PolysemeError(
            f"{source.label} has several likely text columns: {listed(likely)}. Choose one with --text-column."
        )
    return likely[0]


def _likely_text_columns(table: Table) -> list[str]:
    """A column called "text" has only columns of such names as rivals; otherwise the amount of prose decides."""
    prose: Counter[str] = Counter()
    for cells in table.sample:
        prose.update({column: prose_length(cell) for column, cell in cells.items()})

    def longest(columns: list[str]) -> list[str]:
        most = max((prose[column] for column in columns), default=0)
        return [column for column in columns if prose[column] >= RIVAL_SHARE * most]

    with_prose = [column for column in table.columns if prose[column]]
    untitled = [column for column in with_prose if folded(column) not in TITLE_NAMES]
    named = next((column for column in table.columns if folded(column) == "text"), None)
    if named is None or any(is_list_of_records(cells.get(named)) for cells in table.sample):
        return longest(untitled or with_prose)
    usual = [column for column in table.columns if folded(REPEAT_MARK.sub("", column)) in TEXT_NAMES]
    if any(prose[column] for column in usual):
        return longest(usual)
    return [named, *longest(untitled)]  # "text" may hold a text's identifier.


def is_list_of_records(cell: Any) -> bool:
    return isinstance(cell, list) and any(isinstance(part, dict) for part in cell)


def _named(wanted: str | None, flag: str, table: Table, source: Source) -> str | None:
    if not wanted:
        return None
    if column := find_name(wanted, table.columns):
        return column
    raise PolysemeError(f"{source.label} has no column {wanted!r} for {flag}. It has {listed(table.columns)}.")


def _usual(names: tuple[str, ...], table: Table) -> str | None:
    return next((column for name in names for column in table.columns if folded(column) == name), None)


def _cell(cells: dict[str, Any], column: str | None, options: ReadOptions) -> str:
    if column is None:
        return ""
    if column in cells:
        value = cells[column]
    else:
        value = next((cell for name, cell in cells.items() if folded(name) == folded(column)), None)
    return cell_text(value.decode(options.encoding) if isinstance(value, bytes) else value)
