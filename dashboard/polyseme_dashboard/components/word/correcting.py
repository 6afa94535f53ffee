"""The dialogs in which a visitor renames, merges and splits senses, and moves lines. They hold senses by id."""

from collections.abc import Sequence

import streamlit as st

from polyseme.analysis.lines.concordance import Matches, TaggedLine
from polyseme.senses.entries.entry import MAX_DEFINITION_LENGTH, MAX_NAME_LENGTH, MOST_ANSWERS
from polyseme.senses.sense import Sense
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import escape, line_excerpt
from polyseme_dashboard.components.word.changing import say_where_kept, submit_change
from polyseme_pipelines.export.looks import percent

_CHARACTERS_A_SIDE = 55
_DEFINITIONS_IN_VIEW = 8
_NEW_SENSE = "new"


@st.dialog("Rename or merge senses", width="medium")
def edit_senses(word: str, senses: Sequence[Sense]) -> None:
    with st.form("senses", border=False):
        written, ticked = {}, []
        for number, sense in enumerate(senses, start=1):
            row, was = st.container(horizontal=True, vertical_alignment="bottom"), sense.label if sense.named else ""
            label = f"Sense {number} ({percent(sense.share)}): {escape(sense.label)}"
            name = row.text_input(label, was, MAX_NAME_LENGTH, f"name-{sense.id}", placeholder="A name of your own")
            definition = row.text_input(
                f"Definition {number}", sense.definition, MAX_DEFINITION_LENGTH, f"definition-{sense.id}"
            )
            # Only the edited fields are saved, so that concurrent edits survive.
            edits = name if name != was else None, definition if definition != sense.definition else None
            if edits != (None, None):
                written[sense.id] = edits
            if len(senses) > 1 and row.checkbox("Merge", key=f"merge-{sense.id}"):
                ticked.append(sense.id)
        say_where_kept()
        if not st.form_submit_button("Save", type="primary"):
            return

    submit_change(lambda model: model.editor(visitor.annotator()).rename_and_merge(model.query(word), written, ticked))


@st.dialog("Pick a definition", width="medium")
def pick_definition(word: str, senses: Sequence[Sense]) -> None:
    known = {sense.id: sense for sense in senses if sense.looked_up}
    labels = _labels(senses)
    sense = known[st.selectbox("Sense", list(known), format_func=labels.__getitem__)]
    assert sense.looked_up
    offered = {text: f"{escape(text)} :gray[{one.part_of_speech}]" for text, one in sense.looked_up.offered.items()}
    offered[""] = "None of these: it is not in the dictionary"
    with st.form(f"gloss-{sense.id}", border=False):
        with st.container(height=300 if len(offered) > _DEFINITIONS_IN_VIEW else "content", border=False):
            present = list(offered).index(sense.gloss or "")
            gloss = st.radio("WordNet's definitions, nearest first", list(offered), present, offered.__getitem__)
        say_where_kept()
        with st.container(horizontal=True):
            picked = st.form_submit_button("Use it", type="primary")
            owned = st.form_submit_button("Make it my own", help="Copies it into your definition, which you can edit.")
    if picked or (owned and not gloss):
        submit_change(lambda model: model.editor(visitor.annotator()).pick_gloss(model.query(word), sense.id, gloss))
    elif owned:
        submit_change(lambda model: model.editor(visitor.annotator()).rename(model.query(word), sense.id, None, gloss))


@st.dialog("Split a sense")
def split_sense(word: str, senses: Sequence[Sense]) -> None:
    labels = _labels(senses)
    with st.form("split", border=False):
        sense = st.radio("Sense to split", list(labels), format_func=lambda key: escape(labels[key]))
        st.caption("It is cut in two where its uses differ most. To draw the border yourself, move lines instead.")
        say_where_kept()
        if st.form_submit_button("Split", type="primary"):
            submit_change(lambda model: model.line_editor(visitor.annotator()).split(model.query(word), sense))


@st.dialog("Add a sense")
def add_sense(word: str) -> None:
    with st.form("add", border=False):
        name = st.text_input("Name", max_chars=MAX_NAME_LENGTH)
        definition = st.text_input("Definition", max_chars=MAX_DEFINITION_LENGTH)
        if st.form_submit_button("Add", type="primary"):
            submit_change(lambda model: model.line_editor(visitor.annotator()).add(model.query(word), name, definition))


@st.dialog("Move lines to another sense", width="large")
def move_lines(word: str, senses: Sequence[Sense], lines: Sequence[TaggedLine], matches: Matches, corpus: str) -> None:
    """Moves some of this page's `lines`, or all the `matches`, to a sense. `corpus` is the id of their corpus."""
    labels = _labels(senses) | {_NEW_SENSE: "A new sense"}
    with st.form("move", border=False):
        with st.container(height=280, gap=None):
            ticked = [shown.code for shown in lines if _tick(shown)]
        too_many = matches.estimated or matches.total > MOST_ANSWERS
        tip = "These are too many to move at once; narrow them first." if too_many else None
        everything = st.checkbox(f"All {matches.total:,} lines that match", disabled=too_many, help=tip)
        with st.container(horizontal=True):
            sense = st.selectbox("Move to", list(labels), None, labels.__getitem__, placeholder="Choose a sense")
            name = st.text_input("Name, if the sense is new", max_chars=MAX_NAME_LENGTH)
        st.caption("Moved lines stay where you put them, and lines that are like them follow.")
        say_where_kept()
        if not st.form_submit_button("Move", type="primary"):
            return
    if sense is None:
        st.warning("Choose the sense to move them to.")
        return
    codes, target = matches.uses.codes.tolist() if everything else ticked, None if sense == _NEW_SENSE else sense
    submit_change(
        lambda model: model.line_editor(visitor.annotator()).move(model.query(word), codes, target, name), corpus
    )


@st.dialog("Rename this topic")
def edit_topic(topic: int) -> None:
    trained = visitor.model().trained.id
    with st.form("topic", border=False):
        given = visitor.model().book.topic_names(trained).get(topic, "")
        name = st.text_input("Name", given, MAX_NAME_LENGTH, placeholder="Leave empty for the automatic name")
        say_where_kept()
        if st.form_submit_button("Save", type="primary"):
            submit_change(lambda model: model.editor(visitor.annotator()).name_topic(trained, topic, name))


def _labels(senses: Sequence[Sense]) -> dict[str, str]:
    return {sense.id: f"{number}. {sense.label}" for number, sense in enumerate(senses, start=1)}


def _tick(shown: TaggedLine) -> bool:
    label = f":gray[{shown.sense + 1 or '?'} ·] {line_excerpt(shown.line, _CHARACTERS_A_SIDE)}"
    return st.checkbox(label, key=f"move-{shown.code}")
