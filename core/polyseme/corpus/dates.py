"""A date is a span of days since 1970, so that a bare year is not taken for its first day.

The year -44 is 44 BC. So periods start in round years on both sides of the era, and the year 0 stays empty.
"""

from datetime import date
from typing import Literal

import numpy as np

from polyseme.errors import PolysemeError

# How a column is to be read, where it does not show that itself, or shows it wrongly.
Dates = Literal["day-first", "month-first", "years", "months", "unix", "spreadsheet", "numbers", "categories"]
# Its first day, and the day after its last.
Span = tuple[float, float]

UNKNOWN: Span = (np.nan, np.nan)
# Later years, such as 9999, stand for "unknown".
FIRST_YEAR, LAST_YEAR = -9999, 2200
LONGEST_YEAR = 366

_EPOCH = date(1970, 1, 1).toordinal()
_SPREADSHEET_EPOCH = date(1899, 12, 30).toordinal() - _EPOCH


class AmbiguousDatesError(PolysemeError):
    """Only the user can say whether the day or the month comes first."""


def days_of(counts: np.ndarray | float, unit: str) -> np.ndarray:
    """The days on which so many of NumPy's years, months or days have passed since 1970."""
    return np.asarray(counts).astype(np.int64).astype(f"M8[{unit}]").astype("M8[D]").astype(float)


def units_of(days: np.ndarray | float, unit: str) -> np.ndarray:
    """The reverse: how many whole ones have passed by these days."""
    return np.asarray(days).astype(np.int64).astype("M8[D]").astype(f"M8[{unit}]").astype(float)


def span_of_years(first: int, last: int) -> Span:
    if not FIRST_YEAR <= first <= last <= LAST_YEAR:
        return UNKNOWN
    return float(days_of(first - 1970, "Y")), float(days_of(last - 1969, "Y"))


def span_of_month(year: int, month: int) -> Span:
    count = 12 * (year - 1970) + month - 1
    return (float(days_of(count, "M")), float(days_of(count + 1, "M"))) if year <= LAST_YEAR else UNKNOWN


def span_of_day(day: date) -> Span:
    return (day.toordinal() - _EPOCH, day.toordinal() - _EPOCH + 1) if day.year <= LAST_YEAR else UNKNOWN


def written_span(first: float, end: float) -> tuple[str, str]:
    """Its first and last year or, if it is not of whole years, month or day."""
    days = np.array([first, end]).astype(np.int64).astype("M8[D]")
    unit = next(unit for unit in "YMD" if (days.astype(f"M8[{unit}]") == days).all())
    ends = days.astype(f"M8[{unit}]") - np.arange(2)
    years = (ends.astype(int) + 1970).tolist()
    start, last = (f"{-year} BC" if year < 0 else str(year) for year in years) if unit == "Y" else map(str, ends)
    return start, last


def counted_days(numbers: np.ndarray, dates: Dates) -> np.ndarray:
    """Of Unix times, in seconds or any thousandth of them, or of a spreadsheet's serial numbers."""
    days = numbers + _SPREADSHEET_EPOCH
    if dates == "unix":
        thousands = np.ceil(np.log10(np.maximum(np.abs(numbers), 1e11) / 1e11) / 3)
        days = numbers / 1000**thousands / 86_400
    first, end = span_of_years(1, LAST_YEAR)
    return np.where((days >= first) & (days < end), np.floor(days), np.nan)
