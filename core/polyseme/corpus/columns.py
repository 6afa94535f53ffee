"""A column of the documents' metadata, read as categories, numbers or dates, and the documents that have a value."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from polyseme.corpus.dates import MONTH_NUMBERS, UNKNOWN, Dates, Span, comes_day_first, counted_days, read_date
from polyseme.errors import PolysemeError, Setting

if TYPE_CHECKING:
    import pandas as pd

NO_VALUE = "(no value)"
DASH = "\N{EN DASH}"

# A column holds dates, or numbers, if this share of its values are such. The others, like "n.d.", count as no value.
_MOSTLY = 0.8
_VALUES_TRIED = 200
_VALUES_NAMED = 12
_RANGE = re.compile(rf"(.*?)\s*(?:\.\.|{DASH}|(?<=^\d{{4}})-(?=\d{{4}}$))\s*(<?)(.*)")
_NAMED_AS_TIME = re.compile(r"date|time|created|published|posted|utc|epoch", re.IGNORECASE)
_YEARS, _PACKED_DATES = (1000, 2200), (10_000_101, 22_001_231)
# Unix times from 1995 to 2039 need no telling name.
_RECENT_SECONDS, _SERIALS = (8e8, 2.2e9), (2200, 80_000)


@dataclass(frozen=True, eq=False)
class Column:
    """For each document, `values` has its number, its first day or its place among `categories`; NaN if it has none.

    `lasts` has a date's last day, and otherwise the same.
    """

    name: str
    kind: Literal["category", "number", "date"]
    values: np.ndarray
    lasts: np.ndarray
    categories: tuple[str, ...] = ()

    @classmethod
    def read(cls, cells: "pd.Series", dates: Dates | None = None) -> "Column":
        """`dates` says how they are written, where the column itself cannot."""
        import pandas as pd

        if dates not in (None, *get_args(Dates)):
            raise PolysemeError(Setting("dates"), f" is one of {', '.join(get_args(Dates))}, not {dates!r}.")
        name, stripped = str(cells.name), cells.astype("str").str.strip()
        codes, distinct = pd.factorize(stripped.mask(stripped == ""))
        texts, given = distinct.tolist(), codes[codes >= 0]
        numbers = pd.to_numeric(pd.Series(texts, dtype=object), errors="coerce").to_numpy(float, copy=True)
        numbers[np.isinf(numbers)] = np.nan

        def of_documents(values: np.ndarray) -> np.ndarray:
            return np.append(values, np.nan)[codes]

        numeric = _mostly(~np.isnan(numbers[given]))
        spans = _numbers_as_dates(name, numbers, given, dates) if numeric else None
        spans = _texts_as_dates(name, texts, given, dates) if spans is None and not numeric else spans
        if spans is not None:
            return cls(name, "date", of_documents(spans[:, 0]), of_documents(spans[:, 1] - 1))
        if numeric and not any(re.match(r"0\d", text) for text in texts):
            return cls(name, "number", of_documents(numbers), of_documents(numbers))
        months = [MONTH_NUMBERS.get(text.lower().rstrip("."), 0) for text in texts]
        order = np.argsort(months, kind="stable") if all(months) else np.arange(len(texts))
        places = of_documents(np.argsort(order))
        return cls(name, "category", places, places, tuple(texts[place] for place in order))

    @classmethod
    def of_categories(cls, cells: "pd.Series") -> "Column":
        import pandas as pd

        stripped = cells.astype("str").str.strip()
        codes, distinct = pd.factorize(stripped.mask(stripped == ""))
        places = np.where(codes < 0, np.nan, codes)
        return cls(str(cells.name), "category", places, places, tuple(distinct.tolist()))

    @property
    def ordered(self) -> bool:
        return self.kind != "category"

    def matching(self, wanted: object) -> np.ndarray:
        """Whether each document has a value, lies in a range such as "1933.." or "1900..1949", or in any of a list.

        A range includes both its ends. A group's label also serves, and selects exactly that group.
        """
        return np.any([np.zeros(len(self.values), bool), *map(self._matching, listed(wanted))], axis=0)

    def _matching(self, text: str) -> np.ndarray:
        if text in self.categories:
            return self.values == self.categories.index(text)
        if text == NO_VALUE:
            return np.isnan(self.values)
        if not self.ordered:
            named = ", ".join(map(repr, self.categories[:_VALUES_NAMED]))
            more = "…" if len(self.categories) > _VALUES_NAMED else "."
            raise PolysemeError(f"The column {self.name!r} has no value {text!r}. It has {named or 'none'}{more}")
        low, below, high = found.groups() if (found := _RANGE.fullmatch(text)) else (text, "", text)
        inside = self.values >= (self.span(low)[0] if low else -np.inf)
        if below:
            return inside & (self.lasts < self.span(high)[0])
        return inside & (self.lasts <= (self.span(high)[1] if high else np.inf))

    def span(self, text: str) -> Span:
        """The least and the greatest value that a typed number or date stands for."""
        text = text.strip()
        try:
            if self.kind == "number":
                first = last = float(text)
            else:
                first, end = UNKNOWN if re.match(r"\d\d?[-/.]\d\d?[-/.]", text) else read_date(text.zfill(4))
                last = end - 1
        except ValueError:
            first = last = np.nan
        if not np.isfinite(first):
            forms = "a date as 1933 or 1933-03-04, and a range as 1900..1949 or 1933.."
            forms = forms if self.kind == "date" else "a number, or a range as 10..20 or 10.."
            raise PolysemeError(f"{text!r} is no value of the column {self.name!r}. Write {forms}")
        return first, last


def listed(wanted: object) -> tuple[str, ...]:
    """One value or several, as texts."""
    several = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return tuple(str(value).strip() for value in several)


def _mostly(flags: np.ndarray) -> bool:
    return bool(len(flags) and flags.mean() >= _MOSTLY)


def _numbers_as_dates(name: str, numbers: np.ndarray, given: np.ndarray, dates: Dates | None) -> np.ndarray | None:
    def within(low: float, high: float) -> bool:
        return _mostly((numbers[given] >= low) & (numbers[given] <= high))

    whole, named = not np.nansum(numbers % 1), bool(_NAMED_AS_TIME.search(name))
    if dates not in ("unix", "spreadsheet"):
        if whole and (within(*_YEARS) or within(*_PACKED_DATES) or (name.lower() == "year" and within(100, _YEARS[1]))):
            spans = np.array([read_date(f"{number:04.0f}") for number in numbers])
            return spans if _mostly(~np.isnan(spans[given, 0])) else None
        recent = any(within(*np.multiply(_RECENT_SECONDS, scale)) for scale in (1, 1000))
        if not (recent or (named and (within(1e8, np.inf) or within(*_SERIALS)))):
            return None
        dates = "spreadsheet" if within(*_SERIALS) else "unix"
    return counted_days(numbers, dates)[:, None] + np.arange(2)


def _texts_as_dates(name: str, texts: list[str], given: np.ndarray, dates: Dates | None) -> np.ndarray | None:
    tried = [texts[code] for code in given[:: len(given) // _VALUES_TRIED + 1]]
    if not _mostly(
        np.array([UNKNOWN is not read_date(t) or UNKNOWN is not read_date(t, day_first=True) for t in tried])
    ):
        return None
    day_first = comes_day_first(name, texts, dates)
    return np.array([read_date(text, day_first=day_first) for text in texts])
