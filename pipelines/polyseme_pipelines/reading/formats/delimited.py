"""CSV and TSV: which delimiter and quotation mark a file has, and its rows."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.headers import ROWS_SEARCHED, names_the_text, table_from_grid
from polyseme_pipelines.reading.records import ReadOptions
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table

# A cell that has swallowed this many rows is given up, before it swallows the file.
LINES_JUDGED = 20
UNQUOTED, QUOTED, LOOSE = Setting("quote", "none"), Setting("quote", "double"), Setting("quote", "loose")

# Stands for the delimiter of a table with one column, whose commas belong to the text.
NO_DELIMITER = "\x1f"
# Commas come last because they lose a tie: prose is full of them.
DELIMITERS = ("\t", ";", "|", ",")
NAMED_DELIMITERS = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "none": NO_DELIMITER}
NAMED_QUOTES = {"double": '"', "single": "'", "loose": '"', "none": None}


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None = '"'

    def rows(self, lines: Iterable[str], strict: bool = True) -> Iterator[list[str]]:
        quoting: Any = csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.delimiter, quotechar=self.quote, quoting=quoting, strict=strict, skipinitialspace=True
        )


def has_tabbed_header(head: str) -> bool:
    """Whether the text starts like a table with tabs, which Excel saves as .txt."""
    header, _, rest = head.partition("\n")
    names = header.split("\t")
    return len(names) > 1 and "\t" in rest and names_the_text([name.strip('"') for name in names], ReadOptions())


def open_delimited(source: SourceFile) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
    dialect = _choose_dialect(source.head(), source.options)
    if dialect.quote == "'" and not source.options.quote:
        source.note(("Read with ' as the quotation mark (", Setting("quote"), " changes that)"))
    return table_from_grid(_Rows(source, dialect), source, may_overflow=True)


class _Rows:
    """Parses strictly, since an unclosed quotation mark would otherwise swallow the rows after it."""

    def __init__(self, source: SourceFile, dialect: Dialect) -> None:
        self._source, self._dialect = source, dialect
        self._lines = (line for _, line in source.lines())
        self._is_loose = source.options.quote == "loose"
        # Many programs write TSV with no quoting, so there a quotation mark may be part of the text.
        self._may_be_unquoted = not source.options.quote and dialect.delimiter in ("\t", NO_DELIMITER)
        self._met_unquoted = False
        self._taken: list[str] = []  # the lines of the row being parsed
        self._given_back: deque[str] = deque()
        self._number = 1
        self._width = 0

    def __iter__(self) -> Iterator[list[str]]:
        while True:
            try:
                for row in self._dialect.rows(self._feed()):
                    if len(self._taken) > 1 and self._may_be_unquoted and self._is_several_rows(row):
                        raise csv.Error("rows in a cell")
                    yield self._finished(row, len(self._taken))
                return
            except csv.Error as error:
                yield self._mended(error)

    def _next_line(self) -> str:
        line = self._given_back.popleft() if self._given_back else next(self._lines, "")
        if line:
            self._taken.append(line)
        return line

    def _feed(self) -> Iterator[str]:
        while line := self._next_line():
            if len(self._taken) == LINES_JUDGED and self._may_be_unquoted and self._has_swallowed_rows():
                raise csv.Error("rows in a cell")
            yield line

    def _finished(self, row: list[str], lines: int) -> list[str]:
        self._given_back.extendleft(reversed(self._taken[lines:]))
        self._taken.clear()
        self._number += lines
        self._width = max(self._width, len(row))
        return row

    def _is_several_rows(self, row: list[str]) -> bool:
        is_completed = len(row) == self._width > self._taken[0].count(self._dialect.delimiter) + 1
        return (self._has_swallowed_rows() and not is_completed) or (self._met_unquoted and self._width < 2)

    def _has_swallowed_rows(self) -> bool:
        """Whether the lines of one row would each pass for a row: as wide, and numbered if the first is."""
        first, *others = (line.split(self._dialect.delimiter) for line in self._taken if line.strip("\n"))
        if len(first) < 2 or len(first) < self._width - 1:
            return False
        is_numbered = first[0].isdigit()
        alike = [len(cells) == len(first) and (cells[0].isdigit() or not is_numbered) for cells in others]
        return 2 * sum(alike) > len(alike)

    def _mended(self, error: csv.Error) -> list[str]:
        """The row that did not parse, where it is clear what was meant."""
        place = f"{self._source.label}, line {self._number}"
        if "field limit" in str(error):
            raise limits.too_long(f"{self._source.label}, the cell at line {self._number},") from error
        ran_out = "end of data" in str(error)
        if self._may_be_unquoted and (not ran_out or self._met_unquoted or self._has_swallowed_rows()):
            self._met_unquoted = True
            self._source.note(("Quotation marks kept as text (", QUOTED, " changes that)"), f"line {self._number}")
            return self._finished(self._taken[0].rstrip("\n").split(self._dialect.delimiter), 1)
        if self._is_loose and (row := self._loose_row()):
            self._source.note("Stray quotation marks kept as text", f"line {self._number}")
            return self._finished(row, len(self._taken))
        if ran_out or self._is_loose:
            cause = f"{place}: a quotation mark is never closed; the file may be cut short. "
            raise PolysemeError(cause + "If its cells are not quoted, ", UNQUOTED, " reads it.") from error
        advice = LOOSE, " keeps such marks as text, and ", Setting("quote"), " also takes another mark, or none."
        raise PolysemeError(f'{place}: a quotation mark inside a cell is not doubled (""). ', *advice) from error

    def _loose_row(self) -> list[str] | None:
        """Parses a row in which a mark closes a cell only at the end, or before a delimiter that no space follows."""
        delimiter = re.escape(self._dialect.delimiter)
        opening, inner = re.compile(r' *"'), rf'"{delimiter}(?! +[^" ])'
        self._given_back.extendleft(reversed(self._taken))
        self._taken.clear()
        row: list[str] = []
        line, at, size = self._next_line(), 0, 0
        while True:
            if opened := opening.match(line, at):
                at, parts = opened.end(), []
                closing = re.compile(inner if len(row) + 1 < self._width else f'{inner}|"$')
                while not (closed := closing.search(line, at)):
                    parts.append(line[at:])
                    line, at, size = self._next_line(), 0, size + len(line)
                    if not line or size > limits.MAX_RECORD_CHARACTERS:
                        return None
                row.append(re.sub(r'""|\\"', '"', "".join([*parts, line[at : closed.start()]])))
                at, is_last = closed.end(), closed[0] == '"'
            else:
                end = line.find(self._dialect.delimiter, at)
                row.append(line[at:] if end < 0 else line[at:end])
                at, is_last = end + 1, end < 0
            if is_last:
                # A row that ran on to later lines and came out the wrong width has swallowed others.
                return row if len(self._taken) == 1 or len(row) == self._width else None


def _choose_dialect(sample: str, options: ReadOptions) -> Dialect:
    """Goes by the options, or else the first rows. csv.Sniffer is misled by titles and by line breaks in cells."""
    quote = NAMED_QUOTES.get(options.quote or "double", options.quote)
    if options.delimiter:
        dialect = Dialect(NAMED_DELIMITERS.get(options.delimiter, options.delimiter), quote)
    elif options.format == "tsv":
        dialect = Dialect("\t", quote)
    else:
        dialect = _likeliest(sample, quote, options)
    if options.quote or dialect.delimiter in (NO_DELIMITER, "'") or _is_even(sample, dialect):
        return dialect
    single = dialect._replace(quote="'")
    return single if _is_even(sample, single) and not _is_even(sample, dialect._replace(quote=None)) else dialect


def _likeliest(sample: str, quote: str | None, options: ReadOptions) -> Dialect:
    grids = {mark: _first_rows(sample, Dialect(mark, quote)) for mark in (*DELIMITERS, NO_DELIMITER) if mark != quote}
    whole_lines = grids.pop(NO_DELIMITER)
    best = max(grids, key=lambda mark: _evidence(grids[mark], options))
    is_named = any(names_the_text(row, options) for row in whole_lines)
    has_columns = _has_header(grids[best], options) or _even_share(grids[best], options) >= (0.99 if is_named else 0.5)
    return Dialect(best if has_columns else NO_DELIMITER, quote)


def _first_rows(sample: str, dialect: Dialect, strict: bool = False) -> list[list[str]]:
    return list(islice(filter(any, dialect.rows(io.StringIO(sample, newline=None), strict)), ROWS_SEARCHED))


def _usual_width(rows: list[list[str]]) -> tuple[int, int]:
    """The commonest width above one, and how many rows have it."""
    return max(Counter(len(row) for row in rows if len(row) > 1).items(), key=lambda pair: pair[1], default=(0, 0))


def _has_header(rows: list[list[str]], options: ReadOptions) -> bool:
    return len(next((row for row in rows if names_the_text(row, options)), ())) > 1


def _evidence(rows: list[list[str]], options: ReadOptions) -> tuple[bool, float, bool]:
    """The true delimiter splits the header as well as the rows; a mark inside every row's text splits only the rows."""
    width, count = _usual_width(rows)
    return _has_header(rows, options), count / max(len(rows), 1), bool(rows) and len(rows[0]) == width


def _even_share(rows: list[list[str]], options: ReadOptions) -> float:
    first_wide = next((position for position, row in enumerate(rows) if len(row) > 1), 0)
    # Titles above the table do not count against it, unless they are most of the file.
    counted = len(rows) - first_wide if 2 * first_wide <= len(rows) else len(rows)
    share = _usual_width(rows)[1] / max(counted, 1)
    return min(share, 0.9) if any(names_the_text(row, options) for row in rows) else share


def _is_even(sample: str, dialect: Dialect) -> bool:
    """Whether the first rows, but for any titles above them, parse strictly to one width."""
    try:
        widths = [len(row) for row in _first_rows(sample.rpartition("\n")[0] or sample, dialect, strict=True)]
    except csv.Error:
        return False
    return len(set(widths) - {1}) <= 1
