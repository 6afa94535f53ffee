"""Which delimiter and which quotation mark a CSV or TSV file has."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from polyseme_pipelines.reading.headers import ROWS_SEARCHED, names_the_text
from polyseme_pipelines.reading.records import ReadOptions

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


def choose_dialect(sample: str, options: ReadOptions) -> Dialect:
    """By the options, or else by the first rows. csv.Sniffer is misled by titles and by line breaks in cells."""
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
