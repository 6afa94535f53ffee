"""What every format but plain text is read into: named columns and a stream of rows."""

import datetime
import decimal
import math
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tokens import Tokens

SAMPLE_ROWS = 200
SAMPLE_CHARACTERS = 2_000_000
NAMES_SHOWN = 12
LONGEST_NAME_SHOWN = 200
LONGEST_TOKEN = 30
# Cells that a reader may add to a row for the Document's fields of these names. They are not columns.
OFFSET, SKIPPED_BEFORE = NOT_COLUMNS = "\0offset", "\0skipped before"
IN_LIST = "[]."

PlacedRow = tuple[str, dict[str, Any]]  # its place in the file, such as "row 7", and its cells


class Label(str):
    """A cell that describes a document, and is never taken for its text unless the user says so."""


class Merged(Label):
    """The value of a merged cell, in a row below its first. A text that spans rows is read only once."""


class Annotated(str):
    """A cell whose words have lemmas or tags."""

    tokens: Tokens

    @classmethod
    def of(cls, text: str, tokens: Tokens) -> str:
        if not tokens:
            return text
        cell = cls(text)
        cell.tokens = tokens
        return cell


class Passages(list[Any]):
    """One field of several records, such as the paragraphs of an article or the turns of a chat."""


@dataclass(frozen=True)
class Table:
    columns: list[str]
    sample: list[dict[str, Any]]
    rows: Iterator[PlacedRow]  # all of them, the sample included
    text_column: str | None = None  # where the format itself says which it is


def make_table(rows: Iterable[PlacedRow], columns: Iterable[str] = (), text_column: str | None = None) -> Table:
    rows = iter(rows)
    first, size = [], 0
    for row in rows:
        first.append(row)
        size += sum(map(_size, row[1].values()))
        if len(first) == SAMPLE_ROWS or size > SAMPLE_CHARACTERS:
            break
    sample = [cells for _, cells in first]
    names = [name for name in dict.fromkeys(chain(columns, *sample)) if name not in NOT_COLUMNS]
    return Table(names, sample, chain(first, rows), text_column)


def one_document(text: str, fields: dict[str, Any], source: SourceFile) -> Table:
    """The table of a file that is a single text, unless the user wants its paragraphs apart."""
    if source.options.documents != "line":
        return make_table([("", {**fields, "text": text})], text_column="text")
    paragraphs = enumerate(text.strip().split("\n\n"), 1)
    return make_table(((f"paragraph {at}", {**fields, "text": part}) for at, part in paragraphs), text_column="text")


def _size(cell: Any) -> int:
    if isinstance(cell, list):
        return len(cell) + sum(map(_size, cell))
    return len(cell) if isinstance(cell, str | bytes) else 0


def flatten(record: dict[str, Any], prefix: str = "", *, open_lists: bool = True) -> dict[str, Any]:
    """Nested fields become columns with dotted names, such as `speaker.party` and `messages[].content`."""
    cells: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells.update(flatten(value, f"{prefix}{key}.", open_lists=open_lists))
        elif open_lists and is_list_of_records(value) and (styled := _styled_text(key, value)):
            cells[prefix + key] = styled
        elif open_lists and is_list_of_records(value):
            gathered: dict[str, Passages] = {}
            for part in value:
                fields = flatten(part, f"{prefix}{key}{IN_LIST}") if isinstance(part, dict) else {prefix + key: part}
                for name, cell in fields.items():
                    gathered.setdefault(name, Passages()).append(cell)
            cells.update(gathered)
        else:
            cells[(prefix + key).lstrip("\0")] = value
    return cells


def _styled_text(key: str, parts: list[Any]) -> str | Passages:
    """The text of spans, as chats save them: ["We sat on the ", {"type": "bold", "text": "bank"}]. Otherwise ""."""
    texts: list[Any] = [part.get("text") if isinstance(part, dict) else part for part in parts]
    are_spans = key == "text" and all("type" in part for part in parts if isinstance(part, dict))
    if not all(isinstance(text, str) for text in texts) or not (are_spans or str in map(type, parts)):
        return ""
    return "".join(texts) if are_spans or any(text != text.strip(" ") for text in texts) else Passages(texts)


def is_list_of_records(cell: Any) -> bool:
    return isinstance(cell, list) and any(isinstance(part, dict) for part in cell)


def cell_text(value: Any) -> str:
    """A cell as a person would write it: 1990 for 1990.0, a list of tokens or paragraphs joined."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float | decimal.Decimal) and math.isfinite(value) and value == int(value):
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, list):
        parts = [cell_text(part) for part in value]
        if isinstance(value, Passages) and any(" " in part or len(part) > LONGEST_TOKEN for part in parts):
            return "\n\n".join(filter(None, parts))
        return ("\n" if any(" " in part for part in parts) else " ").join(parts)
    return str(value)


def folded(name: str) -> str:
    """A name as it is compared: without regard to case, spacing or the way accents are composed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def find_name(wanted: str, names: list[str]) -> str | None:
    """The column or sheet that the user means, by name or by its number from 1. A name's `[]` may be left out."""
    if wanted in names:
        return wanted
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    plain = folded(wanted).replace("[]", "")
    alike = (name for name in names if folded(name).replace("[]", "") == plain or name[:LONGEST_NAME_SHOWN] == wanted)
    return next(alike, numbered.get(wanted))


def listed(names: list[str]) -> str:
    """Names as they can be typed. One that is too long for that goes by its start, which `find_name` accepts."""
    rest = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(repr(name[:LONGEST_NAME_SHOWN]) for name in names[:NAMES_SHOWN]) + rest


def not_among(kind: str, wanted: str, setting: str, names: Iterable[str]) -> UnusableFileError:
    """The reason to skip a file that lacks the column, list or element that a setting names."""
    return UnusableFileError(f"no {kind} {wanted!r} for ", Setting(setting), f" among {listed(list(names))}")


def not_found(label: str, kind: str, wanted: str, setting: str, names: list[str]) -> PolysemeError:
    """The error that stops the reading, where skipping such a file would hide a mistake."""
    return PolysemeError(f"{label} has no {kind} {wanted!r} for ", Setting(setting), f". It has {listed(names)}.")


def ambiguous(label: str, kinds: str, names: list[str], setting: str) -> PolysemeError:
    return PolysemeError(f"{label} has several {kinds}: {listed(names)}. Choose one with ", Setting(setting), ".")
