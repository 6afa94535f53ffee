"""The second step: answer the lines that teach most, and watch the shares settle."""

import html
from functools import partial

import numpy as np
import streamlit as st

from polyseme.analysis.annotation.asking import answered_by, codes_to_hunt, codes_to_teach, line_to_show
from polyseme.analysis.annotation.progress import RECENT_LINES, Teaching, teaching_of
from polyseme.analysis.change.comparison import date_column
from polyseme.contents import Contents
from polyseme.errors import PolysemeError, counted
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.annotation.answering import Choose, show_next_line
from polyseme_dashboard.components.display import share_list, share_segments, show_html, side_by_side
from polyseme_dashboard.components.text import html_link, line_excerpt, page_url, with_commands

_MOST_COLUMNS = 60
_TEACHING, _ALIKE = "teaching", "alike"
_CHARACTERS_A_SIDE = 60


@st.fragment
def show_teaching(word: str) -> None:
    model = visitor.model()
    asking, standing = side_by_side("teach", (5, 3))
    with asking:
        choose, purpose = _choose_lines(model, word)
        try:
            show_next_line(model, word, "teach", choose, purpose=purpose)
        except PolysemeError as error:
            st.warning(with_commands(str(error)))
    with standing:
        teaching, labels = teaching_of(model, word), [heading.label for heading in model.inventory(word).headings]
        taught = f"<p><b>{counted(teaching.taught, 'line')} taught.</b> {_advice(teaching, word)}</p>"
        show_html(taught + _moving(teaching, labels), "ps-shares")


def _choose_lines(model: Contents, word: str) -> tuple[Choose, str]:
    """Asks which lines to teach with. Returns what chooses them, and a key that changes with the choice."""
    like = int(given) if (given := url.get("like")).isdecimal() and int(given) in model.word(word).lines.codes else None
    kinds = {_ALIKE: "Lines like a given one"} if like is not None else {}
    kinds[_TEACHING] = "The lines that teach most"
    kinds |= {one.id: f"The likeliest lines of “{one.label}”" for one in model.inventory(word).headings}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = url.choice("Ask me", "hunt", kinds, next(iter(kinds)), resets=["like"], width=340)
        dates = date_column(model) if kind != _TEACHING else None
        period = url.text("Within", "period", placeholder="1850..1899", width=150).strip() if dates else ""
        if answered := answered_by(model, word, visitor.annotator(), "teach"):
            address = url.with_changes({"like": str(list(answered)[-1]), "hunt": None, "period": None})
            st.markdown(f"[More lines like the last one]({address})", width="content")
    if kind == _TEACHING:
        return partial(codes_to_teach, model, word), ""
    hunt = partial(codes_to_hunt, model, word, where={dates.name: period} if dates and period else None)
    if kind != _ALIKE or like is None:
        return partial(hunt, sense=kind), f"{kind} {period}"
    st.caption(f"Lines like: {line_excerpt(line_to_show(model, like)[1], _CHARACTERS_A_SIDE)}")
    return partial(hunt, like=[like]), f"{like} {period}"


def _advice(teaching: Teaching, word: str) -> str:
    if teaching.moving is None:
        return "The first lines cover the word's variety, and later ones are those in doubt. Thirty often do."
    said = f"Each of the last {RECENT_LINES} answers changed {teaching.moving:.1%} of the other tags, on average."
    check = html_link("check the tags", page_url("annotate", word=word, step="check"))
    return f"{said} " + (
        f"<b>More lines now help little:</b> {check}." if teaching.settled else f"More still help; or {check}."
    )


def _moving(teaching: Teaching, labels: list[str]) -> str:
    """An HTML chart with a column for each step of teaching, divided by the senses' shares after that step."""
    if not len(teaching.lines):
        return ""
    steps = np.unique(np.linspace(0, len(teaching.lines) - 1, _MOST_COLUMNS).round().astype(int)).tolist()
    lines, shares = teaching.lines, teaching.shares
    columns = (f'<div title="After {lines[step]:,} lines">{share_segments(shares[step])}</div>' for step in steps)
    legend = share_list([f"<bdi>{html.escape(label)}</bdi>" for label in labels], shares[-1])
    caption = "<small>The senses' shares of all the tags, after each answer.</small>"
    return f'<div class="ps-moving">{"".join(columns)}</div>{caption}{legend}'
