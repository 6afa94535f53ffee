"""Dates as people write them. A value is read only if every word and number in it is understood."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

import numpy as np

from polyseme.corpus.dates import UNKNOWN, AmbiguousDatesError, Dates, Span, span_of_date, span_of_years
from polyseme.errors import Setting

LANGUAGES = (
    "en af ar be bg bn ca cs cy da de el es et eu fa fi fr ga gl he hi hr hu id is it ja ko lt lv mk ms nb nl pl pt ro "
    "ru sk sl sq sr sr_Latn sv sw th tr uk ur vi zh"
)
# These may stand beside a date in any language.
_BESIDE = "c ca circa about approx um vers anno dom domini a d ad ce spring summer autumn fall winter the of"
_BESIDE_A_DAY = "st nd rd th er at on tues thur thurs est edt cst cdt mst mdt pst pdt cet cest bst"
# The roles of words that name no month. A weekday needs a day: beside a year, Czech "po" is Polish for "after".
_ANYWHERE, _NEEDS_A_DAY = 0, -1
_TIME = re.compile(
    r"(?:(?:^|(?<=\d)t|(?<=[\W_]))\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?|(?<=^\d{8})t\d{4,6})"
    r"\s*(?:[ap]\.? ?m\b\.?)?\s*(?:z\b|utc|gmt)?\s*(?:[+-]\d\d(?::?\d\d)?(?![\d-]))?"
)
_DASHES = "\\-\u2010-\u2015\u2212"
_BARE_YEAR = re.compile(rf"(?:a\.?d\.? ?)?([{_DASHES}]?)(\d{{1,4}})(?:\.0)?(?: ?(?:a\.?d|c\.?e))?")
_BEFORE_OUR_ERA = re.compile(
    rf"(?:ca?\.? ?)?(\d{{1,4}})(?: ?[{_DASHES}] ?(\d{{1,4}}))? ?(?:b\.?c(?:\.?e)?|v\.? ?chr|a\.? ?c|av\.? j\.?-c)"
)
_SHORT_RANGE = re.compile(rf"(\d{{4}})[{_DASHES}/](\d\d)")
_DECADE = re.compile(r"(?:the |ca?\.? ?)?(?:(\d{3})(?:0'?s|[-?xu])|(\d\d)(?:00'?s|[-?xu]{2}))")
_CENTURY = re.compile(r"(\d\d?)(?:st|nd|rd|th)[ -]c(?:ent(?:ury)?)?")
_QUARTER = re.compile(r"(\d{4})[ /-]?q([1-4])|(?:q([1-4])|([1-4])q)[ /-]?(\d{4})")
_BETWEEN_DATES = re.compile(rf" (?:to|and|or) | ?[{_DASHES}/] ?|(?<=\d{{3}}), ?(?=-?\d{{3}})")
# 19900314, also with the hours, minutes and seconds after it; and 199003.
PACKED = r"([12]\d{3})(0[1-9]|1[0-2])(?:(0[1-9]|[12]\d|3[01])(?:(?:[01]\d|2[0-3])(?:[0-5]\d){0,2})?)?"
_THREE_NUMBERS = re.compile(r"(?<![\d/.-])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_ROMAN = {numeral: month for month, numeral in enumerate(_NUMERALS, start=1)}
# Each pattern has the groups of its year, month and day.
_ORDERS = {"year-first": (1, 3, 4), "day-first": (4, 3, 1)}
_IN_FIGURES: list[tuple[str, tuple[int, ...]]] = [
    (PACKED, (1, 2, 3)),
    (r"(\d{4})(?:([-/. ]) ?(\d\d?)\2 ?(\d\d?)|(?:[-/]|\.(?=\d\d))(\d\d?))", (1, 3, 4, 5)),
    (rf"(\d{{4}})[-/. ]+({'|'.join(_ROMAN)})[-/. ]+(\d\d?)", (1, 2, 3)),
    (rf"(\d\d?)[-/. ]+({'|'.join(_ROMAN)})[-/. ]+(\d{{4}})(?: ?[rг])?", (3, 2, 1)),
    (r"(\d\d?)[-/.](\d{4})", (2, 1)),
]
_SHORT_YEAR = r"(?:^'|[^\W\d][-, .']+|\D\d\d?[-/., ]+)(\d\d)$"
# As in Excel, a year of two digits lies between 1930 and 2029, unless that would cut the column's years in two.
_FIRST_SHORT_YEAR = 1930


@dataclass(frozen=True, eq=False)
class Language:
    """`roles` has each month's number, and the role of every other word. A name may be a phrase, as "tháng 5" is."""

    roles: dict[str, int]
    words: set[str]
    phrases: re.Pattern[str]
    year_first: bool


@dataclass(frozen=True, eq=False)
class Convention:
    """How one column writes its dates.

    `order` is that of 03/04/05, or "short years" where all are such as 95. `languages` counts the values that each
    can read. With `sessions`, 2001-02 is two years. `ignored` matches words that may stand beside a date.
    """

    languages: Counter[Language] = field(default_factory=Counter)
    order: str = "month-first"
    sessions: bool = False
    first_short_year: int = _FIRST_SHORT_YEAR
    ignored: str = ""

    @classmethod
    def of(cls, name: str, texts: Sequence[str], dates: Dates | None, *, named: bool) -> "Convention":
        """Infers it from a column's distinct `plain` values. One that is `named` as dates may have "London, 1850"."""
        order = _order(name, texts, dates)
        return cls(
            Counter(language for text in texts for language in _languages_of(text)),
            order,
            dates == "years" or (dates != "months" and _has_sessions(texts)),
            _first_short_year(texts, order),
            r"^\D+|\D+$" if dates in ("years", "months") else r"^\D+, " if named else "",
        )

    def describe(self, texts: Sequence[str], *, years: bool) -> str:
        """Names the choices that these texts called for, as in "dates with the day first"."""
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
        """The span of days that a `plain` text stands for."""
        span = self._one(text) or self._range(text)
        return span or (self._one(re.sub(self.ignored, "", text)) if self.ignored else None) or UNKNOWN

    def _range(self, text: str) -> Span | None:
        text = re.sub(r"^(?:between|from) ", "", text)
        for cut in _BETWEEN_DATES.finditer(text):
            ends = text[: cut.start()], text[cut.end() :]
            first, last = map(self._one, ends) if all(re.search(r"\d{3}", end) for end in ends) else (None, None)
            if first and last and first[0] <= last[0]:
                return first[0], last[1]
        return None

    def _one(self, text: str) -> Span | None:
        if (span := self._years(text) or self._in_figures(text)) or re.search(rf"^[{_DASHES}/]|[{_DASHES}]$", text):
            return span
        # Listopad is November in Polish and October in Croatian, so the language of most of the column decides.
        readings = [(self.languages[one], span) for one in _languages_of(text) if (span := self._in_words(text, one))]
        likeliest = {span for votes, span in readings if votes == max(readings)[0]}
        return likeliest.pop() if len(likeliest) == 1 else None

    def _years(self, text: str) -> Span | None:
        if re.fullmatch(r"'\d\d", text) or (re.fullmatch(r"\d\d", text) and self.order == "short years"):
            return span_of_years(year := self._full_year(text[-2:]), year)
        if found := _BARE_YEAR.fullmatch(text):
            year = int(found[2]) * (-1 if found[1] else 1)
            return span_of_years(year, year) if year else None
        if found := _BEFORE_OUR_ERA.fullmatch(text):
            return span_of_years(-int(found[1]), -int(found[2] or found[1]))
        if (found := _SHORT_RANGE.fullmatch(text)) and (self.sessions or not 0 < int(found[2]) <= 12):
            later = (int(found[2]) - int(found[1])) % 100
            return span_of_years(int(found[1]), int(found[1]) + later) if later < 50 else None
        if found := _DECADE.fullmatch(text):
            length = 10 if found[1] else 100
            return span_of_years(first := int(found[1] or found[2]) * length, first + length - 1)
        if found := _CENTURY.fullmatch(text):
            return span_of_years(100 * int(found[1]) - 100, 100 * int(found[1]) - 1)
        return None

    def _in_figures(self, text: str) -> Span | None:
        if found := _QUARTER.fullmatch(text):
            last = 3 * int(found[2] or found[3] or found[4])
            return span_of_date(int(found[1] or found[5]), last - 2, last_month=last)
        for pattern, order in [*_IN_FIGURES, (_THREE_NUMBERS.pattern, _ORDERS.get(self.order, (4, 1, 3)))]:
            if found := re.fullmatch(pattern, text):
                year, month, *day = filter(None, found.group(*order))
                return span_of_date(self._full_year(year), _ROMAN.get(month) or int(month), *map(int, day))
        return None

    def _in_words(self, text: str, language: Language) -> Span | None:
        phrases = language.phrases.findall(" ".join(_parts_of(text)))
        roles = [language.roles.get(re.sub(r"\b0", "", one)) for one in phrases if not one.isdigit()]
        months, numbers = [role for role in roles if role and role > 0], list(filter(str.isdigit, phrases))
        years, days = [one for one in numbers if len(one) in (3, 4)], [one for one in numbers if len(one) < 3]
        # "Mar-04" is a spreadsheet's way with March 2004, while "Mar 04" has no year.
        if not (years or language.year_first) and (len(days) == 2 or re.fullmatch(r"\D+[-']\d\d", text)):
            years, days = [one for one in days[-1:] if len(one) == 2], days[:-1]
        figures = re.sub(r"^\D+|\D+$", "", text)
        span = None if months else self._in_figures(figures) or (self._years(figures) if years else None)
        if months and len(years) == 1 == len(numbers) - len(days) and len(days) + len(months) < 3:
            span = span_of_date(self._full_year(years[0]), months[0], *map(int, days), last_month=months[-1])
        return span if span and None not in roles and (_NEEDS_A_DAY not in roles or span[1] - span[0] == 1) else None

    def _full_year(self, year: str) -> int:
        return self.first_short_year + (int(year) - self.first_short_year) % 100 if len(year) == 2 else int(year)


def plain(text: str) -> str:
    """The text in small letters and ASCII digits, less any time of day and catalogue marks: "[1851?]." is 1851."""
    # In capitals, Turkish has two letters I, and Greek no accents.
    text = re.sub("(?<=i)\u0307|(?<=[α-ω])[\u0301\u0308]+", "", unicodedata.normalize("NFKD", text).lower())
    text = "".join(str(unicodedata.decimal(sign, sign)) for sign in text if unicodedata.category(sign) != "Cf")
    text = " ".join(_TIME.sub(" ", text.replace("ı", "i")).split())
    text = re.sub(r"[\[\](){}©~]|^<(?=.*>)|(?<=\d)>$|(?<=\d{4})\?|(?<=-)\?", "", text).strip(" ,.;:")
    # Zotero leaves slashes for what it does not know, and databases zeros.
    return re.sub(r"(?<=\d)(?:/+(?:undefined)?|(?<=^\d{4})-00-00|(?<=^\d{4}-\d\d)-00)$", "", text)


def _parts_of(text: str) -> list[str]:
    """The numbers and words of a `plain` text. Any sign that is no separator counts as a word."""
    return re.findall(r"\d+|[^\d\s,،./'’\u2010-\u2015-]+", text)


def _languages_of(text: str) -> list[Language]:
    """The languages that know every word of a `plain` text. English alone, if it does."""
    words = {part for part in _parts_of(text) if not part.isdigit()}
    codes = ["en"] if words <= _language("en").words else LANGUAGES.split()
    return [language for language in map(_language, codes) if words <= language.words]


@cache
def _language(code: str) -> Language:
    from icu4py.messageformat import MessageFormat

    def written(values: list, *forms: str) -> list[list[str]]:
        pattern = MessageFormat("|".join(f"{{x,{form}}}" for form in forms), f"{code}@calendar=gregorian")
        return [[" ".join(_parts_of(plain(one))) for one in pattern.format({"x": x}).split("|")] for x in values]

    def words(rows: list[list[str]]) -> list[str]:
        return [word for row in rows for word in " ".join(row).split() if not word.isdigit()]

    # The 15th of these twelve months falls on every day of the week.
    days = [datetime(2001, month, 15, 2 * month - 1) for month in range(1, 13)]
    unit = "number,::unit-width-full-name measure-unit/duration-"
    full = written(days, "date,long", "date,full", "date,medium", "date,::yMMMMdjm")
    roles = dict.fromkeys(words([*full, *written([1], f"{unit}day"), [_BESIDE_A_DAY]]), _NEEDS_A_DAY)
    roles |= {name: _NEEDS_A_DAY for row in written(days, "date,EEEE", "date,EEE") for name in row}
    about_years = written(days, "date,::y", "date,::yMMMM") + written([1, 1.5], f"{unit}year")
    roles |= dict.fromkeys(words([*about_years, [_BESIDE]]), _ANYWHERE) | {"sept": 9}
    for month, names in enumerate(written(days, "date,MMMM", "date,MMM", "date,LLLL", "date,LLL"), 1):
        # Some languages inflect a month's name, or attach a word to it: maiatzaren, במאי.
        inflected = [word for word in words([full[month - 1]]) if any(len(one) > 2 and one in word for one in names)]
        roles |= {name: month for name in [*names, *inflected] if not name.isdigit()}
    # Chinese 5月 and Vietnamese tháng 5 are names. Without its number, such a word is no part of a date.
    parts = {re.sub(r" ?\d+ ?", "", name) for name, role in roles.items() if role > 0 and re.search(r"\d", name)}
    phrases = [re.sub(r"(?<!\d)(?=\d)", "0?", re.escape(name)) for name in roles if " " in name]
    pattern = re.compile(rf"(?:{'|'.join(sorted(phrases, key=len, reverse=True)) or '(?!)'}|\S+)(?!\S)")
    known = {name: role for name, role in roles.items() if name not in parts}
    return Language(known, set(" ".join(roles).split()), pattern, full[0][0].startswith("2001"))


def _order(name: str, texts: Sequence[str], dates: Dates | None) -> str:
    """The order of the numbers in a date such as 03/04/1990: as the user says, or as days above 12 show."""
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
    return sorted({int(found[1]) for text in texts if (found := re.search(rf"^(?!.*\d{{4}}).*?{pattern}", text))})


def _first_short_year(texts: Sequence[str], order: str) -> int:
    """Years such as 25 to 45 run across 1930, and are kept together: they start after their longest gap."""
    years = _short_years(texts, order)
    if not ({28, 29} & set(years) and {30, 31} & set(years)) or len(years) == 100:
        return _FIRST_SHORT_YEAR
    return 1900 + years[int(np.diff(years, prepend=years[-1] - 100).argmax())]
