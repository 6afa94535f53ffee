"""Dialogues in which a visitor renames topics, and renames or merges senses."""

from collections.abc import Callable

import streamlit as st

from polyseme.errors import PolysemeError
from polyseme.senses.corrections import MAX_NAME_LENGTH, Corrections, Edit, SenseKey, checked_name
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import escape, percent


@st.dialog("Rename or merge senses")
def edit_senses(word: str) -> None:
    model = visitor.model()
    senses = model.senses(word)
    with st.form("senses", border=False):
        typed, ticked = [], []
        for number, sense in enumerate(senses, start=1):
            row = st.container(horizontal=True, vertical_alignment="bottom")
            name = row.text_input(
                f"Sense {number} ({percent(sense.share)}): {escape(', '.join(sense.neighbours[:3]))}",
                sense.label if sense.named else "",
                max_chars=MAX_NAME_LENGTH,
                placeholder="A name of your own",
            )
            typed.append(name)
            if len(senses) > 1 and row.checkbox("Merge", key=f"merge-{word}-{len(senses)}-{number}"):
                ticked.append(SenseKey(sense.members[0]))
        _say_where_kept()
        with st.container(horizontal=True):
            save, undo = st.form_submit_button("Save", type="primary"), st.form_submit_button("Undo all for this word")

    def edited(names: Corrections) -> Corrections:
        for sense, name in zip(senses, typed, strict=True):
            if name != (sense.label if sense.named else ""):
                names = names.adding(
                    Edit("rename", word, model.by, (SenseKey(sense.members[0]),), name=checked_name(name))
                )
        return names.adding(Edit("merge", word, model.by, tuple(ticked))) if ticked else names

    if undo:
        _apply(lambda names: names.undoing(*(edit.id for edit in names.of(word, model.by))))
    elif save and len(ticked) == 1:
        st.warning("Tick two senses or more to merge them.")
    elif save:
        _apply(edited)


@st.dialog("Rename this topic")
def edit_topic(topic: int) -> None:
    with st.form("topic", border=False):
        name = st.text_input(
            "Name",
            visitor.model().corrections.topic_names.get(topic, ""),
            max_chars=MAX_NAME_LENGTH,
            placeholder="Leave empty for the automatic name",
        )
        _say_where_kept()
        if st.form_submit_button("Save", type="primary"):
            _apply(lambda names: names.adding(Edit("name topic", topic=topic, name=checked_name(name))))


def _say_where_kept() -> None:
    saved = visitor.names_are_saved()
    st.caption("Changes are saved with the model." if saved else "Changes are yours alone, and last until you reload.")


def _apply(change: Callable[[Corrections], Corrections]) -> None:
    try:
        visitor.change_names(change)
    except PolysemeError as error:
        st.warning(escape(str(error)))
    else:
        st.rerun()
