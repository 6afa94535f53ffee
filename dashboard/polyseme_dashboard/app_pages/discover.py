"""Which words have several senses?"""

import streamlit as st

from polyseme.analysis.starters import LEAST_COUNTS, starting_least_count
from polyseme.analysis.word.polysemous import ranking_table
from polyseme.analysis.word.sense_table import senses_table
from polyseme.contents import Contents
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.choosing import choose_topic
from polyseme_dashboard.components.display import offer_table, show_downloads
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.text import with_commands
from polyseme_dashboard.components.topics.contrast import show_contrast
from polyseme_dashboard.components.word.cards import show_word_cards
from polyseme_dashboard.components.word.search import word_search
from polyseme_pipelines.export.title import Title, senses_note

CARDS_A_PAGE = 24
COUNTS = {count: f"{count:,} times" if count > 1 else "once" for count in LEAST_COUNTS}


@st.fragment(run_every=5)
def _wait_for_the_survey() -> None:
    if visitor.model_of_everyone().senses_part.is_surveyed:
        st.rerun()
    st.info(
        with_commands(
            "This list appears once the model's common words have been read. Any word can be looked up meanwhile. If "
            "the build was stopped, `polyseme refresh` goes on from there."
        )
    )


def show_ranking(model: Contents) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        least = url.choice("Used at least", "least", COUNTS, starting_least_count(model), resets=["page"], width=150)
        topics = range(len(model.topic_names))
        topic = choose_topic("With a sense in", "topic", topics, None, resets=["page"], width=260)
        capitals = "Ranks words by their other senses alone. A name is told by its capital letter."
        no_names = url.toggle("Leave out names", "no-names", resets=["page"], help=capitals)
    table = ranking_table(model, least_count=least, topic=topic, names=not no_names)
    if model.by == "uses" and not model.senses_part.is_surveyed:
        _wait_for_the_survey()
        return
    if table.empty:
        split = not ranking_table(model).empty
        st.info("No word passes these filters." if split else "This model splits no word: it may need more text.")
        return
    if model.method.follows_alignment:
        note_saved_alignment("The ranking")
    cards = st.container()
    shown = table[url.pages(len(table), CARDS_A_PAGE)]
    with cards:
        show_word_cards([model.senses(word, read=False) for word in shown["word"]], shown["count"])
    filters = (
        f"used at least {least:,} times" if least > 1 else "",
        "without names" if no_names else "",
        "" if topic is None else f"with a sense in “{model.topic_names[topic]}”",
    )
    title = Title(", ".join(["Words with several senses", *filter(None, filters)]), (senses_note(model),))
    caption = (
        "Familiar words whose senses are far apart and evenly used come first. A bar shows each sense's share "
        "of the word's use, and a sense in italics is weakly supported. The downloads have this page's senses."
    )
    ranks = f"Ranks {shown.index[0] + 1:,} to {shown.index[-1] + 1:,} of {len(table):,}"
    show_downloads(senses_table(model, shown["word"].tolist(), read=False), title.noting(ranks), caption)
    offer_table(f"The scores of all {len(table):,} words", lambda: table, title)


heading, search = st.columns((3, 2))
heading.title("Words with several senses", anchor=False)
heading.markdown("Found in the text itself, with no list of senses. Click a word to see the evidence.")
with search:
    st.space("xxsmall")
    word_search()

view, tab = url.tabs("view", {"ranking": "Most polysemous", "contrast": "Between two topics"})
with tab:
    (show_ranking if view == "ranking" else show_contrast)(visitor.model())
