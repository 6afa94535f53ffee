"""WikiExtractor's output, as <doc> elements or as JSON Lines."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.json_records import open_json
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import PlacedRow, Table, cell_text, make_table

OPENING = re.compile('<doc id="')
# The elements are not XML: a title may hold bare quotation marks and ampersands.
START_TAG = re.compile(r'<doc id="(?P<id>[^"]*)"(?: revid="[^"]*")?(?: url="(?P<url>[^"]*)")? title="(?P<title>.*)">')


def open_wikiextractor(source: SourceFile) -> Table:
    holds_json = source.head().lstrip().startswith("{")
    table = open_json(source) if holds_json else make_table(_elements(source))
    return replace(table, rows=map(_tidied, table.rows))


def _elements(source: SourceFile) -> Iterator[PlacedRow]:
    fields: dict[str, str] | None = None
    lines: list[str] = []
    start = size = 0
    for number, line in source.lines():
        opening = START_TAG.fullmatch(line.strip()) if line.startswith("<doc ") else None
        if fields is None:
            if opening:
                fields, lines, start, size = opening.groupdict(""), [], number, 0
            elif line.strip():
                cause = f"{source.label}, line {number} is outside WikiExtractor's <doc> elements. "
                raise PolysemeError(cause, Setting("format", "text"), " reads the file as it is.")
        elif opening:
            break
        elif line.strip() == "</doc>":
            yield f"line {start}", {**fields, "text": "".join(lines)}
            fields = None
        else:
            lines.append(line)
            size += len(line)
            if size > limits.MAX_RECORD_CHARACTERS:
                raise limits.too_long(f"{source.label}, the article at line {start},")
    if fields is not None:
        raise limits.damaged(source.label, f"the <doc> at line {start} is never closed")


def _tidied(row: PlacedRow) -> PlacedRow:
    """Undoes the escaping, and drops the copy of the title that some versions put above the text."""
    place, cells = row
    title, text = (html.unescape(cell_text(cells.get(name))).strip() for name in ("title", "text"))
    first_line, _, rest = text.partition("\n")
    return place, {**cells, "title": title, "text": rest.lstrip() if first_line.strip() == title else text}
