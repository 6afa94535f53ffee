"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.sheet_layout import Layout, checked_layouts
from polyseme_pipelines.reading.headers import table_from_grid
from polyseme_pipelines.reading.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import SKIPPED_BEFORE, Merged, Row, Table, find_name, listed, make_table

STYLES = "xl/styles.xml"


def open_spreadsheet(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    stream = source.in_memory("Save it as CSV.")
    try:
        layouts = checked_layouts(stream, source)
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
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError, SyntaxError) as error:
        raise limits.damaged(source.label, error) from error
    for name in names:
        if name != chosen:
            report.skip("sheet not chosen, hidden or empty", f"{source.title}, {name}")
    layout = layouts.get(chosen, Layout())
    layout.merged += [(range(top + 1, end + 2), left + 1) for (top, left), (end, _) in sheet.merged_cell_ranges or ()]
    table = table_from_grid(_grid(sheet, stream, source, report), source, options, report)
    hidden = _hidden_columns(table, layout, source, options, report)
    rows = _as_shown(table, layout, hidden, source, report)
    return make_table(rows, (name for name in table.columns if name not in hidden))


def _hidden_columns(table: Table, layout: Layout, source: Source, options: ReadOptions, report: ReadReport) -> set[str]:
    """They may hold what was not meant to be shared, so they are read only if an option names them."""
    wanted = [*(options.text_column or "").split("|"), options.title_column, options.url_column, options.group_by]
    named = {find_name(name, table.columns) for name in wanted if name}
    hidden = [
        name
        for number, name in enumerate(table.columns, 1)
        if name not in named and any(number in run for run in layout.hidden_columns)
    ]
    for name in hidden:
        report.skip("hidden column; unhide it to have it read", f"{source.title}, {name!r}")
    return set(hidden)


def _as_shown(table: Table, layout: Layout, hidden: set[str], source: Source, report: ReadReport) -> Iterator[Row]:
    """The rows that a person sees, each with the value of any merged cell that spans it."""
    hidden_rows = {number for run in layout.hidden_rows for number in run[: max(layout.rows + 1 - run.start, 0)]}
    ends = {(rows.start, column): rows.stop for rows, column in layout.merged}
    spanning: dict[str, tuple[int, Merged]] = {}  # for each column, the row at which a merged cell stops, and its value
    skipped = 0
    for place, cells in table.rows:
        number = int(place.removeprefix("row "))
        for column, name in enumerate(table.columns if ends else (), 1):
            if (number, column) in ends:
                spanning[name] = ends[number, column], Merged(cells.get(name, ""))
            elif name in spanning and number < spanning[name][0]:
                cells[name] = spanning[name][1]
        skipped += cells.get(SKIPPED_BEFORE, 0)
        if number in hidden_rows:
            report.skip("hidden or filtered row; unhide it to have it read", f"{source.title}, {place}")
            skipped += 1
        else:
            yield place, {name: cell for name, cell in cells.items() if name not in hidden} | {SKIPPED_BEFORE: skipped}
            skipped = 0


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
