"""Turns a table's rows into documents, each with its title, link, group and metadata."""

from collections.abc import Iterator
from typing import Any

from polyseme_pipelines.reading import limits, tables
from polyseme_pipelines.reading.metadata import NO_GROUP, as_metadata
from polyseme_pipelines.reading.pieces import in_pieces
from polyseme_pipelines.reading.records import Document, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import OFFSET, SKIPPED_BEFORE, Annotated, Merged, Table
from polyseme_pipelines.reading.text_column import TITLE_NAMES, choose_text_columns
from polyseme_pipelines.reading.tokens import NO_TOKENS

URL_NAMES = ("url", "link", "permalink")
TITLE_CHARACTERS = 200
# What Reddit and Scopus export in place of a text.
PLACEHOLDERS = {"[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]", "[No abstract available]"}


def read_table(table: Table, source: Source, about: Document) -> Iterator[Document]:
    """The table's documents. `about` has the whole file's title, link and metadata, which a row's own override."""
    if not table.sample:
        raise UnusableFileError("no rows")
    text_columns = choose_text_columns(table, source)
    title_column = _named("title_column", table, source, about.title) or usual(TITLE_NAMES, table)
    url_column = _named("url_column", table, source, about.url) or usual(URL_NAMES, table)
    group_column = _named("group_by", table, source, about.group)
    spoken_for = {tables.folded(column) for column in (*text_columns, title_column, url_column) if column}
    used = {*text_columns, *(column for column in table.columns if tables.folded(column) in spoken_for)}

    skipped = 0
    for place, cells in table.rows:
        skipped += cells.get(SKIPPED_BEFORE, 0)
        where = source.titled(place)
        texts = (_cell(cells, column, source) for column in text_columns if not isinstance(cells.get(column), Merged))
        text = next(filter(str.strip, texts), "")
        if len(text) > limits.MAX_RECORD_CHARACTERS:
            raise limits.too_long(where)
        if not text or text.strip() in PLACEHOLDERS:
            source.skip("deleted or missing text" if text else "empty document", place)
            skipped += 1
            continue
        own_title = " ".join(_cell(cells, title_column, source)[:TITLE_CHARACTERS].split())
        # A title that the user gave a whole file is better than the one that a PDF or a web page gives itself.
        title = (own_title or about.title) if place else (about.title or own_title)
        group = " ".join(_cell(cells, group_column, source).split()) if group_column else about.group
        if group_column and not group:
            source.note(f"Put in the group {NO_GROUP}, having no {group_column!r}", place)
            group = NO_GROUP
        url = str(_cell(cells, url_column, source)).strip() or about.url
        own = as_metadata({name: cell for name, cell in cells.items() if name not in used})
        metadata = about.metadata | own if place else own | about.metadata
        tokens, offset = text.tokens if isinstance(text, Annotated) else NO_TOKENS, cells.get(OFFSET, 0)
        document = Document("", title or where, url, group, metadata, tokens, offset, skipped)
        yield from in_pieces([str(text)], document, source.report)
        skipped = 0


def usual(names: tuple[str, ...], table: Table) -> str | None:
    return next((column for name in names for column in table.columns if tables.folded(column) == name), None)


def _named(setting: str, table: Table, source: Source, of_file: str) -> str | None:
    """The column that a setting names. There need be none if the file as a whole has the value, `of_file`."""
    wanted = getattr(source.options, setting)
    if not wanted or (of_file and table.text_column):
        return None
    column = tables.find_name(wanted, table.columns)
    if column or of_file:
        return column
    if not table.text_column:
        raise tables.not_found(source.label, "column", wanted, setting, table.columns)
    if setting == "group_by" or source.named_directly:
        raise tables.not_among("column", wanted, setting, table.columns)
    return None


def _cell(cells: dict[str, Any], column: str | None, source: Source) -> str:
    if column is None:
        return ""
    if column in cells:
        value = cells[column]
    else:
        value = next((cell for name, cell in cells.items() if tables.folded(name) == tables.folded(column)), None)
    if isinstance(value, bytes):
        return value.decode(source.options.encoding)
    return value if isinstance(value, str) else tables.cell_text(value)
