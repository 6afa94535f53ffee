"""A word's history, in which any change can be undone, and then redone."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from polyseme.analysis.word.history import Stretch, resting_on, stretches_of
from polyseme.contents import Contents
from polyseme.senses.editing.editor import Change
from polyseme_dashboard.components.text import action_button, escape
from polyseme_dashboard.components.word.changing import make_change, submit_change

_MOST_LISTED = 30


def show_history(model: Contents, word: str) -> None:
    if not (stretches := stretches_of(model, word)):
        return
    with st.expander("History, with undo and redo", icon=":material/history:", key="history"):
        with st.container(gap=None, height=260 if len(stretches) > 5 else "content", border=False):
            for stretch in stretches[::-1][:_MOST_LISTED]:
                _show_stretch(model, word, stretch)
        if len(live := [one for one in stretches if not one.undone]) > 1 and st.button("Undo all", type="tertiary"):
            _ask(word, [step for one in live for step in one.steps], "All of these will be undone:", live)


def _show_stretch(model: Contents, word: str, stretch: Stretch) -> None:
    first, told = stretch.steps[0], escape(repr(stretch.change))
    about = " · ".join(filter(None, [escape(stretch.annotator), stretch.time[:10]]))
    with st.container(horizontal=True, vertical_alignment="center", key=f"edit-{first}"):
        st.markdown(f":gray[~~{told}~~]" if stretch.undone else f"{told} :gray[:small[{about}]]")
        if stretch.undone:
            action_button("Redo", "redo", f"redo-{first}", on_click=_redo, args=(word, first))
        elif action_button("Undo", "undo", f"undo-{first}"):
            if later := resting_on(model, word, stretch.steps):
                steps = [*stretch.steps, *(step for one in later for step in one.steps)]
                _ask(word, steps, "These later changes rest on it, and will be undone too:", later)
            else:
                submit_change(partial(_undo, word, stretch.steps))


@st.dialog("Undo these changes?")
def _ask(word: str, steps: Sequence[str], question: str, listed: Sequence[Stretch]) -> None:
    st.markdown(question + "".join(f"\n- {escape(one.change.told)}" for one in listed[:_MOST_LISTED]))
    st.caption("They stay in the history, where Redo brings them back.")
    with st.container(horizontal=True):
        undo, keep = st.button("Undo them", type="primary"), st.button("Keep them")
    if undo:
        submit_change(partial(_undo, word, steps))
    elif keep:
        st.rerun()


def _redo(word: str, step: str) -> None:
    make_change(lambda model: model.editor().redo(model.query(word), step))


def _undo(word: str, steps: Sequence[str], model: Contents) -> Change:
    """Only the steps that this visitor has seen. If another tab has built on them since, it is refused."""
    return model.editor().undo(model.query(word), steps)
