"""The words whose topic vectors differ most between two topics."""

import streamlit as st

from polyseme.analysis.change.changes import find_changes
from polyseme.analysis.overview import overview
from polyseme.analysis.starters import starting_topics
from polyseme.analysis.topics.contrasts import between_topics, documents_of_topics, findings_of
from polyseme.contents import Contents
from polyseme_dashboard.components.choosing import choose_topic
from polyseme_dashboard.components.display import show_contrasts
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.text import page_link
from polyseme_pipelines.export.title import Title, alignment_note

CONTRASTS = 40

_TESTED = "Each differs more than shuffled documents would explain."
_ENDED = " **Findings end here.**"
_UNTESTED = (
    "**These are leads, not findings**: even text dealt at random gives such a list. To test them against chance, the "
    "topics must be groups of whole documents, in a model that keeps its text."
)


def show_contrast(model: Contents) -> None:
    if not has_spaces("Comparing two topics"):
        return
    topics, defaults = overview(model).spaces, starting_topics(model)
    left, right = st.columns(2)
    with left:
        first = choose_topic("First topic", "first", topics, defaults[0])
    with right:
        second = choose_topic("Second topic", "second", topics, defaults[1])
    if first == second:
        st.info("Choose two different topics.")
        return
    grouping = documents_of_topics(model, first, second)
    findings = findings_of(model, find_changes(model, grouping), grouping) if grouping else None
    if contrasts := between_topics(model, first, second, CONTRASTS, findings):
        sides = [f"First: {model.topic_names[first]}", f"Second: {model.topic_names[second]}"]
        caption = "The words that differ most between the two topics, with their neighbours among each topic's words. "
        ending = _UNTESTED if findings is None else _TESTED + (_ENDED if len(contrasts) < CONTRASTS else "")
        heading = f"Words that differ most between “{model.topic_names[first]}” and “{model.topic_names[second]}”"
        title = Title(heading, ("Not tested against chance" if findings is None else "Findings", alignment_note(model)))
        show_contrasts(contrasts, sides, [first, second], title, caption + ending)
    else:
        st.info("No word differs between these topics by more than noise would explain.")
    if model.has_text:
        page_link("Compare periods or groups of documents", "leaderboard", "compare")
