"""Words and topics that the URL names."""

from collections import Counter
from collections.abc import Sequence

import streamlit as st

from polyseme_dashboard import visitor
from polyseme_dashboard.components.search import show_unknown


def word_from_url(default: str, page: str, key: str = "word") -> str | None:
    """Folded. For a word that the model lacks: None, and a message with close spellings."""
    vocabulary = visitor.model().trained.vocabulary
    word = st.query_params.get(key, "").strip() or default
    if word in vocabulary:
        return vocabulary.tokeniser.fold(word)
    show_unknown(word, page)
    return None


def choose_topic(
    label: str, key: str, topics: Sequence[int], default: int | None, *, labelled: bool = True
) -> int | None:
    """A menu of topics by name, which can be left empty if there is no default.

    The URL holds the topic's number. A bound menu would put its name there, which another visitor may not share.
    """
    names, given = visitor.model().topic_names, st.query_params.get(key)
    topic = {str(topic): topic for topic in topics}.get(given or "")
    if topic is None:
        if given:
            st.warning("The link names a topic that is not in this menu.")
        topic = default
    uses, menu = Counter(names), f"menu-{key}"

    def remember() -> None:
        if st.session_state[menu] is None:
            st.query_params.pop(key, None)
        else:
            st.query_params[key] = st.session_state[menu]

    st.session_state[menu] = topic
    return st.selectbox(
        label,
        topics,
        index=None if default is None else 0,
        format_func=lambda topic: names[topic] if uses[names[topic]] == 1 else f"{names[topic]} ({topic + 1})",
        key=menu,
        on_change=remember,
        placeholder="Any topic" if labelled else label,
        label_visibility="visible" if labelled else "collapsed",
    )
