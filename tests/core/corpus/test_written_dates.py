import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import product
from operator import methodcaller
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from icu4py.messageformat import MessageFormat

import polyseme
from polyseme.corpus.columns import Column
from polyseme.corpus.dates import AmbiguousDatesError, written_span
from polyseme.corpus.grouping import group_documents
from polyseme.corpus.written_dates import LANGUAGES

AWKWARD = Path(__file__).with_name("awkward")


def read(cells, name="date", dates=None):
    """Each cell's date, as "1990", "1990-03-14" or "1990..1999"; or the column's kind, if it holds none."""
    column = Column.read(pd.Series(cells, name=name), dates)
    if column.kind != "date":
        return column.kind
    spans = zip(column.values, column.lasts + 1, strict=True)
    return ["..".join(dict.fromkeys(written_span(*span))) if np.isfinite(span[0]) else None for span in spans]


def labels(cells, name="date", **options):
    """Each document's group."""
    grouping = group_documents(pd.DataFrame({name: cells}), name, **options)
    return [grouping.labels[group].replace("\N{EN DASH}", "..") if group >= 0 else None for group in grouping.groups]


@pytest.mark.parametrize(
    ("file", "dates"),
    [
        ("dates-years-and-one-day.csv", ["1850", "1851", "1852", "1853", "1854-03-04"]),
        ("dates-one-bce.csv", ["44 BC", "120", "350", "800", "1200"]),
        ("dates-sessions.csv", ["2001..2002", "2003..2004", "2005..2006", "2009..2010", "2011..2012", "2012..2013"]),
        ("zotero-dates.ris", ["2019-07-24", "2018", "2019-10"]),
        ("dates-catalogue.csv", ["1625", "1515", "1640", "1852", "1851"]),
        ("dates-ranges.csv", ["1265..1270", "1160..1300", "1000..1200", "1400..1450"]),
        ("dates-two-documents.csv", ["1850", "1950"]),
        ("dates-12-digits.csv", ["2018-03-14", "2019-05-02", "2020-12-01", "2021-07-20"]),
        ("dates-ms-before-1970.json", ["1850-01-01", "1920-01-01", "1950-01-01", "1980-01-01"]),
        ("dates-before-1900.xlsx", ["1850-03-04", "1875-06-20", "1901-03-04", "1920-09-01"]),
        ("dates-vietnamese.csv", ["2021-05-02", "2019-12-01", "2020-03-14", "2020-08-07"]),
        ("dates-turkish-capitals.csv", ["2021-05-02", "2019-12-01", "2019-04-03", "2020-11-09"]),
        ("dates-quarters.csv", ["2020-01..2020-03", "2020-04..2020-06", "2020-07..2020-09", "2020-10..2020-12"]),
        ("dates-other-languages.csv", ["1990-03-04", "1991-05-05", "1992-01-03"]),
    ],
)
def test_awkward_files_give_their_dates_and_a_timeline_of_all_their_documents(file, dates):
    table = polyseme.read(AWKWARD / file)
    name = next(name for name in ("date", "year", "tarih") if name in table)
    assert read(table[name], name) == dates
    assert None not in (groups := labels(table[name], name)) and len(set(groups)) > 1


def test_categories_that_are_spelt_apart_are_one():
    table = polyseme.read(AWKWARD / "categories-spelt-apart.csv")
    assert labels(table["category"], "category") == ["News"] * 4 + ["Café"] * 2
    assert group_documents(table, "title", where={"category": "news."}).sizes.sum() == 4
    assert "“NEWS” is “News”" in group_documents(table, "category").understanding


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("14 March 1990, Wednesday", "1990-03-14"),
        ("1990-03-14 (Wed)", "1990-03-14"),
        ("03/14/1990 Wed", "1990-03-14"),
        ("Sept. 4, 1990", "1990-09-04"),
        ("2019 Jul 4", "2019-07-04"),
        ("1er mai 1991", "1991-05-01"),
        ("95-03-14", "1995-03-14"),
        ("03/1990", "1990-03"),
        ("1990-03-00", "1990-03"),
        ("1990-00-00", "1990"),
        ("2019///", "2019"),
        ("2019 Jul-Aug", "2019-07..2019-08"),
        ("2 V 1921", "1921-05-02"),
        ("1921. XI. 2.", "1921-11-02"),
        ("ngày 02 tháng 05 năm 2021", "2021-05-02"),
        ("14 ΜΑΪΟΥ 1990", "1990-05-14"),
        ("5 марта 1991 года", "1991-03-05"),
        ("14 mars 1990 à 10:30", "1990-03-14"),
        ("\u200f١٤ مارس ١٩٩٠", "1990-03-14"),
        ("19900314T101500Z", "1990-03-14"),
        ("1990-03-14 10:15:00+01", "1990-03-14"),
        ("Q3 2020", "2020-07..2020-09"),
        ("March 1990 to May 1991", "1990-03..1991-05"),
        ("Spring 2019", "2019"),
        ("ca.1852", "1852"),
        ("[c1852?]", "1852"),
        ("44 BC", "44 BC"),
        ("c. 430-420 B.C.E.", "430 BC..420 BC"),
        ("AD 120", "120"),
        ("1914\N{EN DASH}18", "1914..1918"),
        ("1999/00", "1999..2000"),
        ("between 1850 and 1860", "1850..1860"),
        ("1850s", "1850..1859"),
        ("ca. 1850s", "1850..1859"),
        ("[185-?]", "1850..1859"),
        ("18uu", "1800..1899"),
        ("19th century", "1800..1899"),
        ("1990-01-05/1990-03-01", "1990-01-05..1990-03-01"),
    ],
)
def test_a_date_needs_no_telling_name(cell, date):
    assert read([cell], "x") == [date]


def test_a_name_or_a_place_may_stand_before_a_date_in_a_column_that_is_named_as_dates():
    cells = ["Lincoln, 1861", "London, 14/03/1850"]
    assert (read(cells), read(cells, "x")) == (["1861", "1850-03-14"], "category")
    assert read(["Printed in the yeare 1640"], dates="years") == ["1640"]


@pytest.mark.parametrize(
    "cell",
    [
        *["4 Brumaire 1799", "5 Ramadan 1440", "1440 AH", "before 1850", "po 1850", "<1850", "1850-", "1850+"],
        *["3-5 May 1990", "14 March 44 BC", "2 tháng 13 năm 2021", "20年3月14日", "2020-W05", "2020 H1", "Mar 04"],
        *["4 listopada 1990", "Dec-Jan 2019", "1990-03-14-2", "14 March 1990 17", "1990-02-30", "early 1850s"],
    ],
)
def test_what_is_not_wholly_understood_is_reported(cell):
    cells = [cell, *(f"{year}-01-01" for year in range(1990, 1999))]
    assert Column.read(pd.Series(cells, name="date")).unread == ((cell, 1),)


def test_a_column_of_counted_times_has_one_unit():
    seconds = [637416000 + 86_400 * day for day in range(4)]
    days = [f"1990-03-{day}" for day in range(14, 18)]
    assert read([*seconds, 637416000_000]) == read([*(1000 * one for one in seconds), 637416000]) == [*days, None]
    assert read([-31536000_000, 31536000_000, 637416000_000]) == ["1969-01-01", "1971-01-01", "1990-03-14"]
    assert read([32946, 32947, 32948, 32949, 1850]) == [*days, None]
    assert read([9780140449136, 9780199535569], "time") == read([200311, 200327, 210519]) == "number"


@pytest.mark.parametrize(
    "language", ["de", "fr", "es", "ca", "pl", "hr", "cs", "ru", "el", "fi", "hu", "tr", "ja", "hi"]
)
def test_a_year_of_dates_is_read_in_its_language(language):
    days = [datetime(1990, month, 2 * month, 12) for month in range(1, 13)]
    for style in ("long", "full"):
        written = [MessageFormat(f"{{day,date,{style}}}", language).format({"day": day}) for day in days]
        assert read(written) == [str(day.date()) for day in days]


def test_the_column_shows_the_language_of_a_name_that_is_two_months():
    assert read(["4 listopada 1990", "4 grudnia 1990"])[0] == "1990-11-04"
    assert read(["4 listopada 1990", "4 prosinca 1990"])[0] == "1990-10-04"


def in_icu(language, style):
    return lambda day: MessageFormat(f"{{x,date,{style}}}", f"{language}@calendar=gregorian").format({"x": day})


CODES = LANGUAGES.split()
ROMAN = [None, "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
FIGURES = ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %m %Y", "%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M"]
FIGURES += ["%Y%m%d%H%M%S", "%Y-%m-%dT%H:%M:%S-08:00", "%d-%b-%Y", "%a %b %d %H:%M:%S +0000 %Y", "%m/%d/%Y %I:%M %p"]
DAY_FORMS = {form: methodcaller("strftime", form) for form in FIGURES}
DAY_FORMS |= {f"{code} {style}": in_icu(code, style) for code in CODES for style in ("medium", "long", "full")}
DAY_FORMS |= {
    "Roman": lambda day: f"{day.day} {ROMAN[day.month]} {day.year}",
    "serial": lambda day: str((day - datetime(1899, 12, 30)).days) if day.year > 1906 else "n.d.",
    **{f"Unix {n}": lambda day, n=n: str(int(day.replace(tzinfo=UTC).timestamp()) * 1000**n) for n in range(4)},
}
FORMS = {name: (form, methodcaller("strftime", "%Y-%m-%d")) for name, form in DAY_FORMS.items()}
FORMS |= {f"{code} month": (in_icu(code, "::yMMMM"), methodcaller("strftime", "%Y-%m")) for code in CODES}
FORMS |= {f"{code} year": (in_icu(code, "::y"), methodcaller("strftime", "%Y")) for code in CODES}
FORMS["quarter"] = (
    lambda day: f"{day.year}Q{(day.month + 2) // 3}",
    lambda day: "..".join(f"{day.year}-{(day.month - 1) // 3 * 3 + month:02}" for month in (1, 3)),
)


def test_a_random_date_in_any_form_is_read_rightly_or_reported():
    draw, understood = random.Random(0), Counter()
    for name, (form, right) in FORMS.items():
        for size, case in product((1, 3, 12), (str, str.upper)):
            days = [datetime(1700, 1, 1, 12) + timedelta(draw.randrange(120_000)) for _ in range(size)]
            try:
                found = read(cells := [case(form(day)) for day in days])
            except AmbiguousDatesError:
                continue
            for cell, day, date in zip(cells, days, found, strict=True) if isinstance(found, list) else ():
                assert date in (right(day), None), (name, cell)
                understood[name] += date is not None
    assert understood["serial"] and [name for name in FORMS if understood[name] < 24] == ["serial"]


def test_impossible_dates_have_no_value_and_are_never_swapped():
    cells = ["14/03/1990"] * 20 + ["03/14/1990", "31/02/1990", "9999-12-31", "1990-14-03"]
    assert read(cells, dates="day-first")[-5:] == ["1990-03-14", None, None, None, None]


@pytest.mark.parametrize(
    ("cells", "name", "dates"),
    [
        (["95", "99", "05", "10"], "year", ["1995", "1999", "2005", "2010"]),
        ([95, 10], "Year", ["1995", "2010"]),
        (["'95", "'10"], "x", ["1995", "2010"]),
        (["13/1/25", "13/1/29", "13/1/30", "13/1/45"], "x", [f"19{year}-01-13" for year in (25, 29, 30, 45)]),
        (["2001-02", "2003-04"], "x", ["2001..2002", "2003..2004"]),
        (["2001-02", "2001-03"], "x", ["2001-02", "2001-03"]),
        ([1990.0, None, 1991.0], "x", ["1990", None, "1991"]),
        ([199001, 199002], "date", ["1990-01", "1990-02"]),
        (["n.d."] * 6 + ["s.d.", "Unknown", "1990", "1991"], "x", [None] * 8 + ["1990", "1991"]),
        (["sine anno"] * 6 + ["1990", "1991"], "year", [None] * 6 + ["1990", "1991"]),
        ([1990, 1991, 199, 1995, 0, *[1999] * 9], "year", ["1990", "1991", None, "1995", None, *["1999"] * 9]),
        ([975, 1800, 1850, 1900], "year", ["975", "1800", "1850", "1900"]),
    ],
)
def test_a_column_shows_how_its_values_are_meant(cells, name, dates):
    assert read(cells, name) == dates


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("response_time_ms", [2500, 31000, 42000], "number"),
        ("responseTime", [2500, 31000, 42000], "number"),
        ("time", [1200, 1300, 2100], "number"),
        ("word_count", [1850, 1900, 2000], "number"),
        ("wc", [1020, 1300, 1900], "number"),
        ("user_id", [1_500_000_000, 1_600_000_000], "number"),
        ("candidate", [3000, 40000], "number"),
        ("year", [1, 2, 3], "number"),
        ("title", ["Lincoln, 1861", "Grant, 1870"], "category"),
        ("pages", ["120-130", "250-300"], "category"),
        ("age", ["18-25", "26-35"], "category"),
        ("version", ["1.2.3", "1.10.2"], "category"),
    ],
)
def test_other_numbers_are_no_dates(name, cells, kind):
    assert read(cells, name) == kind


@pytest.mark.parametrize(
    ("cells", "name", "dates", "result"),
    [
        (["2001-02", "2003-04"], "x", "months", ["2001-02", "2003-04"]),
        (["2001-02"], "x", "years", ["2001..2002"]),
        (["Lincoln, 1861"], "title", "years", ["1861"]),
        ([199, 1990, 1991], "x", "years", ["199", "1990", "1991"]),
        ([1990, 1991], "year", "numbers", "number"),
        ([1990, 1991], "year", "categories", "category"),
    ],
)
def test_a_reading_can_be_overruled(cells, name, dates, result):
    assert read(cells, name, dates) == result


def test_a_column_says_how_it_was_understood():
    column = Column.read(pd.Series(["14/03/90", "n.d.", "15/04/95", "n.d.", "199", *["1991"] * 5], name="sent"))
    assert column.understanding == (
        "“sent” is read as dates with the day first (two digits are a year from 1930 to 2029), from 1990-03-14 to "
        "1995-04-15. Not understood: “n.d.” (2), “199” (1)."
    )


def test_one_far_year_does_not_widen_the_periods():
    groups = labels([1611, *range(1990, 2000)], "year")
    assert groups == ["1611..1989", *map(str, range(1990, 2000))]


def test_a_span_lies_in_the_period_of_its_middle_unless_it_is_too_vague():
    cells = ["2009-10", "2010-11", "1995-2005", "1900-2020"]
    assert labels(cells, bins="decade") == ["2000..2009", "2010..2019", "2000..2009", None]
    column = Column.read(pd.Series(cells, name="date"))
    assert column.matching("2009-10").tolist() == [True, False, False, False]
    assert column.matching("2010..").tolist() == [False, True, False, False]


def test_periods_reach_across_the_era_and_their_labels_select_them():
    cells = [-430, -44, 14, 120]
    assert labels(cells, "year", bins="250 years") == ["500 BC..251 BC", "250 BC..1 BC", "0..249", "0..249"]
    assert labels(cells, "year", groups=("500 BC..251 BC", "0..249")) == ["500 BC..251 BC", None, "0..249", "0..249"]
    assert labels(cells, "year", groups=("..-1", "1..")) == ["..-1", "..-1", "1..", "1.."]


def test_a_range_serves_where_one_value_is_wanted():
    assert labels([1900, 1950], bins="1933..,") == ["1900..1932", "1933..1950"]


PIECES = st.sampled_from(
    [*"0123456789-/.,:' []?", "1990", "00", "12", "mar", "mai", "bc", "s", "th", "é", "٣", "²", "e9"]
)


@given(st.lists(st.lists(PIECES, max_size=8).map("".join), min_size=1), st.sampled_from([None, "years", "day-first"]))
def test_no_text_breaks_the_reading(cells, dates):
    try:
        column = Column.read(pd.Series(cells, name="date"), dates)
    except AmbiguousDatesError:
        return
    assert not (column.lasts < column.values).any() and column.understanding
