"""A column of the documents' metadata, read as categories, numbers or dates, and the documents that have a value."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, get_args

import numpy as np

from polyseme.corpus.cells import MOSTLY, Cells, is_named_as_dates, likely_reading, serial_days, unix_days
from polyseme.corpus.dates import LONGEST_YEAR, Dates, Span, days_of, units_of, written_span
from polyseme.corpus.table import category_key
from polyseme.corpus.written_dates import Convention, plain
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.deferred import pd

NO_VALUE = "(no value)"
DASH = "\N{EN DASH}"

_VALUES_NAMED, _EXAMPLES = 12, 4
_RANGE = re.compile(rf"(.*?)\s*(?:\.\.|{DASH}|(?<=^\d{{4}})-(?=\d{{4}}$))\s*(<?)(.*)")
_COMPARISON = re.compile(r"([<>]=?|[≤≥])\s*(.+)")
# "1961-" and "1961+" run from 1961 on, while a catalogue's "196-" is a decade.
_ONWARDS = re.compile(r"(.*?\d{4}.*?)\s*(?:[-+:…\u2010-\u2015]|\.\.\.)")
# The reader of dates passes over these signs, and takes two years for a span however they are joined. A typed
# 03/04/1990 may not be in the column's order.
_MISREAD_AS_A_DATE = re.compile(r"[<>~…]|^:|\d{4}(?:[\s,;]|and)+\d{4}|^\d\d?[-/.]\d\d?[-/.]")

# A few years of under four digits, this many years before all the others, are slips such as 199.
_STRAY_YEARS = 1000


@dataclass(frozen=True, eq=False)
class Column:
    """For each document, `values` has its number, its first day or its place among `categories`; NaN if it has none.

    `lasts` has a date's last day, and otherwise the same. `how` names the reading that was chosen, `unread` has the
    values that it could not read, with their documents, and `respelt` those that joined another category.
    """

    name: str
    kind: Literal["category", "number", "date"]
    values: np.ndarray
    lasts: np.ndarray
    categories: tuple[str, ...] = ()
    how: str = "categories"
    unread: tuple[tuple[str, int], ...] = ()
    respelt: tuple[tuple[str, str], ...] = ()
    convention: Convention = field(default_factory=Convention)

    @classmethod
    def read(cls, series: "pd.Series", dates: Dates | None = None) -> "Column":
        """Reads a column. `dates` says how it is written, where its values do not show that, or mislead."""
        if dates not in (None, *get_args(Dates)):
            raise PolysemeError(Setting("dates"), f" is one of {', '.join(get_args(Dates))}, not {dates!r}.")
        cells = Cells.of(series)
        reading = dates if dates not in (None, "day-first", "month-first") else likely_reading(cells)
        if reading == "categories":
            return _as_categories(cells)
        if reading == "numbers":
            values = cells.of_documents(cells.numbers)
            return cls(cells.name, "number", values, values, how="numbers", unread=cells.unread(cells.numbers))
        if reading in ("unix", "spreadsheet"):
            count = unix_days if reading == "unix" else partial(serial_days, stated=dates == reading)
            days, how = count(cells.numbers)
            values = cells.of_documents(days)
            return cls(cells.name, "date", values, values, how=how, unread=cells.unread(days))
        return _as_written_dates(cells, dates)

    @property
    def ordered(self) -> bool:
        return self.kind != "category"

    @property
    def understanding(self) -> str:
        """How the column was read, and which values were not, in plain sentences."""
        given = ~np.isnan(self.values)
        note = f"“{self.name}” is read as {self.how}"
        if self.ordered and given.any():
            first, last = self.values[given].min(), self.lasts[given].max()
            ends = written_span(first, last + 1) if self.kind == "date" else (f"{first:.15g}", f"{last:.15g}")
            note += f", from {ends[0]} to {ends[1]}"
        if self.respelt:
            note += ". Spellings are joined: " + some_of([f"“{own}” is “{usual}”" for own, usual in self.respelt])
        if self.unread:
            note += ". Not understood: " + some_of([f"“{text[:40]}” ({count:,})" for text, count in self.unread])
        return f"{note}."

    @cached_property
    def middles(self) -> tuple[np.ndarray, np.ndarray]:
        """Gives each document's first and last day, with a span of several years narrowed to its middle year."""
        firsts, lasts = self.values.copy(), self.lasts.copy()
        long = np.flatnonzero(lasts - firsts >= LONGEST_YEAR)
        years = (units_of(firsts[long], "Y") + units_of(lasts[long], "Y")) // 2
        firsts[long], lasts[long] = days_of(years, "Y"), days_of(years + 1, "Y") - 1
        return firsts, lasts

    def inside(self, start: np.ndarray | float, last: np.ndarray | float) -> np.ndarray:
        """A mask of the documents from `start` to `last`, less those whose own date spans over twice as long."""
        firsts, lasts = self.middles
        vague = self.lasts - self.values > 2 * np.maximum(last - start + 1, LONGEST_YEAR)
        return (firsts >= start) & (lasts <= last) & ~vague

    def matching(self, wanted: object) -> np.ndarray:
        """Whether each document has a value, lies in a range such as "1933..", "1900..1949" or "<1900", or in a list.

        A range includes both its ends. A group's label also serves, and selects exactly that group.
        """
        return np.any([np.zeros(len(self.values), bool), *map(self._matching, listed(wanted))], axis=0)

    def _matching(self, text: str) -> np.ndarray:
        if (place := self._places.get(category_key(text))) is not None:
            return self.values == place
        if text == NO_VALUE:
            return np.isnan(self.values)
        if not self.ordered:
            named = ", ".join(map(repr, self.categories[:_VALUES_NAMED]))
            more = "…" if len(self.categories) > _VALUES_NAMED else "."
            raise PolysemeError(f"The column {self.name!r} has no value {text!r}. It has {named or 'none'}{more}")
        if found := _COMPARISON.fullmatch(text):
            first, last = self.span(found[2])
            starts = {">": np.nextafter(last, np.inf), ">=": first, "≥": first}
            ends = {"<": np.nextafter(first, -np.inf), "<=": last, "≤": last}
            return self.inside(starts.get(found[1], -np.inf), ends.get(found[1], np.inf))
        if found := _ONWARDS.fullmatch(text):
            text = f"{found[1]}.."
        if not (found := _RANGE.fullmatch(text)):
            first, last = self._value(text)
            # The session 2001-02 is asked for alone, without the next one, which starts within it.
            same = (self.values == first) & (self.lasts == last)
            return same if last - first >= LONGEST_YEAR and same.any() else self.inside(first, last)
        low, below, high = found.groups()
        last = np.nextafter(self._value(high)[0], -np.inf) if below else self._value(high)[1] if high else np.inf
        return self.inside(self._value(low)[0] if low else -np.inf, last)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {category_key(category): place for place, category in enumerate(self.categories)}

    def span(self, text: str) -> Span:
        """The least and the greatest value that a typed number, date or range stands for. An open end is left out."""
        low, _, high = found.groups() if (found := _RANGE.fullmatch(text.strip())) else (text, "", text)
        return self._value(low or high)[0], self._value(high or low)[1]

    def _value(self, text: str) -> Span:
        text = text.strip()
        try:
            if self.kind == "number":
                first = last = float(text)
            else:
                typing = replace(self.convention, ignored="")
                first, end = days_of(np.array([-1970, -1969]), "Y") if text == "0" else typing.read(plain(text))
                last = end - 1
        except ValueError:
            first = last = np.nan
        if not np.isfinite(first) or (self.kind == "date" and _MISREAD_AS_A_DATE.search(text)):
            forms = "a date as 1933 or 1933-03-04, and a range as 1900..1949 or 1933.."
            forms = forms if self.kind == "date" else "a number, or a range as 10..20 or 10.."
            raise PolysemeError(f"{text!r} is no value of the column {self.name!r}. Write {forms}")
        return first, last


def listed(wanted: object) -> tuple[str, ...]:
    """One value or several, as texts."""
    several = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return tuple(str(value).strip() for value in several)


def some_of(texts: Sequence[str], most: int = _EXAMPLES) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def _as_categories(cells: Cells) -> Column:
    """The column as categories, each in its first spelling. Names of months are put in the calendar's order."""
    spellings: dict[str, str] = {}
    usual = [spellings.setdefault(category_key(text), text) for text in cells.texts]
    dated = [plain(f"{key} 1 2000") for key in spellings] if len(spellings) <= 12 else ["-"]
    days = [first for first, _ in map(Convention.of("", dated, "day-first", named=False).read, dated)]
    keys = spellings if np.isnan(days).any() else [key for _, key in sorted(zip(days, spellings, strict=True))]
    places = {spellings[key]: place for place, key in enumerate(keys)}
    values = cells.of_documents(np.array([places[text] for text in usual]))
    respelt = tuple((own, text) for own, text in zip(cells.texts, usual, strict=True) if own != text)
    return Column(cells.name, "category", values, values, tuple(places), respelt=respelt)


def _as_written_dates(cells: Cells, dates: Dates | None) -> Column:
    # Whole numbers with gaps reach us as 1990.0, and 05 may have become 5.
    texts = [
        f"{number:02.0f}" if number % 1 == 0 else plain(text[:200])
        for text, number in zip(cells.texts, cells.numbers.tolist(), strict=True)
    ]
    distinct = list(dict.fromkeys(texts))
    convention = Convention.of(cells.name, distinct, dates, named=is_named_as_dates(cells))
    read = dict(zip(distinct, map(convention.read, distinct), strict=True))
    firsts, ends = np.array([read[text] for text in texts], float).reshape(-1, 2).T
    if dates != "years":
        firsts[_strays(firsts, cells)] = np.nan
    lasts = np.where(np.isnan(firsts), np.nan, ends - 1)
    how = convention.describe(distinct, years=not np.any(lasts - firsts < 364))
    spans = cells.of_documents(firsts), cells.of_documents(lasts)
    return Column(cells.name, "date", *spans, how=how, unread=cells.unread(firsts), convention=convention)


def _strays(firsts: np.ndarray, cells: Cells) -> np.ndarray:
    early = firsts < days_of(1000 - 1970, "Y")
    later = firsts[~early & ~np.isnan(firsts)]
    far = firsts < later.min(initial=np.inf) - 365 * _STRAY_YEARS
    documents = np.bincount(cells.codes + 1)[1:]
    few = documents[early].sum() <= max(1, (1 - MOSTLY) * documents[~np.isnan(firsts)].sum())
    return early & far & (few and len(later) > 0)
