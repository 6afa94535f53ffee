"""The column to compare by, its bins, and the documents to keep. The timeline and the Compare page share them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from polyseme.analysis.change.comparison import DOCUMENTS, NO_COLUMNS, comparable_columns, compare, read_column
from polyseme.contents import Contents
from polyseme.corpus.bins import offered_widths
from polyseme.corpus.columns import Column
from polyseme.corpus.dates import AmbiguousDatesError, Dates
from polyseme.corpus.grouping import Grouping
from polyseme.errors import PolysemeError, Setting, worded
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.text import escape, with_commands

_PARAMETERS = ("over", "bins", "starts", "dates", "between", "periods", "within", "only", "range", "independent")

_ORDERS: dict[Dates, str] = {"day-first": "Day first", "month-first": "Month first"}
# With a column's name, it is the parameter that overrules how that column is read.
_READ = "read."
_READINGS: dict[Dates, str] = {
    **{order: f"Dates, {label.lower()}" for order, label in _ORDERS.items()},
    "years": "Years (2001-02 is two)",
    "months": "Months (2001-02 is February)",
    "unix": "Unix times",
    "spreadsheet": "A spreadsheet's days",
    "numbers": "Numbers",
    "categories": "Categories",
}
_FIELDS = {"bins": "“Periods”", "groups": "“Only between”", "where": "“Hold fixed”"}
_COUNTING = (
    "Texts by one author are alike, so they should count as one. By default, a column of people or sources is "
    "taken if it goes with the groups. Near copies always count as one."
)
_MOST_OFFERED = 2000
_MOST_TYPED = 200

_comparable = visitor.cached(8)(comparable_columns)
_column = visitor.cached(16)(read_column)
_compare = visitor.cached(16)(compare)


def choose_grouping(model: Contents) -> Grouping | None:
    """Draws its controls into the open container. Returns None if it has shown a message or a question instead."""
    try:
        return _choose(model)
    except PolysemeError as error:
        show_obstacle(error)
        return None


def show_obstacle(error: PolysemeError) -> None:
    """Shows why there is no comparison, naming each setting as its control does."""
    st.info(with_commands(worded(error.message, _field)))


def chosen_parameters() -> dict[str, list[str]]:
    """The URL's parameters that a link to the same comparison needs."""
    names = [name for name in st.query_params if name in _PARAMETERS or name.startswith(_READ)]
    return {name: st.query_params.get_all(name) for name in names}


def chosen_reading(column: str) -> Dates | None:
    """How the URL says that a column is to be read, if it overrules that."""
    return next((reading for reading in _READINGS if reading == url.get(_READ + column)), None)


def ask_date_order(columns: list[str], read: Callable[[str], object]) -> Dates | None:
    """Asks whether the day comes first, if `read` finds a column's dates ambiguous. Raises until that is answered."""
    try:
        for column in columns:
            read(column)
    except AmbiguousDatesError as error:
        if order := url.choice("In dates like 03/04/1990", "dates", _ORDERS, None, st.pills):
            return order
        raise PolysemeError("These dates can be read in two ways. Which comes first, the day or the month?") from error
    return None


def _choose(model: Contents) -> Grouping:
    if not (names := _comparable(model)):
        raise PolysemeError(NO_COLUMNS)
    resets = [*_PARAMETERS[1:], *(name for name in chosen_parameters() if name.startswith(_READ)), "page"]
    name = url.choice("Compare by", "over", names, names[0], resets=resets, width=150)
    others = [other for other in names if other != name]
    held_name = url.get("within") if url.get("within") in others else None
    reading = chosen_reading(name)
    undecided = [one for one in (None if reading else name, held_name) if one]
    order = ask_date_order(undecided, lambda one: _column(model, one, None))
    column, bins, groups = _column(model, name, reading or order), None, []
    if column.ordered:
        widths, unset = offered_widths(column), "Your own" if url.get("starts") or url.get("periods") else "Automatic"
        bins = url.choice(
            "Periods", "bins", widths, None, placeholder=unset, resets=["starts", "periods", "page"], width=140
        )
    else:
        groups = _choose_values("Only between", "between", column, placeholder="All groups", width=300)
    with st.popover("More", icon=":material/tune:"):
        if column.ordered:
            typed: dict[str, Any] = {"max_chars": _MOST_TYPED, "resets": ["bins", "page"]}
            bins = url.text("Periods that start at", "starts", placeholder="1865, 1933", **typed).strip() or bins
            # One number alone would be a count of bins.
            bins = f"{bins}," if url.get("starts") else bins
            periods = url.text("Only between", "periods", placeholder="..1899, 1960..", **typed)
            groups = [period for period in map(str.strip, periods.split(",")) if period]
        independent = _choose_independent(model, name)
        resets = ["bins", "starts", "periods", "between", "page"]
        url.choice("Read the column as", _READ + column.name, _READINGS, None, placeholder="Automatic", resets=resets)
        st.caption(escape(column.understanding), width=320)
    where = _choose_filter(model, others, held_name, order)
    if len(groups) == 1:
        raise PolysemeError("Choose a second group in ", Setting("groups"), ".")
    bins, dates = None if groups else bins, reading or order
    return _compare(model, name, bins=bins, groups=groups or None, where=where, independent=independent, dates=dates)


def _choose_independent(model: Contents, compared: str) -> str | None:
    names = [DOCUMENTS, *(name for name in model.corpus.metadata.columns if name != compared)]
    units = {name: "Each document" if name == DOCUMENTS else f"Each {name}" for name in names}
    look: dict[str, Any] = {"placeholder": "Automatic", "help": _COUNTING, "resets": ["page"]}
    return url.choice("Count as one", "independent", units, None, **look)


def _choose_filter(model: Contents, offered: list[str], name: str | None, order: Dates | None) -> dict[str, object]:
    if offered:
        url.choice(
            "Hold fixed", "within", offered, None, placeholder="Nothing", resets=["only", "range", "page"], width=150
        )
    if not name:
        return {}
    held = _column(model, name, order)
    wanted: str | list[str]
    if held.ordered:
        example = "1933.. or 1900..1949" if held.kind == "date" else "10.. or 10..20"
        wanted = url.text("At", "range", placeholder=example, max_chars=_MOST_TYPED, resets=["page"], width=170)
    else:
        wanted = _choose_values("At", "only", held, placeholder="Any value", width=220)
    return {name: wanted} if wanted else {}


def _choose_values(label: str, name: str, column: Column, **look: Any) -> list[str]:
    offered, many = column.categories[:_MOST_OFFERED], len(column.categories) > _MOST_OFFERED
    return url.choices(label, name, offered, resets=["page"], accept_new_options=many, **look)


def _field(setting: Setting) -> str:
    if setting.name == "independent":
        return "“Each document” under “More”" if setting.value else "“Count as one”"
    return _FIELDS.get(setting.name, str(setting))
