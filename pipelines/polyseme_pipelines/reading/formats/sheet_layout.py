"""What calamine does not tell of a workbook's sheets: their size before they are opened, and what is hidden.

It holds a sheet as a full rectangle, so one stray cell far away would exhaust the memory.
"""

import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat

from polyseme.errors import PolysemeError
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.sources import Source

FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><(?!/)')
HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)( (?=[^<>]*\bhidden="(?:1|true)")[^<>]*)>')
WORKBOOK, RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


@dataclass
class Layout:
    """Rows and columns count from 1."""

    rows: int = 0
    columns: int = 0
    filled: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[range, int]] = field(default_factory=list)  # the rows and first column of each merged cell
    epoch: datetime = datetime(1899, 12, 30)  # the day from which its dates are counted


def checked_layouts(stream: IO[bytes], source: Source) -> dict[str, Layout]:
    """Each sheet's layout, by its name. The binary formats, .xls and .xlsb, give none."""
    if not zipfile.is_zipfile(stream):
        return {}
    archive = limits.checked_zip(stream, source.label, source.meter, "Save it as CSV.")

    def content(name: str) -> bytes:
        with archive.open(name) as part, source.meter.uncounted():
            return limits.ExpandingStream(part, source.label, source.meter).readall()

    if "content.xml" in archive.namelist():
        layouts = _OpenDocumentSheets(content("content.xml"), source).layouts
        _check(list(layouts.values()), source)
        return layouts
    parts = [name for name in archive.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml")]
    layouts = {name.rpartition("/")[2]: _excel_layout(content(name)) for name in parts}
    for layout in layouts.values():
        _check([layout], source)
    if not {WORKBOOK, RELATIONS} <= set(archive.namelist()):
        return {}
    for layout in layouts.values() if re.search(rb'date1904="(?:1|true)"', content(WORKBOOK)) else ():
        layout.epoch = datetime(1904, 1, 1)
    files = {one.get("Id"): one.get("Target", "").rpartition("/")[2] for one in ElementTree.XML(content(RELATIONS))}
    return {
        sheet.get("name", ""): layouts.get(files.get(value, ""), Layout())
        for sheet in ElementTree.XML(content(WORKBOOK)).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _check(held_together: list[Layout], source: Source) -> None:
    cells = sum(layout.rows * layout.columns for layout in held_together)
    is_sparse = cells > limits.SPARSE_SHEET_RATIO * sum(layout.filled for layout in held_together)
    limit = limits.MAX_SPARSE_SHEET_CELLS if is_sparse else limits.MAX_SHEET_CELLS
    if cells > limit:
        largest = max(held_together, key=lambda layout: layout.rows * layout.columns)
        raise PolysemeError(
            f"{source.label} has a sheet of {largest.rows:,} rows by {largest.columns:,} columns, over the limit of "
            f"{limit:,} cells{' for a nearly empty sheet' if is_sparse else ''}. "
            "Delete any stray cell, or save it as CSV."
        )


def _excel_layout(sheet_xml: bytes) -> Layout:
    layout, letters = Layout(), {b"A"}
    for cell in FILLED_CELL.finditer(sheet_xml):
        letters.add(cell[1])
        layout.rows = max(layout.rows, int(cell[2]))
        layout.filled += 1
    last = max(letters, key=lambda name: (len(name), name))
    layout.columns = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last)))
    for kind, attributes in HIDDEN.findall(sheet_xml) if b' hidden="' in sheet_xml else ():
        if ends := list(map(int, re.findall(rb' (?:r|min|max)="(\d{1,9})"', attributes))):
            (layout.hidden_rows if kind == b"row" else layout.hidden_columns).append(range(min(ends), max(ends) + 1))
    return layout


class _OpenDocumentSheets:
    """OpenDocument writes a run of like rows or cells once, with a count."""

    def __init__(self, content: bytes, source: Source) -> None:
        self.layouts: dict[str, Layout] = {}
        self._layout = Layout()
        self._row = self._column = self._characters = 0
        self._rows_alike = self._copies = 1
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        try:
            parser.Parse(content, True)
        except expat.ExpatError as error:
            raise limits.damaged(source.label, error) from error
        source.meter.check_expansion(self._characters, of_whole_file=True)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        layout, is_hidden = self._layout, attributes.get("table:visibility", "visible") != "visible"
        if name == "table:table":
            self._layout = self.layouts.setdefault(attributes.get("table:name", ""), Layout())
            self._row = self._column = 0
        elif name == "table:table-column":
            first = self._column + 1
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if is_hidden:
                layout.hidden_columns.append(range(first, self._column + 1))
        elif name == "table:table-row":
            self._rows_alike = int(attributes.get("table:number-rows-repeated", 1))
            self._row, self._column = self._row + self._rows_alike, 0
            if is_hidden:
                layout.hidden_rows.append(range(self._row - self._rows_alike + 1, self._row + 1))
        elif name in ("table:table-cell", "table:covered-table-cell"):
            alike = int(attributes.get("table:number-columns-repeated", 1))
            self._column += alike
            self._copies = alike * self._rows_alike
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                layout.rows, layout.columns = max(layout.rows, self._row), max(layout.columns, self._column)
                layout.filled += 1
                if (spanned := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                    layout.merged.append((range(self._row, self._row + spanned), self._column))
                self._text(attributes.get("office:string-value", ""))

    def _text(self, text: str) -> None:
        self._characters += self._copies * len(text.strip())
