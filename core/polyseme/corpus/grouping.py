"""Documents divided by a column: into its categories, or into bins of its numbers or dates."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from polyseme.corpus.columns import DASH, Column, listed
from polyseme.corpus.dates import Dates
from polyseme.corpus.metadata import Metadata
from polyseme.errors import PolysemeError, Setting

# How many bins; their width, as "25 years" or "0.5 wide"; or the values at which they start.
Bins = int | str | Sequence[object] | None

MOST_BINS = 500
_USUAL_BINS = 12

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
_DAYS = {"D": 1, "M": 28, "Y": 365}
_ROUND_PERIODS = ("day", "week", "month", "quarter", "year", *(f"{n} years" for n in (2, 5, 10, 25, 50, 100, 250)))
# Periods start in round years, and weeks on Mondays.
_ORIGINS = {"Y": -1970, "M": 0, "D": 4}
_WIDTH = re.compile(r"(\d*\.?\d+(?:e[+-]?\d+)?)?\s*([a-z]+?)s?")


@dataclass(frozen=True, eq=False)
class Grouping:
    """`groups` has each document's place among `labels`, or -1. Those `missing` would be in one, but have no value.

    `where` has each column that chose the documents, with its values. For each document, `originals` has the first of
    its family of near copies, and `units` the first document of its independent unit, such as its author's. Both are
    the document itself unless `compare` found otherwise. `independent` is the column that gave the units, if any.
    """

    column: str
    ordered: bool
    labels: tuple[str, ...]
    groups: np.ndarray
    missing: np.ndarray
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()
    originals: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    units: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    independent: str | None = None

    def __post_init__(self) -> None:
        if not len(self.originals):
            object.__setattr__(self, "originals", np.arange(len(self.groups)))
        if not len(self.units):
            object.__setattr__(self, "units", self.originals)

    @property
    def independence(self) -> str:
        """What tests and intervals count as one, in plain sentences."""
        inside = self.groups >= 0
        note = "Each document counts as one."
        if self.independent:
            count = len(np.unique(self.units[inside]))
            note = f"Documents with the same {self.independent} count as one, which makes {count:,} in all."
        if copies := int(inside.sum()) - len(np.unique(self.originals[inside])):
            note += f" Copies and near copies ({copies:,} of the documents) count as one with what they repeat."
        return note

    @property
    def description(self) -> str:
        """Such as "by party (year 1933..)"."""
        compared = f"between {' and '.join(self.labels)}" if len(self.labels) == 2 else f"by {self.column}"
        return compared + "".join(f" ({name} {' or '.join(values)})" for name, values in self.where)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.groups + 1, minlength=len(self.labels) + 1)[1:]

    def among(self, documents: np.ndarray) -> "Grouping":
        """Of the documents in this mask. A group left empty goes, unless it is a period between two others."""
        kept = replace(self, groups=np.where(documents, self.groups, -1), missing=self.missing & documents)
        used = np.flatnonzero(kept.sizes)
        used = np.arange(used[0], used[-1] + 1) if self.ordered and len(used) else used
        groups = np.where(kept.groups < 0, -1, np.searchsorted(used, kept.groups))
        return replace(kept, labels=tuple(self.labels[group] for group in used), groups=groups)


def group_documents(
    metadata: Metadata,
    by: str,
    *,
    bins: Bins = None,
    groups: Sequence[object] | None = None,
    where: Mapping[str, object] | None = None,
    dates: Dates | None = None,
) -> Grouping:
    """`groups` and the values of `where` are as `Column.matching` takes them."""
    column = Column.read(metadata[by], dates)
    chosen = np.ones(len(column.values), bool)
    filters = tuple((name, listed(wanted)) for name, wanted in (where or {}).items())
    for name, wanted in filters:
        # Only the column that is grouped by is forced to be one of dates.
        order = dates if name == by or dates in ("day-first", "month-first") else None
        chosen &= Column.read(metadata[name], order).matching(wanted)
    if not chosen.any():
        raise PolysemeError("No document passes the filter in ", Setting("where"), ".")
    return replace(_grouped(column, bins, groups, chosen), where=filters)


def _grouped(column: Column, bins: Bins, groups: Sequence[object] | None, chosen: np.ndarray) -> Grouping:
    by = column.name
    if not (valued := chosen & ~np.isnan(column.values)).any():
        raise PolysemeError(f"None of these documents has a value in the column {by!r}.")
    if bins is not None and groups is not None:
        raise PolysemeError(Setting("bins"), " cannot go with ", Setting("groups"), ".")
    if groups is not None:
        return _named_groups(column, groups, chosen)
    if not column.ordered:
        if bins is not None:
            raise PolysemeError(f"The column {by!r} holds no numbers or dates, and so takes no ", Setting("bins"), ".")
        places = np.nan_to_num(column.values, nan=-1).astype(np.int64)
        return Grouping(by, False, column.categories, places, places < 0).among(chosen)
    edges = _edges(column, bins, valued)
    places = np.searchsorted(edges, column.values, side="right") - 1
    # A bare year lies in no one month.
    places[np.isnan(column.values) | (places != np.searchsorted(edges, column.lasts, side="right") - 1)] = -1
    if not (places[chosen] >= 0).any():
        raise PolysemeError(f"The dates in {by!r} are not exact enough for these ", Setting("bins"), ".")
    whole = _is_whole(column) and not (edges % 1).any()
    labels = tuple(_label(column, start, end, whole) for start, end in pairwise(edges.tolist()))
    return Grouping(by, True, labels, np.where(chosen, places, -1), places < 0).among(chosen)


def offered_widths(column: Column) -> list[str]:
    """Round widths of bin that suit the column, narrowest first."""
    least, most = np.nanmin(column.values), np.nanmax(column.lasts)
    return [width for width in _round_widths(column, least, most) if 1 < _count(column, width, least, most) <= 250]


def _named_groups(column: Column, groups: Sequence[object], chosen: np.ndarray) -> Grouping:
    if isinstance(groups, str) or len(groups) < 2:
        raise PolysemeError(Setting("groups"), " takes two groups or more.")
    labels = tuple(" + ".join(listed(group)) for group in groups)
    members = np.array([column.matching(group) & chosen for group in groups])
    if empty := [label for label, own in zip(labels, members, strict=True) if not own.any()]:
        raise PolysemeError(f"None of these documents has {empty[0]!r} in the column {column.name!r}.")
    if shared := int((members.sum(axis=0) > 1).sum()):
        raise PolysemeError(f"The groups overlap: {shared:,} documents are in more than one.")
    places = np.where(members.any(axis=0), members.argmax(axis=0), -1)
    labels = tuple(label.replace("..", DASH) for label in labels) if column.ordered else labels
    return Grouping(column.name, False, labels, places, chosen & np.isnan(column.values) & (places < 0))


def _edges(column: Column, bins: Bins, valued: np.ndarray) -> np.ndarray:
    """Where each bin starts, and one more for the end."""
    least, most = column.values[valued].min(), column.lasts[valued].max()
    if isinstance(bins, str):
        bins = bins.strip().lower()
        bins = int(bins) if bins.isdecimal() else bins if _WIDTH.fullmatch(bins) else bins.strip(",").split(",")
    if bins is None:
        bins = next(w for w in _round_widths(column, least, most) if _count(column, w, least, most) <= _USUAL_BINS)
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
    return np.array([first] * int(starts[0] > least) + starts.tolist() + [end] * int(starts[-1] <= most))


def _equal_edges(column: Column, count: int, least: float, most: float) -> np.ndarray:
    if not _is_whole(column):
        spare = 10.0 ** (np.floor(np.log10(most - least or 1)) - 3)
        return _at(np.linspace(np.floor(least / spare) - 1, np.floor(most / spare) + 2, count + 1).round() * spare, "")
    unit = ""
    if column.kind == "date":
        unit = next((u for u in "YM" if _DAYS[u] <= max((most - least) / max(count, 4), _exactness(column))), "D")
    return _at(np.unique(np.linspace(_in(least, unit), _in(most, unit) + 1, count + 1).round()), unit)


def _round_widths(column: Column, least: float, most: float) -> list[str]:
    if column.kind == "date":
        exactness = _exactness(column)
        widths = [width for width in _ROUND_PERIODS if _DAYS[_steps(column, width, 0, 0)[3]] >= min(exactness, 365)]
        return [*widths, "500 years"]
    power = int(np.floor(np.log10(most - least or 1)))
    sizes = [digit * 10.0**exponent for exponent in range(power - 2, power + 2) for digit in (1, 2, 5)]
    return [f"{size:g} wide" for size in sizes if size >= 1 or not _is_whole(column)]


def _exactness(column: Column) -> int:
    """The days in the unit to which nine dates in ten are known."""
    days = np.nanquantile(column.lasts - column.values + 1, 0.9, method="lower")
    return max(length for length in _DAYS.values() if length <= days)


def _steps(column: Column, width: str, least: float, most: float) -> tuple[int, int, float, str]:
    """The numbers of the bins that hold these two values, and a bin's length in its unit."""
    found = _WIDTH.fullmatch(width.replace("centuries", "century"))
    units = _UNITS if column.kind == "date" else {"wide": (1, "")}
    size = float(found[1] or 1) if found else 0
    if (
        not found
        or found[2] not in units
        or not 0 < size < 1e300
        or (column.kind == "date" and (size % 1 or size > 9999))
    ):
        forms = '"decade", "25 years" or "month"' if column.kind == "date" else '"10 wide"'
        raise PolysemeError(Setting("bins"), f" takes a width such as {forms}, not {width!r}.")
    step, unit = size * units[found[2]][0], units[found[2]][1]
    first, last = (
        int(np.floor(round((_in(value, unit) - _ORIGINS.get(unit, 0)) / step, 9))) for value in (least, most)
    )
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
    return float(np.array(int(day), "M8[D]").astype(f"M8[{unit}]").astype(np.int64)) if unit else day


def _at(counts: np.ndarray, unit: str) -> np.ndarray:
    """The reverse. Plain numbers are rounded to what their labels say."""
    if not unit:
        return np.array([float(f"{count:.15g}") for count in counts])
    return counts.astype(np.int64).astype(f"M8[{unit}]").astype("M8[D]").astype(float)


def _label(column: Column, start: float, end: float, whole: bool) -> str:
    if not whole:
        return f"{start:.15g}{DASH}<{end:.15g}"
    first, last = f"{start:.0f}", f"{end - 1:.0f}"
    if column.kind == "date":
        days = np.array([start, end]).astype(np.int64).astype("M8[D]")
        rounded = next(coarse for unit in "YMD" if ((coarse := days.astype(f"M8[{unit}]")) == days).all())
        first, last = str(rounded[0]), str(rounded[1] - 1)
    return first if first == last else f"{first}{DASH}{last}"
