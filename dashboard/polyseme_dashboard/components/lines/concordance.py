"""The Word page's concordance: the controls that narrow and sort a word's lines."""

from typing import Any, cast

import streamlit as st

from polyseme.analysis.annotation.record import annotations_by_code
from polyseme.analysis.lines.concordance import MOST_RANKED, NEAR, UNSURE, AnsweredBy, Sort, View
from polyseme.analysis.lines.conditions import Condition, choices_of
from polyseme.analysis.word.forms import facet_counts
from polyseme.contents import Contents
from polyseme.corpus.dates import Dates
from polyseme.corpus.facets import FacetName
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.change.compare_choices import ask_date_order, chosen_reading
from polyseme_dashboard.components.lines.listing import PLACE, show_lines
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.export.looks import shortened

_SORTS = {
    "corpus": "Order in the corpus",
    "left": "Words on the left",
    "right": "Words on the right",
    "typical": "Most typical first",
    "random": "At random",
}
_SOURCES: dict[AnsweredBy, str] = {"people": "People", "model": "The model"}
_FACETS: dict[FacetName, str] = {"form": "Form", "tag": "Part of speech"}
_FORMS_OFFERED = 500
_BY_COLUMN = "column."
_CONDITIONS = ("is.", "from.", "to.")
_LONGEST_FIELD = 200

LINE_PARAMETERS = ("sense", "source", "near", "form", "tag", "before", "after", "sort", "reverse", "line", *_CONDITIONS)

_choices = visitor.cached(64)(choices_of)
_facet_counts = visitor.cached(16)(facet_counts)


def show_concordance(model: Contents, word: str) -> None:
    senses, columns = model.senses(word), model.corpus.metadata.columns
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sense = _ask_sense(model, word)
        source = _ask_source(model, word)
        tip = f"Within {NEAR} words, in the same sentence. Put bars between several, as in `rate|rates`."
        near = url.text("Near the word", "near", resets=PLACE, max_chars=_LONGEST_FIELD, width=150, help=tip).strip()
        forms, tags = (_ask_facet(model, word, name) for name in _FACETS)
        narrowed = _ask_columns(columns)
        sorts = _SORTS | {f"{_BY_COLUMN}{column}": f"Column: {column}" for column in columns}
        sort = url.choice("Sort by", "sort", sorts, "corpus", resets=PLACE, width=180)
        seed = url.number("Seed", "seed", 0, 10**9, 0, resets=PLACE, width=105) if sort == "random" else 0
        reverse = sort != "random" and url.toggle("Reverse", "reverse", resets=PLACE)
    before, after = (tuple(map(model.tokeniser.fold, url.get(side).split())) for side in ("before", "after"))
    by_column = "" if sort in _SORTS else sort.removeprefix(_BY_COLUMN)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        in_use = [*narrowed, by_column] if by_column else narrowed
        dates = ask_date_order(in_use, lambda column: _choices(model, column, chosen_reading(column)))
        conditions = [_ask_condition(model, column, dates) for column in narrowed]
        if before or after:
            st.button(
                f"In the phrase “{escape(shortened(' '.join([*before, word, *after]), 80))}”",
                icon=":material/close:",
                on_click=url.change,
                args=(dict.fromkeys(["before", "after", *PLACE]),),
            )
    if sort == "typical" and sum(one.count for one in senses) > MOST_RANKED:
        st.caption(f"Of more than {MOST_RANKED:,} lines, an even sample of that many is ranked, and the others follow.")
    view = View(
        sense=sense,
        source=source,
        near=near,
        before=before,
        after=after,
        conditions=tuple(one for one in conditions if one.values or one.low or one.high),
        forms=forms,
        tags=tags,
        sort=cast(Sort, sort) if sort in _SORTS else "column",
        column=by_column,
        reverse=reverse,
        seed=seed,
        dates=dates,
    )
    show_lines(model, word, view)


def _ask_sense(model: Contents, word: str) -> int | None:
    """Asks for a sense, and returns its place. The URL has its id, which survives edits, or a typed number."""
    senses, given, entry = model.senses(word), url.get("sense"), model.method.entry(model.query(word))
    meant = entry.merged.get(given, given) if entry else given
    places = {given if meant in (one.id, str(n + 1)) else one.id: n for n, one in enumerate(senses)}
    labels = {key: f"{n + 1}. {shortened(senses[n].label, 40)}" for key, n in places.items()} | {"unsure": "No sense"}
    chosen = url.choice("Sense", "sense", labels, None, resets=PLACE, width=215, placeholder="Any sense")
    return UNSURE if chosen == "unsure" else places.get(chosen or "")


def _ask_source(model: Contents, word: str) -> AnsweredBy | None:
    if not (url.get("source") or annotations_by_code(model, word)):
        return None
    return url.choice("Answered by", "source", _SOURCES, None, resets=PLACE, width=150, placeholder="Anyone")


def _ask_facet(model: Contents, word: str, name: FacetName) -> tuple[str, ...]:
    """The chosen forms or tags. The control is shown only where there is a choice, or the URL makes one."""
    counts = _facet_counts(model, word).get(name, {})
    if len(counts) < 2 and name not in st.query_params:
        return ()
    offered = [*list(counts)[:_FORMS_OFFERED], *filter(None, st.query_params.get_all(name))]
    labels = {value: f"{value} ({counts.get(value, 0):,})" for value in offered}
    return tuple(url.choices(_FACETS[name], name, labels, placeholder="Any", select_all=False, width=220, resets=PLACE))


def _ask_columns(columns: list[str]) -> list[str]:
    """Returns the columns that the URL narrows by, and those that are chosen but have no condition yet."""
    named = [name.split(".", 1)[1] for name in st.query_params if name.startswith(_CONDITIONS)]
    named += st.query_params.get_all("filter")
    if not set(named) <= set(columns):
        st.warning("The link narrows by a column that this corpus lacks, which is left out.")
    chosen = [column for column in columns if column in named]

    def record(new: list[str]) -> None:
        dropped = [f"{kind}{column}" for column in chosen if column not in new for kind in _CONDITIONS]
        url.change({"filter": new or None} | dict.fromkeys([*dropped, *PLACE] if dropped else []))

    if columns:
        look: dict[str, Any] = {"placeholder": "Any document", "width": 210, "select_all": False}
        st.multiselect("Narrow by", columns, chosen, **look, **url.showing("filter", chosen, record, columns))
    return chosen


def _ask_condition(model: Contents, column: str, dates: Dates | None) -> Condition:
    reading = chosen_reading(column)
    (offered, extent), label = _choices(model, column, reading or dates), escape(column)
    values, low, high = [], "", ""
    if not extent or f"is.{column}" in st.query_params:
        look: dict[str, Any] = {"accept_new_options": True, "placeholder": "Any", "select_all": False, "width": 300}
        values = url.choices(label, f"is.{column}", offered, resets=PLACE, **look)
    if extent or f"from.{column}" in st.query_params or f"to.{column}" in st.query_params:
        look = {"resets": PLACE, "max_chars": _LONGEST_FIELD, "width": 150}
        low, high = (
            url.text(f"{label} {end}", f"{end}.{column}", placeholder=limit, **look).strip()
            for end, limit in zip(("from", "to"), extent or ("", ""), strict=True)
        )
    return Condition(column, tuple(values), low, high, reading)
