"""The first step: keep the drafted senses, or write your own."""

import html

import streamlit as st

from polyseme.analysis.annotation.definitions import dictionary_senses, distinct_names, merged_by_name, read_definitions
from polyseme.analysis.dictionary.attesting import why_no_glosses
from polyseme.contents import Contents
from polyseme.senses.entries.entry import MAX_DEFINITION_LENGTH, MAX_NAME_LENGTH, MAX_SENSES
from polyseme.senses.sense import Sense
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.display import share_list, show_html, side_by_side
from polyseme_dashboard.components.text import action_button, escape, page_link
from polyseme_dashboard.components.word.changing import make_change, show_entry_notes, show_history
from polyseme_dashboard.components.word.correcting import add_sense, edit_senses

_EXAMPLE = "money: an institution that lends\nriver: land beside water"


def show_defining(word: str) -> None:
    model = visitor.model()
    show_entry_notes(model, word)
    senses, (present, own) = model.senses(word), side_by_side("defining")
    with present:
        drafted = not any(sense.owned for sense in senses)
        st.markdown(
            "**The model's draft.** Start from it, and name or merge its senses." if drafted else "**Your senses**"
        )
        show_html(share_list(map(_described, senses), [sense.share for sense in senses]), "ps-shares")
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            if action_button("Rename or merge", "edit"):
                edit_senses(word, senses)
            if action_button("Add a sense", "add"):
                add_sense(word)
            page_link("Teach these senses", "arrow_forward", "annotate", word=word, step="teach")
    with own:
        _ask_definitions(model, word)
    _offer_the_dictionary(model, word)
    show_history(model, word)


def _described(sense: Sense) -> str:
    meaning = sense.definition or sense.gloss or " · ".join(one.phrase for one in sense.phrases[:3])
    return f"<b dir='auto'>{html.escape(sense.label)}</b> <span dir='auto'>{html.escape(meaning)}</span>"


def _ask_definitions(model: Contents, word: str) -> None:
    key, headings = f"definitions-{word}", model.inventory(word).headings

    def define() -> None:
        _define(word, read_definitions(st.session_state[key]))

    with st.form("definitions", border=False):
        st.text_area(
            "**Or write your own.** Type or paste a sense on each line, with its name before a colon.",
            key=key,
            placeholder=_EXAMPLE,
            max_chars=MAX_SENSES * MAX_DEFINITION_LENGTH,
            height=130,
        )
        st.form_submit_button("Use these senses", type="primary", on_click=define)
    if annotated := [f"“{escape(heading.label)}”" for heading in headings if heading.annotated]:
        st.caption(
            f"They take the place of the present ones. Keep the names {', '.join(annotated)} to keep their lines."
        )


def _offer_the_dictionary(model: Contents, word: str) -> None:
    if why_no_glosses(model) or not (meanings := dictionary_senses(model, word)):
        return
    glosses, keys = {sense.gloss for sense in model.senses(word)}, [f"meaning-{word}-{n}" for n in range(len(meanings))]

    def define() -> None:
        state, offered = st.session_state, zip(meanings, keys, strict=True)
        _define(word, merged_by_name([(meaning, state[f"{key}-name"]) for meaning, key in offered if state[key]]))

    with st.expander("**Or start from the dictionary's senses**"), st.form("dictionary-senses", border=False):
        st.caption("Those that the draft has found are ticked. Senses that you give one name are merged.")
        for meaning, name, key in zip(meanings, distinct_names(meanings), keys, strict=True):
            tick, naming = st.columns((5, 2), vertical_alignment="center")
            label = f"{escape(meaning.definition)} :gray[{meaning.part_of_speech}]"
            tick.checkbox(label, meaning.definition in glosses, key, wrap=True)
            naming.text_input(f"Name of: {label}", name, MAX_NAME_LENGTH, f"{key}-name", label_visibility="collapsed")
        st.form_submit_button("Use the ticked senses", type="primary", on_click=define)


def _define(word: str, senses: list[tuple[str, str]]) -> None:
    if make_change(lambda now: now.line_editor(visitor.annotator()).define(now.query(word), senses)):
        url.change({"step": "teach"})
