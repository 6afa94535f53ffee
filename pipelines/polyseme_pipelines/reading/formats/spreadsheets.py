"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.sheet_size import check_sheets
from polyseme_pipelines.reading.headers import table_from_grid
from polyseme_pipelines.reading.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, find_name, listed

STYLES = "xl/styles.xml"


def open_spreadsheet(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    stream = source.in_memory("Save it as CSV.")
    try:
        check_sheets(stream, source)
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        sheets = [entry for entry in workbook.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        if not options.sheet and len(visible) > 1:
            visible = [name for name in visible if workbook.get_sheet_by_name(name).start]
        chosen = _choose_sheet(names, visible, source, options)
        sheet = workbook.get_sheet_by_name(chosen)
    except PasswordError as error:
        raise PolysemeError(f"{source.label} is protected by a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise limits.damaged(source.label, error) from error
    for name in names:
        if name != chosen:
            report.skip("sheet not chosen, hidden or empty", f"{source.title}, {name}")
    return table_from_grid(_grid(sheet, stream, source, report), source, options, report)


def _choose_sheet(names: list[str], likely: list[str], source: Source, options: ReadOptions) -> str:
    if options.sheet:
        if name := find_name(options.sheet, names):
            return name
        raise PolysemeError(
            f"{source.label} has no sheet {options.sheet!r} for ", Setting("sheet"), f". It has {listed(names)}."
        )
    if len(likely) > 1:
        raise PolysemeError(
            f"{source.label} has several sheets: {listed(likely)}. Choose one with ", Setting("sheet"), "."
        )
    if not likely:
        raise UnusableFileError("no rows")
    return likely[0]


def _grid(sheet: Any, stream: IO[bytes], source: Source, report: ReadReport) -> Iterator[list[Any]]:
    if sheet.start is None:
        return
    margin, rows = [""] * sheet.start[1], sheet.iter_rows()
    unformatted: Iterator[tuple[int, list[Any]]] | None = None
    for number in range(1, sheet.end[0] + 2):
        try:
            cells = next(rows)
        except BaseException as error:
            # calamine gives up a whole row over one impossible date, by an error or by a Rust panic.
            if not isinstance(error, OverflowError | ValueError) and type(error).__name__ != "PanicException":
                raise
            unformatted = unformatted or enumerate(_unformatted_rows(sheet.name, stream, source, number), 1)
            cells = next(cells for at, cells in unformatted if at == number)
            report.note("Dates read as plain numbers, one being impossible", f"{source.title}, row {number}")
        yield margin + cells


def _unformatted_rows(name: str, stream: IO[bytes], source: Source, number: int) -> Iterator[list[Any]]:
    """A date is a number with a style, so a copy of the workbook without its styles has none."""
    from python_calamine import CalamineWorkbook

    if not zipfile.is_zipfile(stream) or STYLES not in (archive := zipfile.ZipFile(stream)).namelist():
        raise PolysemeError(
            f"{source.label}, row {number} holds an impossible date. Mend it, or save the sheet as CSV."
        )
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as plain:
        for part in archive.namelist():
            if part != STYLES:
                plain.writestr(part, archive.read(part))
    copy.seek(0)
    return CalamineWorkbook.from_filelike(copy).get_sheet_by_name(name).iter_rows()
