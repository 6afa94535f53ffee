"""Finds the header in a grid of cells, as CSV files and spreadsheets hold them."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median
from typing import Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.columns import TEXT_NAMES, prose_length
from polyseme_pipelines.reading.pieces import SENTENCE_END
from polyseme_pipelines.reading.records import ReadOptions, UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import SKIPPED_BEFORE, PlacedRow, Table, cell_text, folded, make_table

ROWS_SEARCHED = 50
MOST_TITLE_ROWS = 5
LONGEST_NAME = 60
MOST_WORDS_IN_NAME = 5
NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
HEADER_OR_NONE = Setting("header_row"), ", or ", Setting("header_row", "0"), " for none."
TOO_WIDE = "Name every column, and put quotation marks around text that holds the delimiter. "
TOO_WIDE += "If the file is split or quoted wrongly here, set "

NumberedCells = tuple[int, list[str]]


def table_from_grid(grid: Iterable[Sequence[Any]], source: SourceFile, may_overflow: bool = False) -> Table:
    """Makes a table, whose unnamed columns go by their numbers. With `may_overflow`, a row too wide is an error."""
    emptied: deque[int] = deque()  # the numbers of rows that have cells, all empty
    (header_row, header), rows = _split_off_header(_filled_rows(grid, emptied, source), source)
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.split()) or str(number)
        names[f"{name} ({number})" if name in names else name] = None

    def named_rows() -> Iterator[PlacedRow]:
        for number, cells in rows:
            if cells == header:
                source.skip("repeated header", f"row {number}")
            elif may_overflow and len(cells) > len(header):
                cause = f"{source.label}, row {number} has {len(cells)} cells for {len(header)} columns. "
                raise PolysemeError(cause + TOO_WIDE, Setting("delimiter"), " or ", Setting("quote"), ".")
            else:
                unnamed = map(str, range(len(names) + 1, len(cells) + 1))
                row: dict[str, Any] = dict(zip_longest(chain(names, unnamed), cells, fillvalue=""))
                while emptied and emptied[0] < number:
                    row[SKIPPED_BEFORE] = row.get(SKIPPED_BEFORE, 0) + (emptied.popleft() > header_row)
                yield f"row {number}", row

    return make_table(named_rows(), names)


def names_the_text(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether the row holds the name asked for, or a usual name, of the text column."""
    wanted = (*TEXT_NAMES, folded(options.text_column)) if options.text_column else TEXT_NAMES
    names = [folded(cell) for cell in cells if cell and len(cell) < 10 * LONGEST_NAME]
    return any(name in wanted and not NUMBER.fullmatch(name) for name in names)


def _filled_rows(grid: Iterable[Sequence[Any]], emptied: deque[int], source: SourceFile) -> Iterator[NumberedCells]:
    for number, values in enumerate(grid, 1):
        cells = [cell_text(value).strip() for value in values] if values.count("") < len(values) else []
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells
        else:
            if values:
                emptied.append(number)
            source.skip("blank row", f"row {number}")


def _split_off_header(
    rows: Iterator[NumberedCells], source: SourceFile
) -> tuple[NumberedCells, Iterator[NumberedCells]]:
    first = list(islice(rows, ROWS_SEARCHED))
    if not first:
        raise UnusableFileError("no rows")
    rows = chain(first, rows)
    if source.options.header_row == 0:
        return (0, [""] * max(len(cells) for _, cells in first)), rows
    header_row = source.options.header_row or _find_header(first, source)
    for number, cells in rows:
        if number == header_row:
            return (number, cells), rows
        source.skip("row above the header", f"row {number}")
    raise PolysemeError(f"{source.label} has nothing in row {header_row}, which ", Setting("header_row"), " names.")


def _usual_width(rows: list[NumberedCells]) -> int:
    counts = Counter(len(cells) for _, cells in rows)
    return max(counts, key=lambda width: (counts[width], width))


def _find_header(rows: list[NumberedCells], source: SourceFile) -> int:
    """The number of the header's row. Titles and notes above it are mostly narrower than the table."""
    width, options = _usual_width(rows), source.options
    grid = [cells for _, cells in rows]
    for position, cells in enumerate(grid):
        if names_the_text(cells, options) and (len(cells) > 1 or width == 1) and _stands_out(grid, position, options):
            return rows[position][0]
    top = next((position for position, cells in enumerate(grid) if _could_start_table(cells, width)), 0)
    rival, is_set_apart = _later_header(rows, top)
    if is_set_apart:
        return rows[rival][0]
    if not _looks_like_names(grid[top], grid[top + 1 :]):
        doubt = f"seems to have no header: row {rows[top][0]} reads like data"
    elif rival != top:
        doubt = f"could have its header in row {rows[top][0]} or in row {rows[rival][0]}"
    else:
        return rows[top][0]
    raise PolysemeError(f"{source.label} {doubt}. Give the header's row with ", *HEADER_OR_NONE)


def _stands_out(grid: list[list[str]], position: int, options: ReadOptions) -> bool:
    """Whether a row that holds a word such as "text" is the header, and not data with that word as a label."""
    cells = grid[position]
    shared = ([cell for cell, other in zip(cells, row, strict=False) if cell == other] for row in grid if row != cells)
    if len(cells) > 1 and any(names_the_text(same, options) for same in shared if same):
        return False
    is_widest_yet = all(_filled(above) < _filled(cells) for above in grid[:position])
    is_all_names = not any(NUMBER.fullmatch(cell) or prose_length(cell) for cell in cells)
    return is_widest_yet or (is_all_names and (len(cells) > 1 or position <= MOST_TITLE_ROWS))


def _could_start_table(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not (len(cells) == 1 and cells[0].startswith(("#", "sep=")))


def _later_header(rows: list[NumberedCells], top: int) -> tuple[int, bool]:
    """A row that is the header if `top` is a title as wide as the table (or else `top`), and whether that is clear."""
    grid = [cells for _, cells in rows]
    for position in range(top + 1, min(top + 1 + MOST_TITLE_ROWS, len(rows) - 1)):
        cells, below = grid[position], grid[position + 1 :]
        before, number, after = (rows[position + step][0] for step in (-1, 0, 1))
        follows_gap = number > before + 1 and after == number + 1
        has_text_below = any(prose_length(cell) for row in below for cell in row)
        if cells != grid[top] and has_text_below and _looks_like_names(cells, below):
            is_single_words = not any(map(prose_length, cells))
            if follows_gap or (is_single_words and position == top + 1):
                return position, is_single_words and (follows_gap or len(cells) > len(grid[top]))
        if number > before + 1:
            break
    return top, False


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _looks_like_names(header: list[str], below: list[list[str]]) -> bool:
    columns = list(zip_longest(header, *(cells for cells in below if cells != header), fillvalue=""))
    name, *texts = max(columns, key=lambda column: sum(map(prose_length, column)))
    if not any(map(prose_length, (name, *texts))):
        return True  # There is no text to lose.
    if any(column[0] and (NUMBER.fullmatch(column[0]) or column[0] in column[1:]) for column in columns):
        return False
    lengths = [len(text) for text in texts if text]
    longest = min(LONGEST_NAME, median(lengths) / 2) if lengths else 0
    is_short = len(name) <= longest or not prose_length(name)
    return (
        bool(name) and is_short and len(name.split()) <= MOST_WORDS_IN_NAME and not re.search(SENTENCE_END, name + " ")
    )
