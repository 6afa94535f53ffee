"""The second step: answer the lines that teach most, and watch the shares settle."""

import html

import numpy as np
import streamlit as st

from polyseme.analysis.annotation.progress import RECENT_LINES, Teaching, teaching_of
from polyseme.errors import PolysemeError
from polyseme_dashboard import visitor
from polyseme_dashboard.components.annotation.answering import show_next_line
from polyseme_dashboard.components.annotation.hunting import choose_lines
from polyseme_dashboard.components.display import share_list, share_segments, show_html, side_by_side
from polyseme_dashboard.components.text import counted, html_link, page_url, with_commands

_MOST_COLUMNS = 60


@st.fragment
def show_teaching(word: str) -> None:
    model = visitor.model()
    asking, standing = side_by_side("teach", (5, 3))
    with asking:
        choose, purpose = choose_lines(model, word)
        try:
            show_next_line(model, word, "teach", choose, purpose=purpose)
        except PolysemeError as error:
            st.warning(with_commands(str(error)))
    with standing:
        teaching, labels = teaching_of(model, word), [heading.label for heading in model.inventory(word).headings]
        taught = f"<p><b>{counted(teaching.taught, 'line')} taught.</b> {_advice(teaching, word)}</p>"
        show_html(taught + _moving(teaching, labels), "ps-shares")


def _advice(teaching: Teaching, word: str) -> str:
    if teaching.moving is None:
        return "The first lines cover the word's variety, and later ones are those in doubt. Thirty often do."
    said = f"Each of the last {RECENT_LINES} answers changed {teaching.moving:.1%} of the other tags, on average."
    check = html_link("check the tags", page_url("annotate", word=word, step="check"))
    return f"{said} " + (
        f"<b>More lines now help little:</b> {check}." if teaching.settled else f"More still help; or {check}."
    )


def _moving(teaching: Teaching, labels: list[str]) -> str:
    """A column for each step, divided as the shares then were."""
    if not len(teaching.lines):
        return ""
    steps = np.unique(np.linspace(0, len(teaching.lines) - 1, _MOST_COLUMNS).round().astype(int)).tolist()
    lines, shares = teaching.lines, teaching.shares
    columns = (f'<div title="After {lines[step]:,} lines">{share_segments(shares[step])}</div>' for step in steps)
    legend = share_list([f"<bdi>{html.escape(label)}</bdi>" for label in labels], shares[-1])
    caption = "<small>The senses' shares of all the tags, after each answer.</small>"
    return f'<div class="ps-moving">{"".join(columns)}</div>{caption}{legend}'
