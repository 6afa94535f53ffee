"""Dates as people write them. dateutil reads days and months, with their names in many languages from ICU.

Years, their ranges and the ways of catalogues are read here, since dateutil knows only single days of our era.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from polyseme.corpus.dates import UNKNOWN, AmbiguousDatesError, Dates, Span, span_of_day, span_of_month, span_of_years
from polyseme.errors import Setting

if TYPE_CHECKING:
    from dateutil.parser import parser

_LANGUAGES = (
    "en af ar be bg ca cs cy da de el es et eu fi fr ga gl he hi hr hu id is it ja ko lt lv mk ms nb nl pl pt ro ru sk "
    "sl sq sr sr_Latn sv sw tr uk ur zh"
)
_ENGLISH = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# Words that may stand beside a date in any column.
_BESIDE = re.compile(
    r"st|nd|rd|th|er|of|at|on|the|c|ca|circa|about|approx|um|vers|anno|dom|domini|a|d|ad|ce|between|and|or|to|"
    r"spring|summer|autumn|fall|winter|[ecmp][sd]t|ces?t|bst|undefined"
)
# Letters, with the vowel signs of Indian scripts.
_WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0963])+")
_TIME = re.compile(
    r"(?:^|t|\s)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\b\.?)?\s*(?:z\b|utc|gmt)?\s*(?:[+-]\d\d:?\d\d)?"
)
_DASHES = "\\-\u2010-\u2015\u2212"
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_BARE_YEAR = re.compile(rf"(?:a\.?d\.? ?)?([{_DASHES}]?)(\d{{1,4}})(?:\.0)?(?: ?(?:a\.?d|c\.?e))?")
_BEFORE_OUR_ERA = re.compile(
    rf"(?:ca?\.? ?)?(\d{{1,4}})(?: ?[{_DASHES}] ?(\d{{1,4}}))? ?(?:b\.?c(?:\.?e)?|v\.? ?chr|a\.? ?c|av\.? j\.?-c)"
)
_EARLY_RANGE = re.compile(rf"(-?\d{{3,4}}) ?(?:[{_DASHES}/,]|to) ?(-?\d{{3,4}})")
_SHORT_RANGE = re.compile(rf"(\d{{4}})[{_DASHES}/](\d\d)")
_DECADE = re.compile(r"(\d{3})(?:0'?s|[-?xu])|(\d\d)(?:00'?s|[-?xu]{2})")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th)[ -]c(?:ent(?:ury)?)?")
_INTERVAL = re.compile(r"(\d{4}-\d\d(?:-\d\d)?) ?(?:/|to|-|\u2013) ?(\d{4}-\d\d(?:-\d\d)?)")
_THREE_NUMBERS = re.compile(r"(?<![\d/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
# Unlike a version, such as 1.2.3, a date in figures has a year of two digits or four.
_IN_FIGURES = re.compile(rf"\d{{4}}|{_THREE_NUMBERS.pattern}")
_SHORT_YEAR = r"(?:^'|[^\W\d][-, .]+|\D\d\d?[-/., ]+)(\d\d)$"
# As in Excel, a year of two digits lies between 1930 and 2029, unless that would cut the column's years in two.
_FIRST_SHORT_YEAR = 1930
# Whatever differs between the two results was not written. Each has 31 days, and is in a leap year.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)


@dataclass(frozen=True, eq=False)
class Convention:
    """How one column writes its dates.

    `order` is that of 03/04/05, or "short years" where all are such as 95. `names` has the number of each
    month's name, and 0 for other words of dates, such as weekdays. With `sessions`, 2001-02 is two years. A `loose`
    column is known to hold dates, so any words may stand beside them.
    """

    names: Mapping[str, int] = field(default_factory=dict)
    order: str = "month-first"
    sessions: bool = False
    first_short_year: int = _FIRST_SHORT_YEAR
    loose: bool = False

    @classmethod
    def of(cls, name: str, texts: Sequence[str], dates: Dates | None, *, loose: bool) -> "Convention":
        """`texts` are the column's distinct values, made `plain`."""
        order = _order(name, texts, dates)
        return cls(
            names_in(word for text in texts for word in _WORD.findall(text)),
            order,
            dates == "years" or (dates != "months" and _has_sessions(texts)),
            _first_short_year(texts, order),
            loose,
        )

    def describe(self, texts: Sequence[str], *, years: bool) -> str:
        """Such as "dates with the day first". Only the choices that these texts called for are named."""
        how = "years" if years else "dates"
        if any(map(_THREE_NUMBERS.search, texts)):
            how += f" with the {self.order.replace('-', ' ')}"
        remarks = []
        if self.sessions and (session := next(filter(_SHORT_RANGE.fullmatch, texts), None)):
            remarks.append(f"{session} is a span of years")
        if _short_years(texts, self.order):
            remarks.append(f"two digits are a year from {self.first_short_year} to {self.first_short_year + 99}")
        return f"{how} ({'; '.join(remarks)})" if remarks else how

    def read(self, text: str) -> Span:
        """Of a `plain` text."""
        if (whole := self._whole_years(text)) is not None:
            return whole
        if found := _INTERVAL.fullmatch(text):
            first, end = self.read(found[1])[0], self.read(found[2])[1]
            return (first, end) if first < end else UNKNOWN
        words = _WORD.findall(text)
        strange = [word for word in words if word not in self.names and not _BESIDE.fullmatch(word)]
        if strange and not self.loose:
            return UNKNOWN
        years = sorted(set(map(int, _YEAR.findall(text))))
        numbers, months = re.findall(r"\d+", text), [word for word in words if self.names.get(word)]
        # With a word that may be an unknown month, the 4 of "4 Brumaire 1799" must not become April.
        in_figures = len(numbers) > (2 if strange else len(years)) and _IN_FIGURES.search(text)
        if len(years) < 2 and (months or in_figures):
            span = self._day_or_month(text)
            if span is not UNKNOWN or not words:
                return span
        return span_of_years(years[0], years[-1]) if years else UNKNOWN

    def _whole_years(self, text: str) -> Span | None:
        if re.fullmatch(r"'\d\d", text) or (re.fullmatch(r"\d\d", text) and self.order == "short years"):
            return span_of_years(year := self._full_year(int(text[-2:])), year)
        if found := _BARE_YEAR.fullmatch(text):
            year = int(found[2]) * (-1 if found[1] else 1)
            return span_of_years(year, year) if year else UNKNOWN
        if found := _BEFORE_OUR_ERA.fullmatch(text):
            return span_of_years(-int(found[1]), -int(found[2] or found[1]))
        if found := _EARLY_RANGE.fullmatch(text):
            return span_of_years(int(found[1]), int(found[2]))
        if (found := _SHORT_RANGE.fullmatch(text)) and (self.sessions or not 0 < int(found[2]) <= 12):
            later = (int(found[2]) - int(found[1])) % 100
            return span_of_years(int(found[1]), int(found[1]) + later) if later < 50 else None
        if found := _DECADE.fullmatch(text):
            length = 10 if found[1] else 100
            return span_of_years(first := int(found[1] or found[2]) * length, first + length - 1)
        if found := _CENTURY.fullmatch(text):
            return span_of_years(100 * int(found[1]) - 100, 100 * int(found[1]) - 1)
        return None

    def _day_or_month(self, text: str) -> Span:
        if figures := _THREE_NUMBERS.search(text):
            text = figures[0]
        # "Mar-04" is a spreadsheet's way with March 2004.
        elif found := re.fullmatch(r"([^\W\d]+)-(\d\d)", text):
            text = f"{found[1]} {self._full_year(int(found[2]))}"
        elif re.fullmatch(r"\d{6}", text):
            text = f"{text[:4]}-{text[4:]}"
        tokens = re.findall(rf"\d+|{_WORD.pattern}", text)
        kept = [_ENGLISH[self.names[one] - 1] if self.names.get(one) else one for one in tokens]
        kept = [one for one in kept if one.isdigit() or one in _ENGLISH]
        day_first, year_first = (bool(figures) and self.order == order for order in ("day-first", "year-first"))
        try:
            one, other = (
                _parser(self.first_short_year).parse(" ".join(kept), default, dayfirst=day_first, yearfirst=year_first)
                for default in _DEFAULTS
            )
        except (ValueError, OverflowError):
            return UNKNOWN
        # dateutil swaps a day and a month that are impossible as they stand.
        swapped = figures and one.month != int(figures[3 if day_first or year_first else 1])
        if swapped or one.year != other.year or one.month != other.month:
            return UNKNOWN
        return span_of_day(one.date()) if one.day == other.day else span_of_month(one.year, one.month)

    def _full_year(self, short: int) -> int:
        return self.first_short_year + (short - self.first_short_year) % 100


def plain(text: str) -> str:
    """Without a time of day and its zone, and without the marks of a catalogue: "[1851?]." is 1851."""
    text = " ".join(_TIME.sub(" ", unicodedata.normalize("NFKC", text).lower()).split())
    text = re.sub(r"[\[\](){}<>©~]|(?<=\d{4})\?|(?<=-)\?", "", text).strip(" ,.;:")
    # Zotero leaves slashes for what it does not know, and databases zeros.
    return re.sub(r"(?<=\d)(?:/+(?:undefined)?|(?<=^\d{4})-00-00|(?<=^\d{4}-\d\d)-00)$", "", text)


def names_in(words: Iterable[str]) -> dict[str, int]:
    """As `Convention.names`. Where languages differ, the one that knows most of the words decides.

    So *listopada* is November among Polish months and October among Croatian ones, and alone it is unknown.
    """
    wanted = set(words)
    english = _names("en") | {"sept": 9}
    if all(word in english or _BESIDE.fullmatch(word) for word in wanted):
        return english
    tables = [english, *map(_names, _LANGUAGES.split()[1:])]
    known = [len(wanted & table.keys()) for table in tables]
    names = {}
    for word in wanted:
        if meanings := [(count, table[word]) for count, table in zip(known, tables, strict=True) if word in table]:
            likeliest = {number for count, number in meanings if count == max(meanings)[0]}
            # A name that may be a weekday or a month, such as "mar", is the month.
            if len(likeliest - {0}) < 2:
                names[word] = max(likeliest)
    return names


@cache
def _names(language: str) -> dict[str, int]:
    from icu4py.messageformat import MessageFormat

    forms = ("long", "EEEE", "EEE", "MMMM", "MMM", "LLLL", "LLL")
    pattern = MessageFormat("|".join(f"{{day,date,{form}}}" for form in forms), language)
    others: dict[str, int] = {}
    months: dict[str, int] = {}
    # The 15th of these twelve months falls on every day of the week.
    for month in range(1, 13):
        written = plain(pattern.format({"day": datetime(2001, month, 15)})).split("|")
        others |= dict.fromkeys(_WORD.findall(" ".join(written[:3])), 0)
        # Chinese, Japanese and Korean number their months, and Catalan has "de març".
        months |= {_WORD.findall(name)[-1]: month for name in written[3:] if not re.search(r"\d", name)}
    return others | months


@cache
def _parser(first_short_year: int) -> "parser":
    from dateutil.parser import parser, parserinfo

    class Info(parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year >= 100 else first_short_year + (year - first_short_year) % 100

    return parser(Info())


def _order(name: str, texts: Sequence[str], dates: Dates | None) -> str:
    """In dates such as 03/04/1990: as the user says, or as those with a day above 12 show."""
    if all(re.fullmatch(r"\d\d|\D*", text) for text in texts):
        return "short years"
    figures = [found for text in texts if (found := _THREE_NUMBERS.search(text))]
    if any(int(found[1]) > 31 for found in figures) and all(int(found[4]) <= 31 for found in figures):
        return "year-first"
    if dates in ("day-first", "month-first"):
        return dates
    pairs = {(int(found[1]), int(found[3])): found[0] for found in figures}
    shown = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    doubtful = [text for (first, second), text in pairs.items() if first != second]
    if len(shown) == 1 or not doubtful:
        return "day-first" if True in shown else "month-first"
    cause = "some dates have the day first and some the month" if shown else f"{doubtful[0]} can be read in two ways"
    choices = Setting("dates", "day-first"), " or ", Setting("dates", "month-first")
    raise AmbiguousDatesError(f"In the column {name!r}, {cause}. Say which comes first, with ", *choices, ".")


def _has_sessions(texts: Sequence[str]) -> bool:
    """Whether 2001-02 is two years: all such values end in the next year, or soon after and some in no month."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _SHORT_RANGE.fullmatch(text))]
    lengths = Counter((end - start) % 100 for start, end in pairs)
    no_month = any(not 0 < end <= 12 for _, end in pairs)
    return lengths[1] == len(pairs) > 1 or (no_month and all(0 < length < 50 for length in lengths))


def _short_years(texts: Sequence[str], order: str) -> list[int]:
    pattern = {"year-first": r"^(\d\d)\D", "short years": r"^(\d\d)$"}.get(order, _SHORT_YEAR)
    return sorted({int(found[1]) for text in texts if not _YEAR.search(text) and (found := re.search(pattern, text))})


def _first_short_year(texts: Sequence[str], order: str) -> int:
    """Years such as 25 to 45 run across 1930, and are kept together: they start after their longest gap."""
    years = _short_years(texts, order)
    if not ({28, 29} & set(years) and {30, 31} & set(years)) or len(years) == 100:
        return _FIRST_SHORT_YEAR
    return 1900 + years[int(np.diff(years, prepend=years[-1] - 100).argmax())]
