"""Whose answers these are, and whether they are saved."""

import json
from functools import partial
from urllib.parse import quote

import pandas as pd
import streamlit as st

from polyseme.analysis.annotation.authorship import sign_answers, unnamed_lines
from polyseme.analysis.annotation.record import annotations_table
from polyseme.contents import Contents
from polyseme.senses.entries.entry import MAX_NAME_LENGTH
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import offer_table
from polyseme_dashboard.components.word.changing import make_change

_FIELD = "annotator-field"
_SECONDS_IN_A_YEAR = 365 * 24 * 3600


def ask_name() -> None:
    def record() -> None:
        was_unnamed = not visitor.annotator()
        st.session_state[visitor.ANNOTATOR] = " ".join(st.session_state[_FIELD].split())
        if was_unnamed and visitor.annotator():
            make_change(_sign_this_visit)

    name = visitor.annotator()
    with st.container(gap=None):
        st.text_input(
            "Your name",
            name,
            MAX_NAME_LENGTH,
            _FIELD,
            placeholder="Your name or initials",
            label_visibility="collapsed",
            icon=":material/person:",
            on_change=record,
        )
        if name or visitor.remembered_annotator():
            cookie = f"{visitor.ANNOTATOR}={quote(name, safe='')}; max-age={_SECONDS_IN_A_YEAR}; samesite=strict"
            st.html(f"<script>document.cookie = {json.dumps(cookie)}</script>", unsafe_allow_javascript=True)


def _sign_this_visit(model: Contents) -> None:
    """Whoever types their name after some answers gave those too."""
    since = visitor.arrival()
    for word in model.book.words("uses"):
        if unnamed_lines(model.book.entry(word, "uses"), since):
            sign_answers(model, word, visitor.annotator(), since)


def warn_if_unsaved(word: str) -> None:
    """Says so if answers are not saved here, or were saved with no name."""
    model, name = visitor.model(), visitor.annotator()

    def sign() -> None:
        make_change(lambda now: sign_answers(now, word, name))

    if visitor.changes_are_saved() and name and (count := unnamed_lines(model.method.entry(model.query(word)))):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"{count:,} {'line was' if count == 1 else 'lines were'} answered with no name.")
            st.button("Those answers are mine", on_click=sign)
    if not visitor.changes_are_saved():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                "**Your answers are not saved here,** and go when you reload. Download your sheet, and send it on."
            )
            own = partial(_own_answers, visitor.model_to_change(), visitor.model_of_everyone(), word)
            offer_table("Your sheet", own, f"{word}: answers of {visitor.annotator() or 'a visitor'}")


def _own_answers(model: Contents, everyones: Contents, word: str) -> pd.DataFrame:
    table, theirs = annotations_table(model.current(), word), annotations_table(everyones, word)
    keys = ["recorded_at", "annotator", "time"]
    return table[~table.set_index(keys).index.isin(theirs.set_index(keys).index)]
