"""The lower part of a word's page: sections, of which only the open one is computed and drawn."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import streamlit as st

from polyseme.contents import Contents
from polyseme_dashboard import url
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.text import with_commands


class Section(NamedTuple):
    """`?section=key` opens it, and failing that, any of its own `parameters`. `is.` stands for `is.COLUMN`.

    `obstacle` says why it cannot be shown for a word, if it cannot.
    """

    key: str
    title: str
    show: Callable[[Contents, str], None]
    parameters: tuple[str, ...] = ()
    obstacle: Callable[[Contents, str], str | None] = lambda model, word: None
    needs_text: bool = False

    def can_show(self, model: Contents, word: str) -> bool:
        return (model.has_text or not self.needs_text) and not self.obstacle(model, word)


def show_sections(sections: Sequence[Section], model: Contents, word: str) -> None:
    """Those that can be shown come first. A link opens the section with most of its parameters, the last in a tie."""
    given = {re.sub(r"\..*", ".", name) for name in st.query_params}
    implied = max(reversed(sections), key=lambda section: len(given.intersection(section.parameters)))
    sections = sorted(sections, key=lambda section: not section.can_show(model, word))
    default = implied if given.intersection(implied.parameters) else sections[0]
    with st.container(key="sections"):
        key, tab = url.tabs("section", {one.key: one.title for one in sections}, default.key, resets=["page", "line"])
    section = next(section for section in sections if section.key == key)
    with tab:
        if section.needs_text and not model.has_text:
            show_lack_of_text(model, "word")
        elif obstacle := section.obstacle(model, word):
            st.info(with_commands(obstacle))
        else:
            section.show(model, word)
