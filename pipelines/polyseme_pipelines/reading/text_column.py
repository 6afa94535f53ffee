"""Which column of a table holds the text. Where that is doubtful, the user is asked."""

import re
from collections import Counter
from typing import Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import (
    IN_LIST,
    Label,
    Table,
    ambiguous,
    cell_text,
    find_name,
    folded,
    listed,
    not_among,
)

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
OPTION = Setting("text_column")


def choose_text_columns(table: Table, source: Source) -> list[str]:
    """A row's text is in the first of these that it fills."""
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
        cell = cell_text(cell)
    return len(cell) if isinstance(cell, str) and not isinstance(cell, Label) and PROSE.search(cell) else 0


def _asked_for(wanted: str, table: Table) -> list[str]:
    if column := find_name(wanted, table.columns):
        return [column]
    choices = wanted.split("|")
    found = [find_name(choice.strip(), table.columns) for choice in choices]
    if any(found):  # A field that few records have may be missing from the sample.
        return [column or choice.strip() for column, choice in zip(found, choices, strict=True)]
    inside = [name for name in table.columns if folded(name).startswith(folded(wanted) + IN_LIST)]
    if inside:
        raise UnusableFileError(f"{wanted!r} holds lists of records; give ", OPTION, f" one of {listed(inside)}")
    raise not_among("column", wanted, "text_column", table.columns)


def _likeliest(table: Table, source: Source) -> str:
    prose: Counter[str] = Counter()
    for cells in table.sample:
        prose.update({column: prose_length(cell) for column, cell in cells.items()})
    likely = _likely_columns(table.columns, prose)
    if not likely:
        raise UnusableFileError(f"no column of text among {listed(table.columns)}; ", OPTION, " names one")
    # Records that spell one field in several cases never fill two of the spellings.
    if len({folded(column) for column in likely}) > 1 or any(len(cells.keys() & likely) > 1 for cells in table.sample):
        raise ambiguous(source.label, "likely text columns", likely, "text_column")
    chosen = likely[0]
    if fuller := _fuller_column(chosen, table):
        cause = f"{source.label}: {chosen!r} seems to hold only the start of {fuller!r}. Choose one with "
        either = Setting("text_column", f'"{fuller}|{chosen}"')
        raise PolysemeError(cause, OPTION, ", or the first that a row fills with ", either, ".")
    if IN_LIST in chosen and source.suffix != ".parquet":
        each = Setting("sheet", chosen.partition(IN_LIST)[0])
        source.note((f"Each record's {chosen!r} joined into one document (", each, " keeps them apart)"))
    longest, most = prose.most_common(1)[0]
    if prose[chosen] < RIVAL_SHARE * most:
        source.note((f"Column {longest!r} is longer, but not read (", OPTION, " changes that)"))
    return chosen


def _likely_columns(columns: list[str], prose: Counter[str]) -> list[str]:
    """A column called "text" has only columns of such names as rivals; otherwise the amount of prose decides."""

    def longest(names: list[str]) -> list[str]:
        most = max((prose[name] for name in names), default=0)
        return [name for name in names if prose[name] >= RIVAL_SHARE * most]

    with_prose = [column for column in columns if prose[column]]
    titles = [column for column in with_prose if _own_name(column) in TITLE_NAMES]
    others = [column for column in with_prose if column not in titles]
    if named := next((column for column in columns if folded(column) == "text"), None):
        usual = [column for column in columns if folded(REPEAT_MARK.sub("", column)) in TEXT_NAMES]
        # With no prose, "text" may hold a text's identifier.
        return longest(usual) if any(prose[column] for column in usual) else [named, *longest(others)]
    if any(folded(column).startswith("abstract") for column in others):
        others = [column for column in others if not BIBLIOGRAPHIC.search(folded(column))] or others
    likely = longest(others or titles)
    well_named = [column for column in others if folded(column) in LIKELY_NAMES]
    well_named = well_named or [column for column in others if _own_name(column) in LIKELY_NAMES]
    if well_named:
        return likely if set(likely) & set(well_named) else [*longest(well_named), *likely]
    # Beside nothing longer than names and labels, the titles may be the text.
    return [*likely, *(title for title in titles if others and RIVAL_SHARE * prose[title] > prose[likely[0]])]


def _own_name(column: str) -> str:
    return folded(column.rpartition(".")[2])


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
                is_marked_text = mark or any(name in folded(column) for name in ("full", "whole", "extended"))
                if len(cell.strip()) > (len(start) if is_marked_text else 1.5 * len(start)) and cell != text:
                    return column
    return None
