"""The line above every page: which model this is, and under which alignment."""

import json
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from polyseme.settings import WORDS_FOR_SENSES
from polyseme_dashboard import access, visitor
from polyseme_dashboard.components.text import escape

_HERE = Path(__file__).parent
_ASSETS = f"<style>{(_HERE / 'style.css').read_text()}</style><script>{(_HERE / 'links.js').read_text()}</script>"


def show_masthead() -> None:
    problems = visitor.arrive()
    with st.container():
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
            st.html(_ASSETS, unsafe_allow_javascript=True)
            about = st.container(horizontal=True, vertical_alignment="center", width="content")
            # The switcher is drawn first, so that a visitor can leave a model that does not open.
            _show_switcher()
            with about:
                _show_model()
        for problem in problems:
            st.warning(escape(problem))


def note_saved_alignment(what: str) -> None:
    """Says that `what`, such as "The ranking", does not follow the visitor's own alignment, if they use one."""
    if visitor.uses_own_alignment():
        st.caption(f":orange-badge[Saved alignment] {what} comes from the model's saved alignment, not from yours.")


def _show_switcher() -> None:
    offered = access.offered_models()

    def switch() -> None:
        visitor.use_model(offered[st.session_state["model-switcher"]])
        st.session_state["model-switched"] = True

    if len(offered) > 1:
        st.session_state["model-switcher"] = visitor.model_name()
        st.selectbox(
            "Model",
            list(offered),
            key="model-switcher",
            on_change=switch,
            label_visibility="collapsed",
            icon=":material/database:",
            width=220,
        )
    if st.session_state.pop("model-switched", False):
        # Only the browser's own navigation resets the widgets that hold the last model's words and sentences.
        query = json.dumps(f"?{urlencode(visitor.url_parameters())}")
        st.html(f"<script>polysemeOpen(location.pathname + {query})</script>", unsafe_allow_javascript=True)


def _show_model() -> None:
    model = visitor.model()
    name = "Wikipedia demo" if model.is_demo else escape(visitor.model_name())
    size = f"{model.trained.corpus['words']:,} words of text · {len(model.trained.topics)} topics"
    st.caption(f"{name} · {size}", width="content")
    if model.trained.corpus["words"] < WORDS_FOR_SENSES:
        advice = f"Below {WORDS_FOR_SENSES:,} words of text, many splits are noise."
        st.badge("Too little text to trust the senses", color="gray", help=advice)
    if visitor.uses_own_alignment():
        anchoring = model.space.anchoring
        st.badge(f"Your alignment: {anchoring.strategy}, {anchoring.count:,} anchors", color="orange")
        st.button("Back to the saved one", type="tertiary", on_click=visitor.use_alignment, args=(None,))
