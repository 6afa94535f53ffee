"""The column to compare by, its bins, and the documents to keep. The timeline and the Compare page share them."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from polyseme.analysis.change.columns import NO_COLUMNS, comparable_columns, read_column
from polyseme.contents import Contents
from polyseme.corpus.bins import offered_widths
from polyseme.corpus.columns import Column
from polyseme.corpus.dates import AmbiguousDatesError, Dates
from polyseme.corpus.grouping import Grouping, group_documents
from polyseme.errors import PolysemeError, Setting, worded
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.text import with_commands

PARAMETERS = ("over", "bins", "starts", "dates", "between", "periods", "within", "only", "range")

_ORDERS: dict[Dates, str] = {"day-first": "Day first", "month-first": "Month first"}
_FIELDS = {"bins": "“Periods”", "groups": "“Only between”", "where": "“Hold fixed”"}
_MOST_OFFERED = 2000
_MOST_TYPED = 200


def choose_grouping(model: Contents) -> Grouping | None:
    """Draws its controls into the container that is open. None where it has shown a message or a question instead."""
    try:
        return _choose(model)
    except PolysemeError as error:
        st.info(with_commands(worded(error.message, _field)))
        return None


def chosen_parameters() -> dict[str, list[str]]:
    """For a link to the same comparison."""
    return {name: st.query_params.get_all(name) for name in PARAMETERS if name in st.query_params}


def documents_note(grouping: Grouping) -> str:
    missing = int(grouping.missing.sum())
    note = (
        f"{grouping.sizes.sum():,} documents in {len(grouping.labels):,} {'periods' if grouping.ordered else 'groups'}"
    )
    return note + (f"; {missing:,} more with no value." if missing else ".")


def _choose(model: Contents) -> Grouping | None:
    if not (names := _comparable(visitor.cache_key(model), model)):
        raise PolysemeError(NO_COLUMNS)
    resets = [*PARAMETERS[1:], "page"]
    name = url.choice("Compare by", "over", names, names[0], resets=resets, width=150)
    others = [other for other in names if other != name]
    held_name = url.get("within") if url.get("within") in others else None
    dates = None
    if any(_is_ambiguous(model, one) for one in (name, held_name) if one):
        dates = url.choice(
            "In dates like 03/04/1990", "dates", list(_ORDERS), None, _ORDERS.__getitem__, widget=st.pills
        )
        if dates is None:
            st.info("These dates can be read in two ways. Which comes first, the day or the month?")
            return None
    column, bins = _column(visitor.cache_key(model), model, name, dates), None
    if column.ordered:
        widths = offered_widths(column)
        bins = url.choice(
            "Periods", "bins", widths, None, placeholder="Automatic", resets=["starts", "periods", "page"], width=140
        )
        groups = []
    else:
        groups = _choose_values("Only between", "between", column, "All groups", width=300)
    more = st.popover("More", icon=":material/tune:") if column.ordered else None
    if more:
        with more:
            typed: dict[str, Any] = {"max_chars": _MOST_TYPED, "resets": ["bins", "page"]}
            bins = url.text("Periods that start at", "starts", placeholder="1865, 1933", **typed).strip() or bins
            # One number alone would be a count of bins.
            bins = f"{bins}," if url.get("starts") else bins
            periods = url.text("Only between", "periods", placeholder="..1899, 1960..", **typed)
            groups = [period for period in map(str.strip, periods.split(",")) if period]
    where = {}
    if others:
        url.choice(
            "Hold fixed", "within", others, None, placeholder="Nothing", resets=["only", "range", "page"], width=150
        )
    if held_name:
        held = _column(visitor.cache_key(model), model, held_name, dates)
        wanted: str | list[str]
        if held.ordered:
            example = "1933.. or 1900..1949" if held.kind == "date" else "10.. or 10..20"
            wanted = url.text("At", "range", placeholder=example, max_chars=_MOST_TYPED, resets=["page"], width=170)
        else:
            wanted = _choose_values("At", "only", held, "Any value", width=220)
        where = {held_name: wanted} if wanted else {}
    if len(groups) == 1:
        raise PolysemeError("Choose a second group in ", Setting("groups"), ".")
    metadata = model.corpus.metadata
    return group_documents(
        metadata, name, bins=None if groups else bins, groups=groups or None, where=where, dates=dates
    )


def _choose_values(label: str, name: str, column: Column, placeholder: str, width: int) -> list[str]:
    many = len(column.categories) > _MOST_OFFERED
    options: dict[str, Any] = {
        "placeholder": placeholder,
        "resets": ["page"],
        "width": width,
        "accept_new_options": many,
    }
    return url.choices(label, name, column.categories[:_MOST_OFFERED], [], **options)


def _is_ambiguous(model: Contents, name: str) -> bool:
    try:
        _column(visitor.cache_key(model), model, name, None)
    except AmbiguousDatesError:
        return True
    return False


def _field(setting: Setting) -> str:
    return _FIELDS.get(setting.name, str(setting))


@st.cache_resource(max_entries=8, show_spinner=False)
def _comparable(key: Hashable, _model: Contents) -> list[str]:
    return comparable_columns(_model)


@st.cache_resource(max_entries=16, show_spinner=False)
def _column(key: Hashable, _model: Contents, name: str, dates: Dates | None) -> Column:
    return read_column(_model, name, dates)
