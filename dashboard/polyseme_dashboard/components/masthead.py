"""The line above every page: which model this is, under which alignment, and what is wrong with it."""

import html
import json
from datetime import timedelta
from urllib.parse import urlencode

import streamlit as st

from polyseme.analysis.overview import describe_alignment, overview
from polyseme.errors import counted
from polyseme.settings import WORDS_FOR_SENSES
from polyseme_dashboard import access, url, visitor
from polyseme_dashboard.components.display import read_asset, run_script
from polyseme_dashboard.components.text import escape, with_commands

# These pages show both kinds of sense, or always the same.
_WITHOUT_A_SWITCH = ("anchors", "annotate", "build", "dictionary", "how_it_works", "results", "topic_pairs", "tour")


def show_masthead(page: str) -> None:
    url.begin()
    problems = visitor.arrive()
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
            _embed(_for_the_top_bar(page))
            about = st.container(horizontal=True, vertical_alignment="center", width="content")
            # The switcher is drawn first, so that a visitor can leave a model that does not open.
            _show_switcher()
            # The Build page needs no model, and so opens even if this one is damaged.
            if page != "build":
                with about:
                    _show_model()
                    if page not in _WITHOUT_A_SWITCH:
                        _show_kinds()
                problems += visitor.model().problems
        if page not in _WITHOUT_A_SWITCH and visitor.uses_own_alignment() and visitor.model().by == "uses":
            link = f"[those by topics]({url.with_changes({'by': 'topics', 'sense': None, 'page': None})})"
            note = f"Senses by uses do not depend on the alignment. Topic vectors do, and so do {link}."
            st.caption(note, text_alignment="right")
        for problem in problems:
            st.warning(with_commands(problem))


def note_saved_alignment(what: str) -> None:
    """Says that `what`, such as "The ranking", does not follow the visitor's own alignment, if they use one."""
    if visitor.uses_own_alignment():
        st.caption(f":orange-badge[Saved alignment] {what} comes from the model's saved alignment, not from yours.")


def has_spaces(what: str) -> bool:
    """If the model has no topic spaces, says that `what`, such as "Comparing topics", needs them."""
    if not (spaces := overview(visitor.model()).spaces):
        st.info(f"{what} needs topic spaces, and this model's corpus was too small for any.")
    return bool(spaces)


@st.fragment(run_every=timedelta(days=1))
def _embed(markup: str) -> None:
    """Adds the script and styles. The timer reruns the page on reconnecting, or a restart would lose a click."""
    run_script("links.js", f"{markup}<style>{read_asset('style.css')}</style>")


def _for_the_top_bar(page: str) -> str:
    """Hidden HTML with the parameters that links.js adds to the top bar's links."""
    carried = urlencode(visitor.url_parameters())
    left = json.dumps({name: urlencode(own, doseq=True) for name, own in visitor.choices_left(page).items()})
    return f'<span data-polyseme-carried="{html.escape(carried)}" data-polyseme-left="{html.escape(left)}"></span>'


def _show_switcher() -> None:
    offered, name = access.offered_models(), visitor.model_name()
    if len(names := list(offered)) > 1:
        tied = url.showing("model", name, lambda chosen: visitor.use_model(offered[chosen]), names)
        icon = ":material/database:"
        st.selectbox("Model", names, names.index(name), label_visibility="collapsed", icon=icon, width=220, **tied)


def _show_kinds() -> None:
    usual, *others = visitor.model().kinds
    if others:
        labels = {usual: f"Senses by {usual}"} | {by: f"by {by}" for by in others}
        resets = ["sense", "page", "line"]
        url.choice("Senses", "by", labels, usual, st.segmented_control, resets=resets, label_visibility="collapsed")


def _show_model() -> None:
    model = visitor.model()
    facts, name = overview(model), "Wikipedia demo" if model.is_demo else escape(visitor.model_name())
    topics = counted(len(facts.spaces) or facts.topics, "topic")
    st.caption(f"{name} · {facts.words:,} words of text · {topics}", width="content")
    if facts.words < WORDS_FOR_SENSES:
        advice = f"Below {WORDS_FOR_SENSES:,} words of text, many splits are noise."
        st.badge("Too little text to trust the senses", color="gray", help=advice)
    if facts.realigned:
        st.badge(f"Your alignment: {describe_alignment(model)}", color="orange")
        st.button("Back to the saved one", type="tertiary", on_click=visitor.use_alignment, args=(None,))
