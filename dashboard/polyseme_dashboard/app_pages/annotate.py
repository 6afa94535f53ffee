"""Which senses does this word really have, and how far can its tags be trusted?"""

import json
from functools import partial
from typing import Any
from urllib.parse import quote

import pandas as pd
import streamlit as st

from polyseme.analysis.annotation.agreement import sign_answers, unnamed_lines
from polyseme.analysis.annotation.record import annotations_table
from polyseme.analysis.starters import starting_word
from polyseme.analysis.word.queries import written_form
from polyseme.contents import Contents
from polyseme.senses.entries.entry import MAX_NAME_LENGTH
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.annotation.checking import show_checking, show_record
from polyseme_dashboard.components.annotation.coauthors import show_coauthors
from polyseme_dashboard.components.annotation.defining import show_defining
from polyseme_dashboard.components.annotation.teaching import show_teaching
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.choosing import word_from_url, word_search
from polyseme_dashboard.components.display import offer_table
from polyseme_dashboard.components.text import escape, page_url
from polyseme_dashboard.components.word.changing import make_change
from polyseme_pipelines.export.looks import shortened

STEPS = {
    "senses": ("1. Senses", show_defining),
    "teach": ("2. Teach", show_teaching),
    "check": ("3. Check", show_checking),
    "coauthors": ("Co-authors", show_coauthors),
    "record": ("Take it away", show_record),
}
LONGEST_TITLE = 40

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
    """Puts the visitor's name on the answers that were given with no name since this visit began."""
    since = visitor.arrival()
    for word in model.book.words("uses"):
        if unnamed_lines(model.book.entry(word, "uses"), since):
            sign_answers(model, word, visitor.annotator(), since)


def warn_if_unsaved(word: str) -> None:
    """Says so if answers are not saved here, or were saved with no name."""
    name = visitor.annotator()
    if visitor.changes_are_saved() and name and (count := unnamed_lines(model.method.entry(model.query(word)))):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(f"{count:,} {'line was' if count == 1 else 'lines were'} answered with no name.")
            sign: Any = partial(make_change, lambda now: sign_answers(now, word, name))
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


model = visitor.model()
if not model.has_lines:
    st.title("Annotate", anchor=False)
    if model.has_text:
        st.info(f"Lines are annotated with [senses by uses]({page_url('annotate', word=url.get('word'), by='uses')}).")
    else:
        st.markdown("Define a word's senses, answer some thirty of its lines, and have the rest tagged and checked.")
        show_lack_of_text(model, "annotate")
    st.stop()

heading, signature, search = st.columns((3, 1.2, 1.8))
with heading:
    found = word_from_url(url.get("word") or starting_word(model), "annotate")
    if found is not None:
        title = escape(shortened(written_form(model, found), LONGEST_TITLE))
        st.header(f"Annotate [{title}]({page_url('word', word=found)})", anchor=False)
with signature:
    st.space("xxsmall")
    ask_name()
with search:
    st.space("xxsmall")
    word_search("annotate", "Annotate another word")
if found is None:
    st.stop()

warn_if_unsaved(found)
step, tab = url.tabs("step", {key: title for key, (title, _) in STEPS.items()})
with tab:
    STEPS[step][1](found)
