"""Turns a table's rows into documents. Where it is doubtful which column holds the text, the user is asked."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits, tables
from polyseme_pipelines.reading.metadata import NO_GROUP, as_metadata
from polyseme_pipelines.reading.pieces import in_pieces
from polyseme_pipelines.reading.records import Document, UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import IN_LIST, OFFSET, SKIPPED_BEFORE, Annotated, Label, Merged, Table
from polyseme_pipelines.reading.tokens import NO_TOKENS

URL_NAMES = ("url", "link", "permalink")
TITLE_CHARACTERS = 200
# What Reddit and Scopus export in place of a text.
PLACEHOLDERS = {"[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]", "[No abstract available]"}

TEXT_NAMES = ("text", "body", "content", "contents", "full text", "fulltext")
LIKELY_NAMES = (*TEXT_NAMES, "abstract", "abstract note", "article", "selftext", "ab")
TITLE_NAMES = (
    *("title", "headline", "subject", "article title", "document title"),
    *("titel", "titre", "título", "titolo", "заголовок", "标题"),
)
# Beside an abstract, these are a bibliographic record's other long fields.
BIBLIOGRAPHIC = re.compile(r"reference|citation|author|affiliation|address|keyword|funding|editor|title|\btags\b")
REPEAT_MARK = re.compile(r" \(\d+\)$")
# A column rivals the longest one when it holds at least this share of as much prose.
RIVAL_SHARE = 1 / 3
# Two words, or a run in a script that may be written without spaces: so not an identifier, a date or a URL.
PROSE = re.compile(r"[^\W\d_]\S{0,6}\s+\S{0,3}[^\W\d_]|[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]{4}")
# How a text that was cut short ends: "…", "… https://t.co/x" or "… [+2041 chars]".
CUT_MARK = re.compile(r"(…|\.\.\.)\]?( \S+| \[[^\]]*\])?$")
SHORTEST_EXCERPT = 15
TEXT_COLUMN = Setting("text_column")


def read_table(table: Table, source: SourceFile, about: Document) -> Iterator[Document]:
    """The table's documents. `about` has the whole file's title, link and metadata, which a row's own override."""
    if not table.sample:
        raise UnusableFileError("no rows")
    text_columns = _text_columns(table, source)
    title_column = _named("title_column", table, source, about.title) or usual_column(TITLE_NAMES, table)
    url_column = _named("url_column", table, source, about.url) or usual_column(URL_NAMES, table)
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


def usual_column(names: tuple[str, ...], table: Table) -> str | None:
    return next((column for name in names for column in table.columns if tables.folded(column) == name), None)


def _named(setting: str, table: Table, source: SourceFile, of_file: str) -> str | None:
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


def _cell(cells: dict[str, Any], column: str | None, source: SourceFile) -> str:
    if column is None:
        return ""
    if column in cells:
        value = cells[column]
    else:
        value = next((cell for name, cell in cells.items() if tables.folded(name) == tables.folded(column)), None)
    if isinstance(value, bytes):
        return value.decode(source.options.encoding)
    return value if isinstance(value, str) else tables.cell_text(value)


def _text_columns(table: Table, source: SourceFile) -> list[str]:
    """The columns of text. A row's text is in the first of them that it fills."""
    if source.options.text_column:
        columns = _asked_for(source.options.text_column, table)
    elif table.text_column:
        return [table.text_column]
    else:
        columns = [_likeliest(table, source)]
    source.note(f"Text taken from column {' or else '.join(map(repr, columns))}")
    return columns


def prose_length(cell: Any) -> int:
    if isinstance(cell, list) and not any(isinstance(part, dict) for part in cell):
        cell = tables.cell_text(cell)
    return len(cell) if isinstance(cell, str) and not isinstance(cell, Label) and PROSE.search(cell) else 0


def _asked_for(wanted: str, table: Table) -> list[str]:
    if column := tables.find_name(wanted, table.columns):
        return [column]
    choices = wanted.split("|")
    found = [tables.find_name(choice.strip(), table.columns) for choice in choices]
    if any(found):  # A field that few records have may be missing from the sample.
        return [column or choice.strip() for column, choice in zip(found, choices, strict=True)]
    inside = [name for name in table.columns if tables.folded(name).startswith(tables.folded(wanted) + IN_LIST)]
    if inside:
        raise UnusableFileError(
            f"{wanted!r} holds lists of records; give ", TEXT_COLUMN, f" one of {tables.listed(inside)}"
        )
    raise tables.not_among("column", wanted, "text_column", table.columns)


def _likeliest(table: Table, source: SourceFile) -> str:
    prose: Counter[str] = Counter()
    for cells in table.sample:
        prose.update({column: prose_length(cell) for column, cell in cells.items()})
    likely = _likely_columns(table.columns, prose)
    if not likely:
        raise UnusableFileError(f"no column of text among {tables.listed(table.columns)}; ", TEXT_COLUMN, " names one")
    # Records that spell one field in several cases never fill two of the spellings.
    if len({tables.folded(column) for column in likely}) > 1 or any(
        len(cells.keys() & likely) > 1 for cells in table.sample
    ):
        raise tables.ambiguous(source.label, "likely text columns", likely, "text_column")
    chosen = likely[0]
    if fuller := _fuller_column(chosen, table):
        cause = f"{source.label}: {chosen!r} seems to hold only the start of {fuller!r}. Choose one with "
        either = Setting("text_column", f'"{fuller}|{chosen}"')
        raise PolysemeError(cause, TEXT_COLUMN, ", or the first that a row fills with ", either, ".")
    if IN_LIST in chosen and source.suffix != ".parquet":
        each = Setting("sheet", chosen.partition(IN_LIST)[0])
        source.note((f"Each record's {chosen!r} joined into one document (", each, " keeps them apart)"))
    longest, most = prose.most_common(1)[0]
    if prose[chosen] < RIVAL_SHARE * most:
        source.note((f"Column {longest!r} is longer, but not read (", TEXT_COLUMN, " changes that)"))
    return chosen


def _likely_columns(columns: list[str], prose: Counter[str]) -> list[str]:
    """A column called "text" has only columns of such names as rivals; otherwise the amount of prose decides."""

    def longest(names: list[str]) -> list[str]:
        most = max((prose[name] for name in names), default=0)
        return [name for name in names if prose[name] >= RIVAL_SHARE * most]

    with_prose = [column for column in columns if prose[column]]
    titles = [column for column in with_prose if _own_name(column) in TITLE_NAMES]
    others = [column for column in with_prose if column not in titles]
    if named := next((column for column in columns if tables.folded(column) == "text"), None):
        usual = [column for column in columns if tables.folded(REPEAT_MARK.sub("", column)) in TEXT_NAMES]
        # With no prose, "text" may hold a text's identifier.
        return longest(usual) if any(prose[column] for column in usual) else [named, *longest(others)]
    if any(tables.folded(column).startswith("abstract") for column in others):
        others = [column for column in others if not BIBLIOGRAPHIC.search(tables.folded(column))] or others
    likely = longest(others or titles)
    well_named = [column for column in others if tables.folded(column) in LIKELY_NAMES]
    well_named = well_named or [column for column in others if _own_name(column) in LIKELY_NAMES]
    if well_named:
        return likely if set(likely) & set(well_named) else [*longest(well_named), *likely]
    # Beside nothing longer than names and labels, the titles may be the text.
    return [*likely, *(title for title in titles if others and RIVAL_SHARE * prose[title] > prose[likely[0]])]


def _own_name(column: str) -> str:
    return tables.folded(column.rpartition(".")[2])


def _fuller_column(chosen: str, table: Table) -> str | None:
    """A column that goes on where the chosen one breaks off."""
    for cells in table.sample:
        text = cells.get(chosen)
        if not isinstance(text, str):
            continue
        mark = CUT_MARK.search(text, max(0, len(text) - 80))
        start = text[: mark.start() if mark else None].strip()
        for column, cell in cells.items() if len(start) >= SHORTEST_EXCERPT else ():
            if type(cell) is str and column != chosen and cell.startswith(start):
                # With no mark of a cut, the other may be the same text with a signature or a label after it.
                is_marked_text = mark or any(name in tables.folded(column) for name in ("full", "whole", "extended"))
                if len(cell.strip()) > (len(start) if is_marked_text else 1.5 * len(start)) and cell != text:
                    return column
    return None
