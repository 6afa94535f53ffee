"""A query's alternatives, each of which can be dropped, and a way to add a word's other forms."""

from html import escape as escape_html

import streamlit as st

from polyseme.analysis.word.queries import alternatives_of, finds_any_query, with_all_forms
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import url
from polyseme_dashboard.components.display import show_html
from polyseme_dashboard.components.text import escape, html_words, page_url


def show_alternatives(model: Contents, word: str) -> None:
    if len(alternatives := alternatives_of(model, word)) > 1:
        chips = (
            f"<span>{html_words([one])} <a href='{escape_html(page_url('word', word=rest))}' "
            f"aria-label='Drop {escape_html(one)}' title='Leave this one out'>×</a></span>"
            for one, rest in alternatives.items()
        )
        show_html("".join(chips), "ps-chips")


def offer_all_forms(model: Contents, word: str) -> None:
    """The dictionary takes a moment to load, so the forms are found only when asked for."""
    if not (finds_any_query(model) and model.query(word).single_words):
        return
    if st.button("All forms", type="tertiary", icon=":material/join:", help="Adds the inflections in this corpus."):
        try:
            if (joined := with_all_forms(model, word)) != word:
                url.go(page_url("word", word=joined))
            st.toast("The corpus has no other form of this word.")
        except PolysemeError as error:
            st.toast(escape(str(error)), duration="long")
