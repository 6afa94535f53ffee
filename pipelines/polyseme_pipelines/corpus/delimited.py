"""CSV and TSV, whatever their delimiter."""

import csv
import io
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from polyseme.errors import PolysemeError
from polyseme_pipelines.corpus import limits
from polyseme_pipelines.corpus.headers import ROWS_SEARCHED, names_the_text, table_from_grid
from polyseme_pipelines.corpus.records import ReadOptions, ReadReport
from polyseme_pipelines.corpus.sources import Source
from polyseme_pipelines.corpus.tables import Table

# Stands for the delimiter of a table with one column, whose commas belong to the text.
NO_DELIMITER = "\x1f"
# Commas come last because they lose a tie: prose is full of them.
DELIMITERS = ("\t", ";", "|", ",", NO_DELIMITER)


def open_delimited(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARACTERS))
    sample = source.head(options.encoding)
    # csv.Sniffer is misled by a title above the header and by line breaks in cells.
    delimiter = max(DELIMITERS, key=lambda candidate: _fit(sample, candidate, options))
    lines = (line for _, line in limits.bounded_lines(source.text(options.encoding), source.label))
    rows = _rows(lines, delimiter, source.label)
    return table_from_grid(rows, source, options, report, may_overflow=True)


def _fit(sample: str, delimiter: str, options: ReadOptions) -> tuple[bool, float]:
    """Whether the delimiter brings out a header, and the share of rows to which it gives one width."""
    reader = csv.reader(io.StringIO(sample, newline=None), delimiter=delimiter, skipinitialspace=True)
    rows = list(islice((row for row in reader if any(row)), ROWS_SEARCHED))
    headers = [row for row in rows if names_the_text(row, options)]
    if delimiter == NO_DELIMITER:
        return False, 0.99 if headers else 0.5
    widths = Counter(len(row) for row in rows if len(row) > 1)
    first_wide = next((position for position, row in enumerate(rows) if len(row) > 1), 0)
    # Titles above the table do not count against it, unless they are most of the file.
    counted = len(rows) - first_wide if 2 * first_wide <= len(rows) else len(rows)
    share = max(widths.values(), default=0) / max(counted, 1)
    if headers and len(headers[0]) == 1:
        return False, min(share, 0.9)
    return bool(headers), share


def _rows(lines: Iterator[str], delimiter: str, label: str) -> Iterator[list[str]]:
    """Parses strictly, since an unclosed quotation mark would otherwise swallow the rows after it."""
    taken: list[str] = []
    given_back: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := given_back.popleft() if given_back else next(lines, ""):
            taken.append(line)
            yield line

    number, unquoted = 1, False
    while True:
        try:
            for row in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True):
                yield row
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.too_long(f"{label}, the cell at line {number},") from error
            ran_out = "end of data" in str(error)
            if delimiter not in ("\t", NO_DELIMITER) or (ran_out and not unquoted):
                problem = (
                    "is never closed; the file may be cut short" if ran_out else 'inside a cell is not doubled ("")'
                )
                raise PolysemeError(f"{label}, line {number}: a quotation mark {problem}.") from error
        # Many programs write TSV with no quoting, so there a stray mark is part of the text.
        yield taken[0].rstrip("\n").split(delimiter)
        given_back.extendleft(reversed(taken[1:]))
        taken.clear()
        number, unquoted = number + 1, True
