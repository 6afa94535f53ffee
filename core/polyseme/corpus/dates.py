"""Dates as people save them. Each is a span of days since 1970, so that a bare year is not taken for its first day."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal

import numpy as np

from polyseme.errors import PolysemeError, Setting

Dates = Literal["day-first", "month-first", "unix", "spreadsheet"]
# Its first day, and the day after its last.
Span = tuple[float, float]

UNKNOWN: Span = (np.nan, np.nan)

_MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {name[:size]: number for number, name in enumerate(_MONTHS.split(), start=1) for size in (3, 4, 9)}

_TIME = re.compile(
    r"(?:^|t|\s)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:[+-]\d\d:?\d\d)?"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+")
_FILLERS = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\b(?:of|at|[ecmp][sd]t|ces?t|bst)\b")
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?|(\d\d)(\d\d))?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/](\d{4})")
_EPOCH = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal() - _EPOCH
# As in Excel, a year of two digits lies between 1930 and 2029.
_PIVOT = 30
_LAST_YEAR = 2999


class AmbiguousDatesError(PolysemeError):
    """Only the user can say whether the day or the month comes first."""


def span_of(year: int, month: int | None = None, day: int | None = None) -> Span:
    if not 0 < year <= _LAST_YEAR:
        return UNKNOWN
    try:
        first = date(year, 1 if month is None else month, 1 if day is None else day).toordinal()
    except ValueError:
        return UNKNOWN
    years, months = divmod(month or 12, 12)
    return first - _EPOCH, (first + 1 if day else date(year + years, months + 1, 1).toordinal()) - _EPOCH


def read_date(text: str, *, day_first: bool = False) -> Span:
    """The day as it is written: a time and its zone are ignored."""
    text = _bare(text)
    if found := _YEAR_FIRST.fullmatch(text):
        return span_of(*(int(part) for part in found.groups() if part))
    if found := _YEAR_LAST.fullmatch(text):
        month, day = map(int, found.group(3, 1) if day_first else found.group(1, 3))
        return span_of(_year(found[4]), month, day)
    if found := _MONTH_AND_YEAR.fullmatch(text):
        return span_of(int(found[2]), int(found[1]))
    names, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if len(names) != 1 or names[0] not in MONTH_NUMBERS or not 0 < len(numbers) <= 2:
        return UNKNOWN
    year, *days = numbers if len(numbers[0]) == 4 else numbers[::-1]
    # "March 4" has no year, and "Mar-04" is a spreadsheet's way with March 2004.
    if len(year) != 4 and (len(year) != 2 or not (days or re.fullmatch(r"[a-z]+-\d\d", text))):
        return UNKNOWN
    return span_of(_year(year), MONTH_NUMBERS[names[0]], *map(int, days))


def comes_day_first(name: str, texts: Sequence[str], dates: Dates | None) -> bool:
    """In dates such as 03/04/1990: as the user says, or as those with a day above 12 show."""
    if dates in ("day-first", "month-first"):
        return dates == "day-first"
    pairs = {(int(found[1]), int(found[3])): text for text in texts if (found := _YEAR_LAST.fullmatch(_bare(text)))}
    shown = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    doubtful = [text for (first, second), text in pairs.items() if first != second]
    if len(shown) == 1 or not doubtful:
        return True in shown
    cause = "some dates have the day first and some the month" if shown else f"{doubtful[0]} can be read in two ways"
    choices = Setting("dates", "day-first"), " or ", Setting("dates", "month-first")
    raise AmbiguousDatesError(f"In the column {name!r}, {cause}. Say which comes first, with ", *choices, ".")


def counted_days(numbers: np.ndarray, dates: Dates) -> np.ndarray:
    """Of Unix times, in seconds or any thousandth of them, or of a spreadsheet's serial numbers."""
    days = numbers + _SPREADSHEET_EPOCH
    if dates == "unix":
        thousands = np.ceil(np.log10(np.maximum(np.abs(numbers), 1e11) / 1e11) / 3)
        days = numbers / 1000**thousands / 86_400
    return np.where((days >= span_of(1)[0]) & (days < span_of(_LAST_YEAR)[1]), np.floor(days), np.nan)


def _bare(text: str) -> str:
    return _FILLERS.sub("", _WEEKDAY.sub("", _TIME.sub(" ", text.strip().lower()))).strip(" ,")


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < _PIVOT else 1900)
