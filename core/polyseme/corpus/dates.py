"""A date is a span of days since 1970, so that a bare year is not taken for its first day.

The year -44 is 44 BC. So periods start in round years on both sides of the era, and the year 0 stays empty.
"""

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


class AmbiguousDatesError(PolysemeError):
    """Only the user can say whether the day or the month comes first."""


def days_of(counts: np.ndarray | float, unit: str) -> np.ndarray:
    """The days on which so many of NumPy's years, months or days have passed since 1970."""
    return np.asarray(counts).astype(np.int64).astype(f"M8[{unit}]").astype("M8[D]").astype(float)


def units_of(days: np.ndarray | float, unit: str) -> np.ndarray:
    """The inverse of `days_of`: how many whole years, months or days since 1970 have passed by these days."""
    return np.asarray(days).astype(np.int64).astype("M8[D]").astype(f"M8[{unit}]").astype(float)


def span_of_years(first: int, last: int) -> Span | None:
    if not FIRST_YEAR <= first <= last <= LAST_YEAR:
        return None
    return float(days_of(first - 1970, "Y")), float(days_of(last - 1969, "Y"))


def span_of_date(year: int, month: int, day: int | None = None, *, last_month: int = 0) -> Span | None:
    """The span of a day, a month or a run of months. None if there is no such date."""
    last_month = last_month or month
    if not (0 < year <= LAST_YEAR and 0 < month <= last_month <= 12):
        return None
    first, end = (float(days_of(12 * (year - 1970) + count, "M")) for count in (month - 1, last_month))
    if day is None:
        return first, end
    return (first + day - 1, first + day) if 0 < day <= end - first else None


def written_span(first: float, end: float) -> tuple[str, str]:
    """A span's start and end as text: as years if it is of whole years, or else as months or days."""
    days = np.array([first, end]).astype(np.int64).astype("M8[D]")
    unit = next(unit for unit in "YMD" if (days.astype(f"M8[{unit}]") == days).all())
    ends = days.astype(f"M8[{unit}]") - np.arange(2)
    years = (ends.astype(int) + 1970).tolist()
    start, last = (f"{-year} BC" if year < 0 else str(year) for year in years) if unit == "Y" else map(str, ends)
    return start, last


def possible_days(days: np.ndarray) -> np.ndarray:
    """Whole days, and NaN for those outside the years that a date can have."""
    return np.where((days >= days_of(1 - 1970, "Y")) & (days < days_of(LAST_YEAR - 1969, "Y")), np.floor(days), np.nan)
