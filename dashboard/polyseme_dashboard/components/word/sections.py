"""The lower part of a word's page: sections, of which only the open one is computed and drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from polyseme.contents import Contents
from polyseme_dashboard import url
from polyseme_dashboard.components.text import with_commands


class Section(NamedTuple):
    """`?section=key` opens it, and failing that, any of its own `parameters`.

    `obstacle` says why it cannot be shown for a word, if it cannot.
    """

    key: str
    title: str
    show: Callable[[Contents, str], None]
    parameters: tuple[str, ...] = ()
    obstacle: Callable[[Contents, str], str | None] = lambda model, word: None


def show_sections(sections: Sequence[Section], model: Contents, word: str) -> None:
    """A link with the parameters of several opens the last of them; one with none, the first that can be shown."""
    implied = [section for section in sections if any(name in st.query_params for name in section.parameters)]
    default = implied[-1] if implied else next((s for s in sections if not s.obstacle(model, word)), sections[0])
    with st.container(key="sections"):
        key, tab = url.tabs("section", {one.key: one.title for one in sections}, default.key, resets=["page", "line"])
    section = next(section for section in sections if section.key == key)
    with tab:
        if obstacle := section.obstacle(model, word):
            st.info(with_commands(obstacle))
        else:
            section.show(model, word)
