"""A column's cells as text, and whether they hold categories, numbers or dates."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polyseme.corpus.dates import possible_days
from polyseme.corpus.written_dates import PACKED, Convention, plain
from polyseme.maths.deferred import pd

# A column holds dates, or numbers, if this share of its values are such. The others count as no value.
MOSTLY = 0.8
# These say that there is no value, and so nothing about the column's kind.
_UNKNOWN = re.compile(
    r"\W*(?:n\W*d|s\W*[da]|o\W*[jd]|n\W*a|nan|nat|none|null|unknown|undated|no date|missing|0000\S*)?\W*"
)
_VALUES_TRIED = 200

# Each is matched against the words of a column's name.
_NAMED_AS_YEAR = re.compile(r"\w*(?:year|jahr)|yr|yy|ann[ée]e|a[ñn]o|anno|jaar|rok|år|год")
_NAMED_AS_DATE = re.compile(r"(?!update|candidate|mandate)\w*(?:date|datum)|dated|datetime|fecha|дата")
_NAMED_AS_EVENT = re.compile(r"timestamp|created|updated|modified|published|issued|posted")
# A "time" may be a duration, so that name only vouches for Unix times.
_NAMED_AS_TIME = re.compile(rf"{_NAMED_AS_EVENT.pattern}|time|utc|epoch")
_NAMED_AS_MEASURE = re.compile(
    r"\w*(?:count|length)|n|num|number|no|id|words|tokens|chars|characters|pages?|size|bytes|score|rank|total|price|"
    r"amount|ms|sec|secs|seconds|minutes|duration|elapsed|latency|views|likes|code|zip"
)
# Numbers in these ranges need no telling name: years of print, and Unix times of 1995 to 2039.
_LIKELY_YEARS, _RECENT_SECONDS = (1450, 2040), (8e8, 2.2e9)
_ANY_YEARS, _SERIALS, _SERIAL_OF_1970 = (-5000, 2200), (2200, 80_000), 25_569
_UNIX_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}


class Cells(NamedTuple):
    """A column's distinct `texts`, and the number that each is, or NaN. `codes` has each document's, or -1."""

    name: str
    codes: np.ndarray
    texts: list[str]
    numbers: np.ndarray

    @classmethod
    def of(cls, cells: "pd.Series") -> "Cells":
        stripped = cells.astype("str").str.strip()
        codes, distinct = pd.factorize(stripped.mask(stripped == ""))
        numbers = pd.to_numeric(pd.Series(distinct.tolist(), dtype=object), errors="coerce").to_numpy(float, copy=True)
        return cls(str(cells.name), codes, distinct.tolist(), np.where(np.isinf(numbers), np.nan, numbers))

    def of_documents(self, values: np.ndarray) -> np.ndarray:
        return np.append(values, np.nan)[self.codes]

    def is_named(self, *patterns: re.Pattern[str]) -> bool:
        words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name).lower())
        return any(pattern.fullmatch(word) for pattern in patterns for word in words)

    def sample(self) -> np.ndarray:
        """The codes of some documents from all over the corpus, among those that claim to have a value."""
        given = self.codes[self.codes >= 0]
        # Most of a column may be "n.d.".
        common = np.argsort(-np.bincount(given))[:_VALUES_TRIED].tolist()
        given = given[~np.isin(given, [code for code in common if _UNKNOWN.fullmatch(self.texts[code].lower())])]
        return given[np.random.default_rng(0).permutation(len(given))[:_VALUES_TRIED]]

    def unread(self, values: np.ndarray) -> tuple[tuple[str, int], ...]:
        """The texts that got no value, commonest first, each with its number of documents."""
        counts, codes = np.bincount(self.codes + 1)[1:], np.flatnonzero(np.isnan(values))
        return tuple((self.texts[code], int(counts[code])) for code in codes[np.argsort(-counts[codes], kind="stable")])


def _mostly(flags: np.ndarray) -> bool:
    return bool(len(flags) and flags.mean() >= MOSTLY)


def likely_reading(cells: Cells) -> str:
    """How the column is most likely meant: a value of `Dates`, or "written" for dates as people write them."""
    codes = cells.sample()
    if _mostly(~np.isnan(cells.numbers[codes])):
        coded = any(re.match(r"0\d", text) for text in cells.texts)
        return _reading_of_numbers(cells, cells.numbers[codes]) or ("categories" if coded else "numbers")
    texts, loose = [plain(cells.texts[code][:200]) for code in codes], is_named_as_dates(cells)
    if not any(re.search(r"\d", text) for text in texts):
        return "categories"
    one = Convention.of(cells.name, texts, "day-first", named=loose)
    conventions = [replace(one, order=order) for order in ("day-first", "month-first", "year-first")]
    # Unless the name says otherwise, 12 and 250-300 are more likely sizes than years.
    dated = {
        text: (loose or not re.fullmatch(r"-?\d{1,3}(?:\W+\d{1,3})?", text))
        and any(np.isfinite(convention.read(text)[0]) for convention in conventions)
        for text in set(texts)
    }
    enough = _mostly(np.array([dated[text] for text in texts])) or (loose and np.mean(list(dated.values())) > 0.5)
    return "written" if enough else "categories"


def is_named_as_dates(cells: Cells) -> bool:
    return cells.is_named(_NAMED_AS_YEAR, _NAMED_AS_DATE, _NAMED_AS_EVENT) and not cells.is_named(_NAMED_AS_MEASURE)


def unix_days(numbers: np.ndarray) -> tuple[np.ndarray, str]:
    """Reads Unix times as days, and names their one unit: the largest that makes dates of most of the numbers."""
    given = numbers[~np.isnan(numbers)]
    fitting = (unit for unit, size in _UNIX_UNITS.items() if _mostly(possible_days(given / size / 86_400) > -np.inf))
    days = possible_days(numbers / _UNIX_UNITS[unit := next(fitting, "seconds")] / 86_400)
    # A far smaller number is in another unit, or stands for "unknown". It is no day in January 1970.
    if not (days < -1).any():
        days[days < np.nanmax(days, initial=0) / 300] = np.nan
    return days, f"Unix times in {unit}"


def serial_days(numbers: np.ndarray, *, stated: bool) -> tuple[np.ndarray, str]:
    """Reads a spreadsheet's serial numbers as days. Unless they are `stated` to be such, 1850 is not a day of 1905."""
    serials = np.where(stated | (numbers >= _SERIALS[0]), numbers, np.nan)
    return possible_days(serials - _SERIAL_OF_1970), "a spreadsheet's serial numbers of days"


def _reading_of_numbers(cells: Cells, numbers: np.ndarray) -> str | None:
    """How these numbers encode dates, or None if they are no dates."""

    def within(low: float, high: float) -> bool:
        return _mostly((numbers >= low) & (numbers <= high))

    numbers = numbers[~np.isnan(numbers)]
    timed, measured = cells.is_named(_NAMED_AS_DATE, _NAMED_AS_TIME), cells.is_named(_NAMED_AS_MEASURE)
    if not measured and not (numbers % 1).any():
        # A year from 1 to 29 may be one of study, unless it is written 05, or stands beside one such as 95.
        counting = 0 <= numbers.min() <= numbers.max() < 30 and not any(text[0] == "0" for text in cells.texts)
        named = cells.is_named(_NAMED_AS_YEAR, _NAMED_AS_DATE)
        packed = np.array([bool(re.fullmatch(PACKED, f"{one:.0f}")) and (named or one > 1e6) for one in numbers])
        if (named and within(*_ANY_YEARS) and not counting) or within(*_LIKELY_YEARS) or _mostly(packed):
            # By itself, 1501011012 is as likely a Unix time as an hour in 1501.
            return None if within(1e9, 1.9e9) and len(set(numbers)) < 3 else "written"
    recent = any(within(*np.multiply(_RECENT_SECONDS, scale)) for scale in (1, 1000))
    # Within three years of 1970, or before 1650, the numbers would make dates in another unit too.
    is_clear = (np.abs(unix_days(numbers)[0]) > 1100).any() and not ((numbers < -1e10).any() and within(-1e11, 1e10))
    if (recent and (timed or not measured)) or (timed and not measured and is_clear):
        return "unix"
    is_named = cells.is_named(_NAMED_AS_DATE, _NAMED_AS_EVENT) and not measured
    return "spreadsheet" if is_named and within(*_SERIALS) else None
