"""Choosing the word and the topic that a page is about: by its URL, a menu, or a search as it is typed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from polyseme.analysis.overview import topic_vector_count
from polyseme.analysis.word.queries import commonest_tags, completions, known_form, leads_of
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.text import escape, page_url, word_links
from polyseme_pipelines.export.looks import shortened

# Room for all the forms of a word in a richly inflected language.
MAX_TYPED = 4000

_SUGGESTIONS = 10
_LONGEST_QUOTED = 200
_TAGS_LISTED = 20
_EXAMPLES = {
    "take off": "A phrase",
    "raise|raised": "Either word",
    "secur*, *ness": "Any letters",
    "wom?n": "One letter",
    "take + off": "One word between",
    "take * off": "One word between, or none",
    "{leave}": "Every form of a lemma",
    "{leave} -left": "All but this form",
}
_TAG_EXAMPLES = {"bank_N*": "A word with such a tag", "{leave}_V*": "A lemma with such a tag"}


def word_from_url(default: str, page: str, key: str = "word") -> str | None:
    """The URL's word as the model spells it. For an unknown word, shows close spellings and returns None.

    The spellings' links keep the rest of the view, such as its sentences.
    """
    typed = url.get(key)[:MAX_TYPED] or default
    if (word := known_form(visitor.model(), typed)) is None:
        show_unknown(typed, lambda right: url.with_changes({key: right}), page)
    return word


def choose_topic(label: str, key: str, topics: Sequence[int], default: Any, **options: Any) -> Any:
    """A menu of topics by name, which can be left empty if the default is None. The URL holds the topic's number."""
    names = visitor.model().topic_names
    labels = {topic: names[topic] + (f" ({topic + 1})" if names.count(names[topic]) > 1 else "") for topic in topics}
    options.setdefault("placeholder", "Any topic")
    return url.choice(label, key, labels, default, **options)


def choose_words(label: str, key: str, usual: Sequence[str], most: int) -> list[str]:
    """A box that starts on the `usual` words, and takes any that are typed."""
    typing: dict[str, Any] = {"accept_new_options": True, "placeholder": "Type any word", "select_all": False}
    return url.choices(label, key, usual, usual, max_selections=most, **typing)


def drawable(model: Contents, words: list[str], parameter: str) -> list[int]:
    """The ids of the words that have topic vectors. The visitor is told of the others, which `parameter` lists."""
    vocabulary = model.vocabulary
    for word in words:
        if word not in vocabulary:
            show_unknown(word, partial(_respelt, parameter, word))
    known = list(dict.fromkeys(vocabulary.id(word) for word in words if word in vocabulary))
    if rare := [number for number in known if not topic_vector_count(model, vocabulary.words[number])]:
        st.markdown(f"Too rare in every topic to be shown: {word_links(vocabulary.spell(rare))}.")
    return [number for number in known if number not in rare]


def _respelt(parameter: str, wrong: str, right: str) -> str:
    return url.with_changes({parameter: [right if one == wrong else one for one in st.query_params.get_all(parameter)]})


@st.fragment
def word_search(page: str = "word", placeholder: str = "Look up a word") -> None:
    """A search box whose suggestions are links to `page`, with `word` in the URL. Enter opens what was typed."""
    model = visitor.model()
    takes_queries = page == "word" and model.has_lines
    with st.container(key=f"word-search-{page}", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            typed = st.text_input(
                placeholder,
                key=f"search-{page}-{visitor.model_name()}-{url.get('word')[:_LONGEST_QUOTED]}",
                type="search",
                live="150ms",
                placeholder=placeholder + (", a phrase, secur* or {leave}" if takes_queries else ""),
                label_visibility="collapsed",
                autocomplete="off",
            ).strip()[:MAX_TYPED]
            if takes_queries:
                _explain_syntax(model)
        if not typed:
            return
        try:
            exact = [known] if (known := known_form(model, typed)) else []
            if found := list(dict.fromkeys(exact + completions(model, typed, _SUGGESTIONS))):
                st.markdown(_links(found, lambda word: page_url(page, word=word)))
            else:
                show_unknown(typed, lambda word: page_url(page, word=word), page)
        except PolysemeError as error:
            st.markdown(escape(str(error)))


def show_unknown(word: str, address: Callable[[str], str], page: str = "word") -> None:
    """Says that the model lacks the word or why it cannot look it up. `address` gives a suggested word's URL."""
    model, quoted = visitor.model(), f"“{escape(shortened(word, _LONGEST_QUOTED))}”"
    try:
        query = model.query(word)
        if model.has_lines or query.is_word or not query.alternatives:
            message = f"{quoted} is not in this model."
        else:
            message = _why_not(model, word, quoted, page, address)
    except PolysemeError as error:
        message = escape(shortened(str(error), 2 * _LONGEST_QUOTED))
    close = list(dict.fromkeys(model.vocabulary.close_spellings(word) + model.vocabulary.starting_with(word, 3)))
    st.markdown(message + (f" Did you mean {_links(close, address)}?" if close else ""))


def _explain_syntax(model: Contents) -> None:
    examples = _EXAMPLES | (_TAG_EXAMPLES if (tags := commonest_tags(model, _TAGS_LISTED)) else {})
    with st.popover("Syntax", type="tertiary", width="content"):
        rows = "".join(f"<tr><td><code>{typed}</code></td><td>{finds}</td></tr>" for typed, finds in examples.items())
        st.html(f"<table><tr><th align='left' width='150'>Type</th><th align='left'>To find</th></tr>{rows}</table>")
        st.caption(
            f"This corpus's commonest tags: {escape(', '.join(tags))}."
            if tags
            else "In a corpus with part-of-speech tags, `bank_N*` finds only the noun. This one has none."
        )


def _why_not(model: Contents, typed: str, quoted: str, page: str, address: Callable[[str], str]) -> str:
    if model.has_text and "uses" in model.kinds:
        link = f"[look it up by uses]({page_url(page, word=typed, by='uses')})"
        return f"Senses by topics are found for single words, so for {quoted}, {link}."
    if leads := leads_of(model, typed):
        links = (
            f"[{escape(word)}: {escape(model.senses(word)[sense].label)}]({address(word)})" for word, sense, _ in leads
        )
        return f"{quoted} is a collocation of {' and of '.join(links)}."
    if not model.query(typed).is_one_form:
        return f"{quoted} is not in this model, which keeps no text to search and so looks up one word at a time."
    return f"{quoted} is not in this model, which keeps no text to search for a phrase, and has no such collocation."


def _links(words: list[str], address: Callable[[str], str]) -> str:
    return " · ".join(f"[{escape(word)}]({address(word)})" for word in words)
