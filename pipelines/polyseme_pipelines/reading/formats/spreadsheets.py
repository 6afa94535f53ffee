"""Excel and OpenDocument workbooks, as a person sees them."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from typing import IO, Any
from xml.etree import ElementTree
from xml.parsers import expat

from polyseme.errors import PolysemeError
from polyseme_pipelines.reading import limits, tables
from polyseme_pipelines.reading.headers import table_from_grid
from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import ZIP_DAMAGE, SourceFile
from polyseme_pipelines.reading.tables import SKIPPED_BEFORE, Merged, PlacedRow, Table

STYLES = {"xl/styles.xml", "xl/styles.bin"}
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)><(?!/)')
HIDDEN = re.compile(rb'<(?:\w+:)?(row|col)( (?=[^<>]*\bhidden="(?:1|true)")[^<>]*)>')
WORKBOOK, RELATIONS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


@dataclass
class Layout:
    """What calamine does not tell of a sheet: its size, and what is hidden. Rows and columns count from 1."""

    rows: int = 0
    columns: int = 0
    filled: int = 0
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[range, int]] = field(default_factory=list)  # the rows and first column of each merged cell
    epoch: datetime = datetime(1899, 12, 30)  # the day from which its dates are counted


Sheet = tuple[Iterator[list[Any]], Layout]  # all its rows, the hidden ones too


def open_spreadsheet(source: SourceFile) -> Table:
    ((grid, layout),) = sheets_of(source).values()
    table = table_from_grid(grid, source)
    hidden = _hidden_columns(table, layout, source)
    rows = _as_shown(table, layout, hidden, source)
    return tables.make_table(rows, (name for name in table.columns if name not in hidden))


def sheets_of(source: SourceFile, *, every: bool = False) -> dict[str, Sheet]:
    """The sheet that the options name. If they name none, `every` one, or else the only one that shows anything."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    stream = source.in_memory("Save it as CSV.")
    try:
        layouts = _checked_layouts(stream, source)
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        entries = [entry for entry in workbook.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = [entry.name for entry in entries]
        visible = [entry.name for entry in entries if entry.visible == SheetVisibleEnum.Visible]
        if not source.options.sheet and len(visible) > 1:
            visible = [name for name in visible if workbook.get_sheet_by_name(name).start]
        chosen = names if every and not source.options.sheet else [_choose_sheet(names, visible, source)]
        sheets = [(workbook.get_sheet_by_name(name), layouts.setdefault(name, Layout())) for name in chosen]
    except PasswordError as error:
        raise PolysemeError(f"{source.label} is protected by a password. Save a copy without one.") from error
    except (CalamineError, SyntaxError, expat.ExpatError, *ZIP_DAMAGE) as error:
        raise limits.damaged(source.label, error) from error
    for name in (name for name in names if name not in chosen):
        source.skip("sheet not chosen, hidden or empty", name)
    for sheet, own in sheets:
        own.merged += [(range(top + 1, end + 2), left + 1) for (top, left), (end, _) in sheet.merged_cell_ranges or ()]
    return {sheet.name: (_grid(sheet, own.epoch, stream, source), own) for sheet, own in sheets}


def _hidden_columns(table: Table, layout: Layout, source: SourceFile) -> set[str]:
    """The hidden columns that no option names. They may hold what was not meant to be shared."""
    options = source.options
    wanted = [*(options.text_column or "").split("|"), options.title_column, options.url_column, options.group_by]
    named = {tables.find_name(name, table.columns) for name in wanted if name}
    unnamed = [(number, name) for number, name in enumerate(table.columns, 1) if name not in named]
    hidden = [name for number, name in unnamed if any(number in run for run in layout.hidden_columns)]
    for name in hidden:
        source.skip("hidden column; unhide it to have it read", f"{name!r}")
    return set(hidden)


def _as_shown(table: Table, layout: Layout, hidden: set[str], source: SourceFile) -> Iterator[PlacedRow]:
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
            source.skip("hidden or filtered row; unhide it to have it read", place)
            skipped += 1
        else:
            yield place, {name: cell for name, cell in cells.items() if name not in hidden} | {SKIPPED_BEFORE: skipped}
            skipped = 0


def _choose_sheet(names: list[str], likely: list[str], source: SourceFile) -> str:
    if source.options.sheet:
        if name := tables.find_name(source.options.sheet, names):
            return name
        raise tables.not_found(source.label, "sheet", source.options.sheet, "sheet", names)
    if len(likely) > 1:
        raise tables.ambiguous(source.label, "sheets", likely, "sheet")
    if not likely:
        raise UnusableFileError("no rows")
    return likely[0]


def _grid(sheet: Any, epoch: datetime, stream: IO[bytes], source: SourceFile) -> Iterator[list[Any]]:
    if sheet.start is None:
        return
    margin, rows = [""] * sheet.start[1], sheet.iter_rows()
    unformatted = enumerate(_unformatted_rows(sheet.name, stream), 1)
    for number in range(1, sheet.end[0] + 2):
        place, plain = f"{source.title}, row {number}", (cells for at, cells in unformatted if at == number)
        try:
            cells = next(rows)
        except BaseException as error:
            # calamine gives up a whole row over one impossible date, by an error or by a Rust panic.
            if not isinstance(error, OverflowError | ValueError) and type(error).__name__ != "PanicException":
                raise
            if (cells := next(plain, None)) is None:
                raise PolysemeError(f"{place} holds an impossible date. Mend it, or save the sheet as CSV.") from None
            source.report.note("Dates read as plain numbers, one being impossible", place)
        # It also takes a date before 1900, which is a negative number, for a time of day.
        if time in map(type, cells) and (numbers := next(plain, None)):
            cells = [_dated(cell, own, epoch) for cell, own in zip(cells, numbers, strict=True)]
        elif time() in cells and not zipfile.is_zipfile(stream):
            source.report.note("00:00:00 may be a date before 1900; save the file as .xlsx to have it read", place)
        yield margin + cells


def _dated(cell: Any, number: Any, epoch: datetime) -> Any:
    is_early = type(cell) is time and type(number) is not time and -epoch.toordinal() < number < 0
    return epoch + timedelta(number) if is_early else cell


def _unformatted_rows(name: str, stream: IO[bytes]) -> Iterator[list[Any]]:
    """The rows with dates as plain numbers, read from a copy of the workbook without styles. .xls gives none."""
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(stream) and STYLES & set((archive := zipfile.ZipFile(stream)).namelist()):
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as plain:
            for part in set(archive.namelist()) - STYLES:
                plain.writestr(part, archive.read(part))
        yield from CalamineWorkbook.from_filelike(io.BytesIO(copy.getvalue())).get_sheet_by_name(name).iter_rows()


def _checked_layouts(stream: IO[bytes], source: SourceFile) -> dict[str, Layout]:
    """Each sheet's layout, by its name. The binary formats, .xls and .xlsb, give none.

    Sizes are checked here, since calamine holds a full rectangle, and one stray cell would exhaust the memory.
    """
    if not zipfile.is_zipfile(stream):
        return {}
    archive = source.checked_zip(stream, "Save it as CSV.")

    def content(name: str) -> bytes:
        with archive.open(name) as part:  # Given no size, zipfile would unpack more than the archive declares.
            return part.read(archive.getinfo(name).file_size)

    if "content.xml" in archive.namelist():
        layouts = _OpenDocumentSheets(content("content.xml"), source).layouts
        _check_size(list(layouts.values()), source)
        return layouts
    parts = [name for name in archive.namelist() if name.startswith("xl/worksheets/") and name.endswith(".xml")]
    layouts = {name.rpartition("/")[2]: _excel_layout(content(name)) for name in parts}
    for layout in layouts.values():
        _check_size([layout], source)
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


def _check_size(held_together: list[Layout], source: SourceFile) -> None:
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
    """The layouts of an OpenDocument file, which writes a run of like rows or cells once, with a count."""

    def __init__(self, content: bytes, source: SourceFile) -> None:
        self.layouts: dict[str, Layout] = {}
        self._layout = Layout()
        self._row = self._column = self._characters = 0
        self._rows_alike = self._copies = 1
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.Parse(content, True)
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
