import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.corpus.bins import offered_widths
from polyseme.corpus.columns import NO_VALUE, Column
from polyseme.corpus.dates import AmbiguousDatesError
from polyseme.corpus.grouping import group_documents
from polyseme.errors import PolysemeError

DASH = "\N{EN DASH}"


def column(cells, name="when", dates=None):
    return Column.read(pd.Series(cells, name=name), dates)


def days(found):
    return [str(np.datetime64(int(day), "D")) if np.isfinite(day) else None for day in found.values]


def grouped(cells, name="when", **options):
    return group_documents(pd.DataFrame({name: cells}), name, **options)


@pytest.mark.parametrize(
    "cell",
    [
        "1990-03-14",
        "1990-03-14T23:30:00-08:00",
        "1990-03-14 10:00:00.123Z",
        "1990/3/14",
        "14/03/1990",
        "3/14/1990 9:05 PM",
        "3/14/90",
        "14.03.1990",
        "14 March 1990",
        "March 14th, 1990",
        "Wednesday, 14th of March 1990",
        "14-Mar-90",
        "Wed, 14 Mar 1990 10:00:00 GMT",
        "Wed Mar 14 20:19:24 +0000 1990",
        19900314,
        637416000,
        637416000_000,
        "637416000.5",
        32946,
        32946.75,
        pd.Timestamp("1990-03-14 12:00", tz="UTC"),
    ],
)
def test_a_date_is_read_however_it_was_saved(cell):
    assert days(column([cell, None], "date")) == ["1990-03-14", None]


@pytest.mark.parametrize(
    ("cell", "length"), [(1990, 365), ("1990", 365), ("Jan 1990", 31), ("1990-01", 31), ("Jan-90", 31)]
)
def test_a_year_or_a_month_is_the_whole_of_it(cell, length):
    found = column([cell])
    assert (days(found), found.lasts[0] - found.values[0] + 1) == (["1990-01-01"], length)


def test_ambiguous_dates_are_asked_about():
    cells = ["03/04/1990", "05/05/1991"]
    with pytest.raises(AmbiguousDatesError, match=r"03/04/1990 can be read.*--dates day-first"):
        column(cells)
    assert days(column(cells, dates="day-first"))[0] == days(column([*cells, "13/01/1992"]))[0] == "1990-04-03"
    assert days(column(cells, dates="month-first"))[0] == "1990-03-04"
    with pytest.raises(AmbiguousDatesError, match="some dates have the day first"):
        column(["13/01/1992", "01/13/1992"])


def test_other_numbers_and_codes_are_no_dates():
    kinds = [column(cells, "size").kind for cells in ([32946, 40000], [1, 5], ["007", "12"], [True, False], [None])]
    assert kinds == ["number", "number", "category", "category", "category"]
    assert days(column([32946], "size", "spreadsheet")) == ["1990-03-14"]
    assert column(["March", "Jan", "February"]).categories == ("Jan", "February", "March")


def test_documents_with_no_usable_value_are_counted():
    grouping = grouped([*map(str, range(1990, 2000)), "n.d.", " ", None], bins="decade")
    assert (grouping.labels, grouping.missing.sum()) == ((f"1990{DASH}1999",), 3)
    assert grouped(["1990-01-05", "1990-02-05", "1990"], bins="month").missing.tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("bins", "first", "count"),
    [
        (None, "1775-1799", 11),
        (5, "1790-1836", 5),
        ("century", "1700-1799", 4),
        ([1865, 1933], "1790-1864", 3),
        ("1865,", "1790-1864", 2),
    ],
)
def test_years_fall_into_ordered_bins(bins, first, count):
    grouping = grouped(range(2026, 1789, -1), bins=bins)
    assert (grouping.labels[0], len(grouping.labels)) == (first.replace("-", DASH), count)
    assert (np.diff(grouping.groups) <= 0).all() and grouping.groups.min() == 0


CELLS = st.one_of(
    st.lists(st.dates(pd.Timestamp("1500-01-01").date(), pd.Timestamp("2100-01-01").date()).map(str), min_size=1),
    st.lists(st.integers(1, 28).map("2020-02-{:02}".format), min_size=1),
    st.lists(st.integers(-500, 500), min_size=1),
    st.lists(st.integers(-5000, 5000).map(lambda number: number / 100), min_size=1),
    st.lists(st.sampled_from(["a..b", "b", f"1{DASH}2"]), min_size=1),
)


@given(CELLS, st.sampled_from([None, 1, 3, 7]))
def test_every_document_has_one_group_whose_label_selects_it(cells, bins):
    found = column(cells := [*cells, None])
    for width in [bins, *offered_widths(found)[:1]] if found.ordered else [None]:
        grouping = grouped(cells, bins=width)
        assert grouping.missing.tolist() == found.matching(NO_VALUE).tolist() == [cell is None for cell in cells]
        for place, label in enumerate(grouping.labels):
            assert found.matching(label).tolist() == (grouping.groups == place).tolist()


def test_a_filter_holds_another_column_fixed():
    table = pd.DataFrame(
        {"party": list("ABCAB"), "date": ["1900-01-01", "1932-12-31", "1933-01-01", "1950-05-05", "1960-12-31"]}
    )
    grouping = group_documents(table, "party", groups=("B", "A"), where={"date": "1933..1960"})
    assert (grouping.groups.tolist(), grouping.description) == (
        [-1, -1, -1, 1, 0],
        "between B and A (date 1933 to 1960)",
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bins": 0}, "between 1 and"),
        ({"bins": "day"}, "between 1 and"),
        ({"bins": "3 fortnights"}, "takes a width"),
        ({"bins": 2.5}, "whole number"),
        ({"bins": 2, "groups": [1900, 2000]}, "cannot go with"),
        ({"groups": ["..2000", "1950.."]}, "overlap"),
        ({"groups": [1900, 1901]}, "None of these documents"),
        ({"groups": "1900"}, "two groups"),
        ({"where": {"when": "soon.."}}, "no value of the column"),
        ({"where": {"when": "2001.."}}, "No document passes"),
        ({"dates": "iso"}, "is one of"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(PolysemeError, match=message):
        grouped([1900, 2000], **options)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        (">1961", 1962, 1999),
        (">= 1961", 1961, 1999),
        ("<1961", 1850, 1960),
        ("≤1961", 1850, 1961),
        (">1950s", 1960, 1999),
        ("1961-", 1961, 1999),
        ("1961+", 1961, 1999),
        ("1961…", 1961, 1999),
        ("196-", 1960, 1969),
    ],
)
def test_an_open_range_is_read_as_people_type_it(typed, first, last):
    years = np.arange(1850, 2000)
    assert years[column(years, "year").matching(typed)].tolist() == list(range(first, last + 1))


@pytest.mark.parametrize("typed", ["1865 1933", "1865,1933", "1865 and 1933", "1961>", "~1961", ">1900 <1950"])
def test_a_value_that_could_be_misread_is_refused(typed):
    with pytest.raises(PolysemeError, match="is no value of the column 'year'"):
        column(range(1850, 2000), "year").matching(typed)


@pytest.mark.parametrize("typed", ["1865 1933", "1865 1933,", "1865; 1933", "1865 and 1933", "1 January 1865, 1933"])
def test_periods_start_at_every_typed_value(typed):
    assert grouped(range(1850, 2000), "year", bins=typed).sizes.tolist() == [15, 68, 67]
