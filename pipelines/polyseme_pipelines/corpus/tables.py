"""What every format with fields is read into: named columns and a stream of rows."""

import datetime
import math
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 2_000_000
NAMES_SHOWN = 12

Row = tuple[str, dict[str, Any]]  # its place in the file, such as "row 7", and its cells


@dataclass(frozen=True)
class Table:
    columns: list[str]
    sample: list[dict[str, Any]]
    rows: Iterator[Row]  # all of them, the sample included


def make_table(rows: Iterable[Row], columns: Iterable[str] = ()) -> Table:
    rows = iter(rows)
    first, size = [], 0
    for row in rows:
        first.append(row)
        size += sum(len(cell) for cell in row[1].values() if isinstance(cell, str))
        if len(first) == SAMPLE_ROWS or size > SAMPLE_CHARACTERS:
            break
    sample = [cells for _, cells in first]
    return Table(list(dict.fromkeys(chain(columns, *sample))), sample, chain(first, rows))


def flatten(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested fields become columns with dotted names, such as `speaker.party`."""
    cells = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(flatten(value, f"{prefix}{key}."))
        else:
            cells[prefix + key] = value
    return cells


def cell_text(value: Any) -> str:
    """A cell as a person would write it: 1990 for 1990.0, a list of tokens or paragraphs joined."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, list):
        parts = [cell_text(part) for part in value]
        return ("\n" if any(" " in part for part in parts) else " ").join(parts)
    return str(value)


def folded(name: str) -> str:
    """A name as it is compared: without regard to case, spacing or the way accents are composed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def find_name(wanted: str, names: list[str]) -> str | None:
    """The column or sheet that the user means, by name or by its number from 1."""
    if wanted in names:
        return wanted
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    return next((name for name in names if folded(name) == folded(wanted)), numbered.get(wanted))


def listed(names: list[str]) -> str:
    rest = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(repr(name[:40]) for name in names[:NAMES_SHOWN]) + rest
