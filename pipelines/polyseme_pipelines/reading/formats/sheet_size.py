"""Measures a workbook's sheets before it is opened.

calamine holds a sheet as a full rectangle, so one stray cell far away would exhaust the memory.
"""

import re
import zipfile
from dataclasses import dataclass
from typing import IO
from xml.parsers import expat

from polyseme.errors import PolysemeError
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.sources import Source

FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><(?!/)')


@dataclass
class Extent:
    rows: int = 0
    columns: int = 0
    filled: int = 0


def check_sheets(stream: IO[bytes], source: Source) -> None:
    if not zipfile.is_zipfile(stream):
        return
    archive = limits.checked_zip(stream, source.label, source.meter, "Save it as CSV.")
    for name in archive.namelist():
        is_excel = name.startswith("xl/worksheets/") and name.endswith(".xml")
        if is_excel or name == "content.xml":
            with archive.open(name) as part, source.meter.uncounted():
                content = limits.ExpandingStream(part, source.label, source.meter).readall()
            _check([_excel_extent(content)] if is_excel else _OpenDocumentSheets(content, source).extents, source)


def _check(held_together: list[Extent], source: Source) -> None:
    cells = sum(extent.rows * extent.columns for extent in held_together)
    is_sparse = cells > limits.SPARSE_SHEET_RATIO * sum(extent.filled for extent in held_together)
    limit = limits.MAX_SPARSE_SHEET_CELLS if is_sparse else limits.MAX_SHEET_CELLS
    if cells > limit:
        largest = max(held_together, key=lambda extent: extent.rows * extent.columns)
        raise PolysemeError(
            f"{source.label} has a sheet of {largest.rows:,} rows by {largest.columns:,} columns, over the limit of "
            f"{limit:,} cells{' for a nearly empty sheet' * is_sparse}. Delete any stray cell, or save it as CSV."
        )


def _excel_extent(sheet_xml: bytes) -> Extent:
    extent, letters = Extent(), {b"A"}
    for cell in FILLED_CELL.finditer(sheet_xml):
        letters.add(cell[1])
        extent.rows = max(extent.rows, int(cell[2]))
        extent.filled += 1
    last = max(letters, key=lambda name: (len(name), name))
    extent.columns = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last)))
    return extent


class _OpenDocumentSheets:
    """OpenDocument writes a run of like rows or cells once, with a count."""

    def __init__(self, content: bytes, source: Source) -> None:
        self.extents = [Extent()]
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
        if name == "table:table":
            self.extents.append(Extent())
            self._row = 0
        elif name == "table:table-row":
            self._rows_alike = int(attributes.get("table:number-rows-repeated", 1))
            self._row, self._column = self._row + self._rows_alike, 0
        elif name in ("table:table-cell", "table:covered-table-cell"):
            alike = int(attributes.get("table:number-columns-repeated", 1))
            self._column += alike
            self._copies = alike * self._rows_alike
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                extent = self.extents[-1]
                extent.rows, extent.columns = self._row, max(extent.columns, self._column)
                extent.filled += 1
                self._text(attributes.get("office:string-value", ""))

    def _text(self, text: str) -> None:
        self._characters += self._copies * len(text.strip())
