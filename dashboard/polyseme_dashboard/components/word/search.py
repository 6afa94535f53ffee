"""Finding a word or a phrase as it is typed."""

import streamlit as st

from polyseme.analysis.word.queries import completions, finds_any_query, known_form, leads_of
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.text import escape, page_url
from polyseme_pipelines.export.looks import shortened

# Room for all the forms of a word in a richly inflected language.
MAX_TYPED = 4000

_SUGGESTIONS = 10
_LONGEST_QUOTED = 200


@st.fragment
def word_search(page: str = "word", placeholder: str = "Look up a word") -> None:
    """A search box whose suggestions are links to `page`, with `word` in the URL. Enter opens what was typed."""
    model = visitor.model()
    with st.container(key=f"word-search-{page}", gap="xsmall"):
        typed = st.text_input(
            placeholder,
            key=f"search-{page}-{visitor.model_name()}-{url.get('word')[:_LONGEST_QUOTED]}",
            type="search",
            live="150ms",
            placeholder=placeholder + ", a phrase, or a|b" * (page == "word" and finds_any_query(model)),
            label_visibility="collapsed",
            autocomplete="off",
        ).strip()[:MAX_TYPED]
        if not typed:
            return
        try:
            exact = [known] if (known := known_form(model, typed)) else []
            if found := list(dict.fromkeys(exact + completions(model, typed, _SUGGESTIONS))):
                st.markdown(_links(found, page))
            else:
                show_unknown(typed, page)
        except PolysemeError as error:
            st.markdown(escape(str(error)))


def show_unknown(word: str, page: str = "word") -> None:
    """Says that the model lacks the word or why it cannot look the phrase up, and offers what it has."""
    model, word = visitor.model(), shortened(word, _LONGEST_QUOTED)
    vocabulary, message = model.vocabulary, f"“{escape(word)}” is not in this model."
    if not finds_any_query(model) and sum(map(len, model.query(word).alternatives)) > 1:
        message = _why_not(model, word, page)
    close = list(dict.fromkeys(vocabulary.close_spellings(word) + vocabulary.starting_with(word, 3)))
    st.markdown(message + (f" Did you mean {_links(close, page)}?" if close else ""))


def _why_not(model: Contents, phrase: str, page: str) -> str:
    quoted = f"“{escape(phrase)}”"
    if model.has_text and "uses" in model.kinds:
        link = f"[look it up by uses]({page_url(page, word=phrase, by='uses')})"
        return f"Senses by topics are found for single words, so for {quoted}, {link}."
    if leads := leads_of(model, phrase):
        links = (
            f"[{escape(word)}: {escape(model.senses(word)[sense].label)}]({page_url(page, word=word)})"
            for word, sense, _ in leads
        )
        return f"{quoted} is a collocation of {' and of '.join(links)}."
    return f"{quoted} is not in this model, which keeps no text to search for a phrase, and has no such collocation."


def _links(words: list[str], page: str) -> str:
    return " · ".join(f"[{escape(word)}]({page_url(page, word=word)})" for word in words)
