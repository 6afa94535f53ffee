"""The last step: the word's method, its figures and its annotations, and all of it in one download."""

from functools import partial

import streamlit as st

from polyseme.analysis.annotation.checked import checked_lines
from polyseme.analysis.annotation.record import annotations_table
from polyseme.analysis.annotation.within import checked_grouping
from polyseme_dashboard import visitor
from polyseme_dashboard.components.annotation.checking import show_figures
from polyseme_dashboard.components.change.compare_choices import choose_grouping, chosen_parameters
from polyseme_dashboard.components.display import offer_download, show_table
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.annotation.archive import method_paragraph, word_archive
from polyseme_pipelines.export.study import Study

_CHARACTERS_A_SIDE = 45


def show_record(word: str) -> None:
    model = visitor.model()
    st.markdown(
        "One file has the entry, every line with its sense and who gave it, the annotations, the accuracy, this "
        "timeline, a report, and a paragraph of method."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        grouping = choose_grouping(model)
    if not chosen_parameters() and (checked := checked_grouping(model, word)):
        grouping = checked
        st.caption(
            escape(f"Unless you choose others, it has the groups that were checked: {Study(model, checked).documents}.")
        )
    study = Study(model, grouping) if grouping else None
    offer_download("**Download everything**", partial(word_archive, model, word, study), word, "zip")
    with st.container(border=True):
        st.markdown(escape(method_paragraph(model, word)))
    if checked_lines(model, word):
        show_figures(model, word)
    if len(table := annotations_table(model, word)):
        before = table["before"].str.replace(rf"(?s)^.*\s(?=.{{{_CHARACTERS_A_SIDE}}})", "…", regex=True)
        after = table["after"].str.replace(rf"(?s)^(.{{{_CHARACTERS_A_SIDE},}}?)\s.*", r"\1…", regex=True)
        line = before.str[-2 * _CHARACTERS_A_SIDE :] + "[" + table["word"] + "]" + after.str[: 2 * _CHARACTERS_A_SIDE]
        shown = table[["annotation", "annotator", "asked", "status"]].rename(columns=str.capitalize)
        shown.insert(0, "Line", line.fillna("Not found; it was in " + table["recorded_at"]))
        shown = shown.sort_values("Status", key=lambda status: status == "stands", kind="stable")
        show_table(
            shown, f"{word}: annotations", caption="Every annotation, and why its line was asked.", download=table
        )
