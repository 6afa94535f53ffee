"""The words whose topic vectors differ most between two topics."""

import streamlit as st

from polyseme.analysis.contrasts import between_topics
from polyseme.analysis.overview import overview
from polyseme.analysis.starters import starting_topics
from polyseme.model import Model
from polyseme_dashboard.components.choosing import choose_topic
from polyseme_dashboard.components.display import show_contrasts
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.text import page_link

CONTRASTS = 40


def show_contrast(model: Model) -> None:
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
    elif contrasts := between_topics(model, first, second, CONTRASTS + 1):
        sides = [f"First: {model.topic_names[first]}", f"Second: {model.topic_names[second]}"]
        caption = (
            "The words that differ most between the two topics, with their neighbours among each topic's own words. "
        )
        if len(contrasts) <= CONTRASTS:
            caption += "Findings end here: no other word stands out from the noise."
        show_contrasts(contrasts[:CONTRASTS], sides, "words that differ", caption.strip())
    else:
        st.info("No word differs between these topics by more than noise would explain.")
    if model.has_text:
        page_link("Compare periods or groups of documents", "leaderboard", "compare")
