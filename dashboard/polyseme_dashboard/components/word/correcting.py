"""Where a visitor has the last word: renaming, merging and splitting senses, moving lines, and undoing any of it."""

from collections.abc import Callable, Sequence

import streamlit as st

from polyseme.analysis.lines.concordance import Matches, Shown, keys_of
from polyseme.analysis.word import correcting
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.corrections import MAX_NAME_LENGTH, Corrections, Edit, checked_name
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.export.looks import percent

_CHARACTERS_A_SIDE = 55
_NEW_SENSE = -1


@st.dialog("Rename or merge senses")
def edit_senses(word: str) -> None:
    model = visitor.model()
    senses = model.senses(word)
    with st.form("senses", border=False):
        renamed, ticked = {}, []
        for number, sense in enumerate(senses):
            row, was = st.container(horizontal=True, vertical_alignment="bottom"), sense.label if sense.named else ""
            label = f"Sense {number + 1} ({percent(sense.share)}): {escape(', '.join(sense.neighbours[:3]))}"
            if (name := row.text_input(label, was, max_chars=MAX_NAME_LENGTH, placeholder="A name of your own")) != was:
                renamed[number] = name
            if len(senses) > 1 and row.checkbox("Merge", key=f"merge-{word}-{len(senses)}-{number}"):
                ticked.append(number)
        _say_where_kept()
        with st.container(horizontal=True):
            save, undo = st.form_submit_button("Save", type="primary"), st.form_submit_button("Undo all for this word")

    def edits() -> list[Edit]:
        names = [correcting.renaming(model, word, number, name) for number, name in renamed.items()]
        return names + ([correcting.merging(model, word, ticked)] if ticked else [])

    if undo:
        _undo(word, model.corrections.of(word, model.by))
    elif save:
        _add(word, edits)


@st.dialog("Split a sense")
def split_sense(word: str) -> None:
    model = visitor.model()
    labels = _labels(model, word)
    with st.form("split", border=False):
        sense = st.radio("Sense to split", list(labels), format_func=lambda number: escape(labels[number]))
        st.caption("It is cut in two where its uses differ most. To draw the border yourself, move lines instead.")
        _say_where_kept()
        if st.form_submit_button("Split", type="primary"):
            _add(word, lambda: [correcting.splitting(model, word, sense)])


@st.dialog("Move lines to another sense", width="large")
def move_lines(word: str, lines: Sequence[Shown], matches: Matches) -> None:
    """`lines` are those on the page, of all the `matches`."""
    model = visitor.model()
    labels = _labels(model, word) | {_NEW_SENSE: "A new sense"}
    with st.form("move", border=False):
        with st.container(height=280, gap=None):
            ticked = [(shown.line.document, shown.line.start) for shown in lines if _tick(word, shown)]
        too_many = matches.estimated or matches.total > correcting.MOST_MOVED
        tip = f"At most {correcting.MOST_MOVED:,} lines are moved at once." if too_many else None
        everything = st.checkbox(f"All {matches.total:,} lines that match", disabled=too_many, help=tip)
        with st.container(horizontal=True):
            sense = st.selectbox("Move to", list(labels), None, labels.__getitem__, placeholder="Choose a sense")
            name = st.text_input("Name, if the sense is new", max_chars=MAX_NAME_LENGTH)
        st.caption("Moved lines stay where you put them, and lines that are like them follow.")
        _say_where_kept()
        if not st.form_submit_button("Move", type="primary"):
            return
    if sense is None:
        st.warning("Choose the sense to move them to.")
    else:
        keys = keys_of(model, matches.uses) if everything else ticked
        _add(word, lambda: [correcting.moving(model, word, keys, None if sense == _NEW_SENSE else sense, name)])


def show_edits(model: Contents, word: str) -> None:
    if not (described := correcting.describe_edits(model, word)):
        return
    with st.expander("Your edits of this word", icon=":material/history:", expanded=True):
        for edit, description in described:
            with st.container(horizontal=True, vertical_alignment="center", key=f"edit-{edit.id}"):
                st.markdown(escape(description))
                undo = st.button("Undo", key=f"undo-{edit.id}", type="tertiary", icon=":material/undo:")
            if undo:
                _undo(word, [edit])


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
            _add(None, lambda: [Edit("name topic", topic=topic, name=checked_name(name))])


def _labels(model: Contents, word: str) -> dict[int, str]:
    return {number: f"{number + 1}. {sense.label}" for number, sense in enumerate(model.senses(word))}


def _tick(word: str, shown: Shown) -> bool:
    line = shown.line
    before, after = escape(line.before[-_CHARACTERS_A_SIDE:]), escape(line.after[:_CHARACTERS_A_SIDE])
    label = f":gray[{shown.sense + 1 or '?'} ·] …{before} **{escape(line.word)}** {after}…"
    return st.checkbox(label, key=f"move-{word}-{line.document}-{line.start}")


def _say_where_kept() -> None:
    saved = visitor.names_are_saved()
    st.caption("Changes are saved with the model." if saved else "Changes are yours alone, and last until you reload.")


def _add(word: str | None, make: Callable[[], list[Edit]]) -> None:
    try:
        edits = make()
    except PolysemeError as error:
        st.warning(escape(str(error)))
    else:
        _apply(word, lambda corrections: corrections.adding(*edits))


def _undo(word: str, edits: Sequence[Edit]) -> None:
    """Only those that this visitor has seen: another tab may have added more."""
    _apply(word, lambda corrections: corrections.undoing(*(edit.id for edit in edits)))


def _apply(word: str | None, change: Callable[[Corrections], Corrections]) -> None:
    try:
        visitor.change_names(change)
    except PolysemeError as error:
        st.warning(escape(str(error)))
        return
    if word and url.get("sense") not in ("", "unsure", *(str(n + 1) for n in _labels(visitor.model(), word))):
        url.change({"sense": None})
    st.rerun()
