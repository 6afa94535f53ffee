"""Finding a word as it is typed."""

import streamlit as st

from polyseme.analysis.overview import known_form
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.text import escape, page_url

MAX_TYPED = 200

_SUGGESTIONS = 10


@st.fragment
def word_search(page: str = "word", placeholder: str = "Look up a word") -> None:
    """A search box whose suggestions are links to `page`, with `word` in the URL. Enter opens what was typed."""
    vocabulary = visitor.model().vocabulary
    with st.container(key=f"word-search-{page}", gap="xsmall"):
        typed = st.text_input(
            placeholder,
            key=f"search-{page}-{visitor.model_name()}-{url.get('word')[:MAX_TYPED]}",
            type="search",
            live="150ms",
            placeholder=placeholder,
            label_visibility="collapsed",
            autocomplete="off",
        ).strip()[:MAX_TYPED]
        if not typed:
            return
        exact = [known] if (known := known_form(visitor.model(), typed)) else []
        if found := list(dict.fromkeys(exact + vocabulary.starting_with(typed, _SUGGESTIONS))):
            st.markdown(_links(found, page))
        else:
            show_unknown(typed, page)


def show_unknown(word: str, page: str = "word") -> None:
    """Says that the model lacks the word, and offers close spellings."""
    word = word[:MAX_TYPED]
    vocabulary = visitor.model().vocabulary
    close = list(dict.fromkeys(vocabulary.close_spellings(word) + vocabulary.starting_with(word, 3)))
    st.markdown(f"“{escape(word)}” is not in this model." + (f" Did you mean {_links(close, page)}?" if close else ""))


def _links(words: list[str], page: str) -> str:
    return " · ".join(f"[{escape(word)}]({page_url(page, word=word)})" for word in words)
