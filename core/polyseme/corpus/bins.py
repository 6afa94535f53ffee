"""Bins of a column's numbers or dates: where they start, and their labels."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from polyseme.corpus.columns import DASH, Column
from polyseme.corpus.dates import LONGEST_YEAR, days_of, units_of, written_span
from polyseme.errors import PolysemeError, Setting

# How many bins; their width, as "25 years" or "0.5 wide"; or the values at which they start.
Bins = int | str | Sequence[object] | None

MOST_BINS = 500
_USUAL_BINS = 12
# A value is far if it lies this many times their range beyond the middle four fifths.
_FAR = 4

# Each as a number of NumPy's years, months or days.
_UNITS = {
    "day": (1, "D"),
    "week": (7, "D"),
    "month": (1, "M"),
    "quarter": (3, "M"),
    "year": (1, "Y"),
    "decade": (10, "Y"),
    "century": (100, "Y"),
}
_DAYS, _MOST_DAYS = {"D": 1, "M": 28, "Y": 365}, {"D": 1, "M": 31, "Y": LONGEST_YEAR}
_ROUND_PERIODS = ("day", "week", "month", "quarter", "year", *(f"{n} years" for n in (2, 5, 10, 25, 50, 100, 250)))
_LONG_PERIODS = ["500 years", "1000 years", "2500 years"]
# Periods start in round years, and weeks on Mondays.
_ORIGINS = {"Y": -1970, "M": 0, "D": 4}
# A word or a range shows that the spaces in a typed start do not part several values.
_ONE_VALUE = re.compile(rf"[^\W\d]|\.\.|\s[-{DASH}]\s")
_WIDTH = re.compile(r"(\d*\.?\d+(?:e[+-]?\d+)?)?\s*([a-z]+?)s?")


def put_in_bins(column: Column, bins: Bins, chosen: np.ndarray) -> tuple[tuple[str, ...], np.ndarray]:
    """The labels of the bins that suit the `chosen` documents, and each document's bin, or -1."""
    edges = _edges(column, bins, chosen & ~np.isnan(column.values))
    places = (np.searchsorted(edges, column.middles[0], side="right") - 1).clip(0, len(edges) - 2)
    # A bare year lies in no one month.
    places[~column.inside(edges[places], np.nextafter(edges[places + 1], -np.inf))] = -1
    whole = _is_whole(column) and not (edges % 1).any()
    return tuple(_label(column, start, end, whole) for start, end in pairwise(edges.tolist())), places


def offered_widths(column: Column) -> list[str]:
    """Round widths of bin that suit the column, narrowest first."""
    if np.isnan(column.values).all():
        return []
    least, most = _extent(column, ~np.isnan(column.values))
    return [width for width in _round_widths(column, least, most) if 1 < _count(column, width, least, most) <= 250]


def _edges(column: Column, bins: Bins, valued: np.ndarray) -> np.ndarray:
    """Where each bin starts, and one more for the end."""
    least, most = _extent(column, valued)
    if isinstance(bins, str):
        bins = bins.strip().lower()
        bins = int(bins) if bins.isdecimal() else bins if _WIDTH.fullmatch(bins) else _starts(bins)
    if bins is None:
        return _usual_edges(column, valued)
    if isinstance(bins, str):
        _check_count(_count(column, bins, least, most))
        first, last, step, unit = _steps(column, bins, least, most)
        return _at(np.arange(first, last + 2) * step + _ORIGINS.get(unit, 0), unit)
    if isinstance(bins, int | np.integer):
        _check_count(int(bins))
        return _equal_edges(column, int(bins), least, most)
    if not np.iterable(bins):
        raise PolysemeError(Setting("bins"), f" is a whole number, a width or a list of values, not {bins!r}.")
    starts = np.unique([column.span(str(start))[0] for start in bins])
    _check_count(len(starts))
    first, end = _equal_edges(column, 1, least, most)
    return np.array([*([first] if starts[0] > least else []), *starts, *([end] if starts[-1] <= most else [])])


def _starts(typed: str) -> list[str]:
    """The values in "1865, 1933". Spaces part them too, but not in a date such as "4 March 1933"."""
    parts = re.split(r"[,;]|\band\b", typed)
    return [start for part in parts for start in ([part] if _ONE_VALUE.search(part) else part.split())]


def _usual_edges(column: Column, valued: np.ndarray) -> np.ndarray:
    """Edges of a round width. A few values far from the rest get one bin at their end, and widen no other."""
    values = column.middles[0]
    low, high = np.quantile(values[valued], 0.1, method="higher"), np.quantile(values[valued], 0.9, method="lower")
    reach = _FAR * (high - low) if high > low else np.inf
    bulk = valued & (values >= low - reach) & (values <= high + reach)
    least, most = _extent(column, bulk)
    width = next(w for w in _round_widths(column, least, most) if _count(column, w, least, most) <= _USUAL_BINS)
    edges = _edges(column, width, bulk)
    first, end = (_edges(column, width, values == extreme(values[valued])) for extreme in (np.min, np.max))
    return np.unique([first[0], *edges, end[-1]])


def _extent(column: Column, documents: np.ndarray) -> tuple[float, float]:
    firsts, lasts = column.middles
    return firsts[documents].min(), lasts[documents].max()


def _equal_edges(column: Column, count: int, least: float, most: float) -> np.ndarray:
    if not _is_whole(column):
        spare = 10.0 ** (np.floor(np.log10(most - least or 1)) - 3)
        return _at(np.linspace(np.floor(least / spare) - 1, np.floor(most / spare) + 2, count + 1).round() * spare, "")
    unit = ""
    if column.kind == "date":
        unit = next((u for u in "YM" if _DAYS[u] <= max((most - least) / max(count, 4), _usual_length(column))), "D")
    return _at(np.unique(np.linspace(_in(least, unit), _in(most, unit) + 1, count + 1).round()), unit)


def _round_widths(column: Column, least: float, most: float) -> list[str]:
    if column.kind == "date":
        # A quarter lies in no one month, and a span of years in no period of under half its length.
        days = _usual_length(column)
        years = (days - 1) // LONGEST_YEAR / 2
        steps = {width: _steps(column, width, 0, 0)[2:] for width in _ROUND_PERIODS}
        widths = [width for width, (step, unit) in steps.items() if step * _MOST_DAYS[unit] >= min(days, 365)]
        return [width for width in widths if years < 1 or steps[width][0] > years] + _LONG_PERIODS
    power = int(np.floor(np.log10(most - least or 1)))
    sizes = [digit * 10.0**exponent for exponent in range(power - 2, power + 2) for digit in (1, 2, 5)]
    return [f"{size:g} wide" for size in sizes if size >= 1 or not _is_whole(column)]


def _usual_length(column: Column) -> float:
    """Measures the dates' precision: nine in ten of them span no more than this many days."""
    return np.nanquantile(column.lasts - column.values + 1, 0.9, method="higher")


def _steps(column: Column, width: str, least: float, most: float) -> tuple[int, int, float, str]:
    """The numbers of the bins that hold these two values, and a bin's length in its unit."""
    found = _WIDTH.fullmatch(width.replace("centuries", "century"))
    units = _UNITS if column.kind == "date" else {"wide": (1, "")}
    size = float(found[1] or 1) if found else 0.0
    is_possible = (size.is_integer() and 0 < size < 10_000) if column.kind == "date" else 0 < size < 1e300
    if not (found and found[2] in units and is_possible):
        forms = '"decade", "25 years" or "month"' if column.kind == "date" else '"10 wide"'
        raise PolysemeError(Setting("bins"), f" takes a width such as {forms}, not {width!r}.")
    step, unit = size * units[found[2]][0], units[found[2]][1]
    origin = _ORIGINS.get(unit, 0)
    first, last = (int(np.floor(round((_in(value, unit) - origin) / step, 9))) for value in (least, most))
    return first, last, step, unit


def _count(column: Column, width: str, least: float, most: float) -> int:
    first, last, *_ = _steps(column, width, least, most)
    return last - first + 1


def _check_count(count: int) -> None:
    if not 0 < count <= MOST_BINS:
        raise PolysemeError(Setting("bins"), f" must come to between 1 and {MOST_BINS} bins, not {count:,}.")


def _is_whole(column: Column) -> bool:
    return not np.nansum(column.values % 1)


def _in(day: float, unit: str) -> float:
    """How many of the unit have passed since 1970. A plain number has no unit."""
    return float(units_of(day, unit)) if unit else day


def _at(counts: np.ndarray, unit: str) -> np.ndarray:
    """Converts counts of a unit since 1970 to days. Plain numbers are rounded to what their labels say."""
    if not unit:
        return np.array([float(f"{count:.15g}") for count in counts])
    return days_of(counts, unit)


def _label(column: Column, start: float, end: float, whole: bool) -> str:
    if not whole:
        return f"{start:.15g}{DASH}<{end:.15g}"
    first, last = written_span(start, end) if column.kind == "date" else (f"{start:.0f}", f"{end - 1:.0f}")
    return first if first == last else f"{first}{DASH}{last}"
