"""Which lines Teach asks: those that teach most, the likeliest of a sense, or those like a given line."""

from functools import partial

import streamlit as st

from polyseme.analysis.annotation.asking import answered_by, codes_to_teach, line_to_show
from polyseme.analysis.annotation.hunting import codes_to_hunt
from polyseme.analysis.lines.dating import date_column
from polyseme.contents import Contents
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.annotation.answering import Choose
from polyseme_dashboard.components.text import line_excerpt

_TEACHING, _ALIKE = "teaching", "alike"
_CHARACTERS_A_SIDE = 60


def choose_lines(model: Contents, word: str) -> tuple[Choose, str]:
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
