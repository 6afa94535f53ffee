"""Excel and OpenDocument workbooks."""

import re
import zipfile
from typing import IO

from polyseme.errors import PolysemeError
from polyseme_pipelines.corpus import limits
from polyseme_pipelines.corpus.headers import table_from_grid
from polyseme_pipelines.corpus.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.corpus.sources import Source
from polyseme_pipelines.corpus.tables import Table, find_name, listed

FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><(?!/)')


def open_spreadsheet(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    stream = limits.into_memory(source.stream, source.label, "Save it as CSV.")
    try:
        _check_size(stream, source)
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if not options.sheet and len(visible) > 1:
            visible = [name for name in visible if workbook.get_sheet_by_name(name).start]
        chosen = _choose_sheet(names, visible, source, options)
        grid = workbook.get_sheet_by_name(chosen).to_python(skip_empty_area=False)
    except PasswordError as error:
        raise PolysemeError(f"{source.label} is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise limits.damaged(source.label, error) from error
    for name in names:
        if name != chosen:
            report.skip("sheet not chosen, hidden or empty", f"{source.title}, {name}")
    return table_from_grid(grid, source, options, report)


def _choose_sheet(names: list[str], likely: list[str], source: Source, options: ReadOptions) -> str:
    if options.sheet:
        if name := find_name(options.sheet, names):
            return name
        raise PolysemeError(f"{source.label} has no sheet {options.sheet!r} for --sheet. It has {listed(names)}.")
    if len(likely) > 1:
        raise PolysemeError(f"{source.label} has several sheets: {listed(likely)}. Choose one with --sheet.")
    if not likely:
        raise UnusableFileError("no rows")
    return likely[0]


def _check_size(stream: IO[bytes], source: Source) -> None:
    """calamine holds a sheet as a full rectangle, so one stray cell far away would exhaust the memory."""
    if not zipfile.is_zipfile(stream):
        return
    archive = zipfile.ZipFile(stream)
    size = sum(entry.file_size for entry in archive.infolist())
    source.meter.check_expansion(size, of_whole_file=True)
    limits.check_fits_in_memory(size, source.label, "Save it as CSV.")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            with archive.open(name) as sheet:
                rows, columns = _extent(limits.ExpandingStream(sheet, source.label, source.meter).readall())
            if rows * columns > limits.MAX_SHEET_CELLS:
                raise PolysemeError(
                    f"{source.label} has a sheet of {rows:,} rows by {columns:,} columns, over the limit of "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete any stray cell, or save it as CSV."
                )


def _extent(sheet_xml: bytes) -> tuple[int, int]:
    rows, letters = 0, {b"A"}
    for cell in FILLED_CELL.finditer(sheet_xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(letters, key=lambda name: (len(name), name))
    return rows, sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last)))
