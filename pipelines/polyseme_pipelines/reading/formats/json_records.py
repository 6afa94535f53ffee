"""JSON and JSON Lines, in the shapes that programs save them."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from polyseme.errors import PolysemeError
from polyseme_pipelines.reading import limits, tables
from polyseme_pipelines.reading.columns import TEXT_NAMES, TITLE_NAMES, prose_length
from polyseme_pipelines.reading.headers import table_from_grid
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import IN_LIST, SAMPLE_ROWS, Label, PlacedRow, Table

# Not strict: scrapers leave raw tabs and line breaks inside strings.
DECODER = json.JSONDecoder(strict=False)
PADDING = re.compile(r"[\s\ufeff]*")
OPENING = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')

PlacedValue = tuple[str, Any]  # its place in the file, such as "line 7", and the value


def open_json(source: SourceFile) -> Table:
    """Goes by what the file holds, since either suffix is used for either layout."""
    values = _values(source)
    first = list(islice(values, 2))
    records: Iterator[PlacedValue] = chain(first, values)
    if len(first) == 1:
        records = iter(_unpack(first[0][1], source))
    elif source.options.sheet and any(_lists(_own_fields(value)) for _, value in first):
        records = _in_named_lists(records, source, source.options.sheet)
    first = list(islice(records, SAMPLE_ROWS // 10))
    records = chain(first, records)
    if _is_grid([value for _, value in first]):
        grid = (value if isinstance(value, list) else [value] for _, value in records)
        return table_from_grid(grid, source)
    return tables.make_table(_rows(records))


def _values(source: SourceFile) -> Iterator[PlacedValue]:
    """The file's top-level values: streamed if each has a line to itself, and otherwise parsed in memory."""
    text, label = source.text(), source.label
    number, line = 0, "\n"
    while line.isspace():
        number, line = number + 1, text.readline(limits.MAX_RECORD_CHARACTERS + 1)
    try:
        first = list(_parse(line, number, label)) if len(line) <= limits.MAX_RECORD_CHARACTERS else None
    except PolysemeError:
        first = None
    if first is None:
        while block := text.read(limits.MAX_RECORD_CHARACTERS):
            source.check_fits_in_memory("Save it as JSON Lines.")
            line += block
        yield from _parse(line, number, label)
        return
    yield from first
    for later, line in limits.bounded_lines(text, label, number + 1):
        yield from _parse(line, later, label)


def _in_named_lists(values: Iterable[PlacedValue], source: SourceFile, sheet: str) -> Iterator[PlacedValue]:
    """The records in the list `sheet` of every value, such as each page from an API, with that value's own fields."""
    met: dict[str, None] = {}
    found = False
    for place, value in values:
        cells = _own_fields(value)
        lists = list(_lists(cells))
        if (name := tables.find_name(sheet, lists)) is None:
            met.update(dict.fromkeys(lists[:SAMPLE_ROWS] if len(met) < SAMPLE_ROWS else ()))
            source.skip(f"record with no list {sheet!r}", place)
            continue
        found = True
        outer = {key: Label(tables.cell_text(cell)) for key, cell in cells.items() if key not in lists}
        for inner, record in _numbered(cells[name]):
            own = record if isinstance(record, dict) else {"text": record}
            yield f"{place}, {inner}", own | {key: cell for key, cell in outer.items() if key not in own}
    if not found:
        raise tables.not_among("list", sheet, "sheet", met)


def _parse(text: str, first_line: int, label: str) -> Iterator[PlacedValue]:
    line, start, end = first_line, 0, 0
    while (padding := PADDING.match(text, end)) and padding.end() < len(text):
        line += text.count("\n", start, padding.end())
        start = padding.end()
        try:
            value, end = DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            line = first_line + text.count("\n", 0, min(error.pos, len(text) - 1))
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise PolysemeError(f"{label}, line {line} is cut short or is not valid JSON ({cause}).") from error
        except ValueError as error:
            raise limits.damaged(label, error) from error
        yield f"line {line}", value


def _own_fields(value: Any) -> dict[str, Any]:
    """An object's fields under dotted names, with its lists left whole."""
    return tables.flatten(value, open_lists=False) if isinstance(value, dict) else {}


def _lists(cells: dict[str, Any]) -> dict[str, list[Any]]:
    return {name: cell for name, cell in cells.items() if isinstance(cell, list)}


def _unpack(value: Any, source: SourceFile) -> Iterable[PlacedValue]:
    """The records in a file that is one value."""
    if isinstance(value, list):
        return _numbered(value)
    if not isinstance(value, dict) or not value:
        return [("", value)]
    if _is_split_frame(value):
        return _numbered(dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"])
    cells, sheet, text_column = _own_fields(value), source.options.sheet, source.options.text_column or ""
    if sheet and (named := tables.find_name(sheet, list(_lists(cells)))) and tables.is_list_of_records(cells[named]):
        return _numbered(cells[named])
    if IN_LIST in text_column and tables.find_name(text_column, list(tables.flatten(value))):
        return [("", value)]
    wanted = (tables.folded(text_column),) if text_column else TEXT_NAMES
    if any(tables.folded(name) in wanted and isinstance(cell, str) for name, cell in cells.items()):
        return [("", value)]
    if columns := _as_columns(value, wanted):
        return _numbered(dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True))
    if any(tables.folded(name) in wanted and prose_length(cell) for name, cell in cells.items()):
        return [("", value)]
    has_title = any(tables.folded(name) in TITLE_NAMES and isinstance(cell, str) for name, cell in value.items())
    if has_title and not any(map(tables.is_list_of_records, cells.values())):
        return [("", value)]
    if _is_keyed_by_id(value):
        return value.items()
    if records := _wrapped_list(cells, source):
        return _numbered(records)
    return [("", value)]


def _numbered(records: Iterable[Any]) -> Iterator[PlacedValue]:
    return ((f"record {number}", record) for number, record in enumerate(records, 1))


def _is_split_frame(value: dict[str, Any]) -> bool:
    columns, data = value.get("columns"), value.get("data")
    return isinstance(columns, list) and isinstance(data, list) and all(isinstance(row, list) for row in data)


def _as_columns(value: dict[str, Any], wanted: tuple[str, ...]) -> list[list[Any]] | None:
    """The columns of {"text": [...], "year": [...]} or of pandas' default, {"text": {"0": ...}, ...}."""
    parts = list(value.values())
    is_named = any(tables.folded(name) in wanted for name in value)
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        holds_records = any(isinstance(cell, dict) for part in parts for cell in part[:1])
        return parts if (is_named and len(parts) > 1) or not holds_records else None
    if all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts) and (
        is_named or all(key.isdigit() for key in parts[0])
    ):
        return [[part[key] for key in parts[0]] for part in parts]
    return None


def _is_keyed_by_id(value: dict[str, Any]) -> bool:
    """Whether the object is {"id": record, ...} or {"id": "text", ...}, and not itself one record."""
    parts = list(value.values())
    if len(parts) < 2:
        return False
    if all(isinstance(part, dict) for part in parts):
        return all(part.keys() & parts[0].keys() for part in parts if part)
    texts = [part for part in parts if part]
    return all(isinstance(part, str) for part in texts) and sum(map(bool, map(prose_length, texts))) > 0.8 * len(texts)


def _wrapped_list(cells: dict[str, Any], source: SourceFile) -> list[Any] | None:
    """The list that holds the text in {"meta": ..., "data": [...]}, unless the text lies outside any list."""
    lists = _lists(cells)
    if source.options.sheet:
        if name := tables.find_name(source.options.sheet, list(lists)):
            return lists[name]
        raise tables.not_among("list", source.options.sheet, "sheet", lists)
    prose = {name: sum(map(_prose_in, cell[:SAMPLE_ROWS])) for name, cell in lists.items()}
    outside = max((prose_length(cell) for cell in cells.values() if isinstance(cell, str)), default=0)
    likely = [name for name in lists if prose[name] > outside]
    if len(likely) > 1:
        raise tables.ambiguous(source.label, "lists of text", likely, "sheet")
    return lists[likely[0]] if likely else None


def _prose_in(record: Any) -> int:
    return sum(map(prose_length, tables.flatten(record).values())) if isinstance(record, dict) else prose_length(record)


def _is_grid(records: list[Any]) -> bool:
    """Whether the records are rows of cells. Other lists are one document's tokens or sentences."""
    if not records or not all(isinstance(record, list) for record in records):
        return False
    if any(isinstance(cell, list | dict) for record in records for cell in record):
        return False
    return len(set(map(len, records))) == 1 and any(prose_length(cell) for record in records for cell in record)


def _rows(records: Iterable[PlacedValue]) -> Iterator[PlacedRow]:
    for place, record in records:
        if isinstance(record, dict):
            yield place, tables.flatten(record)
        elif tables.is_list_of_records(record):
            yield from _rows((f"{place}, {inner}", part) for inner, part in _numbered(record))
        else:
            yield place, {"text": record} if isinstance(record, str | list) else {}
