"""Whose answers these are, and whether they are saved."""

import json
from functools import partial
from urllib.parse import quote

import pandas as pd
import streamlit as st

from polyseme.analysis.annotation.record import annotations_table
from polyseme.contents import Contents
from polyseme.senses.entries.entry import MAX_NAME_LENGTH
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import offer_table

_FIELD = "annotator-field"
_SECONDS_IN_A_YEAR = 365 * 24 * 3600


def ask_name() -> None:
    def record() -> None:
        st.session_state[visitor.ANNOTATOR] = " ".join(st.session_state[_FIELD].split())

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


def warn_if_unsaved(word: str) -> None:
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
