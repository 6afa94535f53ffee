"""Which words have several senses?"""

import pandas as pd
import streamlit as st

from polyseme.analysis.contrasts import between_topics
from polyseme.analysis.polysemous import ranking_table
from polyseme.model import Model
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import show_downloads, show_table
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.search import word_search
from polyseme_dashboard.components.senses import show_word_cards
from polyseme_dashboard.components.url import choose_topic
from polyseme_dashboard.starters import LEAST_COUNTS, starting_least_count, starting_topics

CARDS_A_PAGE = 24
CONTRASTS = 40


def show_ranking(model: Model) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        least = st.selectbox(
            "Used at least",
            LEAST_COUNTS,
            LEAST_COUNTS.index(starting_least_count(model)),
            format_func=lambda count: f"{count:,} times" if count > 1 else "once",
            key="least",
            bind="query-params",
            width=150,
        )
        with st.container(width=260):
            topic = choose_topic("With a sense in", "topic", model.trained.topics.tolist(), None)
        no_names = st.toggle(
            "Leave out names",
            key="no-names",
            bind="query-params",
            help="Leaves out splits that only part a name from a common word, judging by capital letters.",
        )
    table = ranking_table(model, least_count=least, topic=topic, names=not no_names)
    if table.empty:
        split = model.ranking.scores.any()
        st.info("No word passes these filters." if split else "This model splits no word: it may need more text.")
        return
    note_saved_alignment("The ranking")
    cards = st.container()
    page = st.pagination(-(-len(table) // CARDS_A_PAGE), key="page", bind="query-params")
    with cards:
        shown = table["word"][(page - 1) * CARDS_A_PAGE : page * CARDS_A_PAGE]
        show_word_cards([model.senses(word) for word in shown])
    columns = {"word": "Word", "senses": "Senses", "count": "Uses", "score": "Score"}
    table = table[list(columns)].rename(columns=columns)
    caption = (
        f"{len(table):,} words, the best-supported splits first. A bar shows each sense's share of the word's use. "
        "A sense in italics is weakly supported."
    )
    show_downloads(table, "polysemous words", caption)


def show_contrast(model: Model) -> None:
    topics, defaults = model.trained.topics.tolist(), starting_topics(model)
    left, right = st.columns(2)
    with left:
        first = choose_topic("First topic", "first", topics, defaults[0])
    with right:
        second = choose_topic("Second topic", "second", topics, defaults[1])
    if first is None or second is None or first == second:
        st.info("Choose two different topics.")
    elif contrasts := between_topics(model, first, second, CONTRASTS):
        sides = [f"First: {model.topic_names[first]}", f"Second: {model.topic_names[second]}"]
        table = pd.DataFrame(contrasts, columns=["Word", "Cosine", *sides])[["Word", *sides, "Cosine"]]
        caption = "The words that differ most between the two topics, with their neighbours in each."
        show_table(table, "words that differ", caption=caption, words=["Word", *sides])
    else:
        st.info("No word differs between these topics by more than noise would explain.")


heading, search = st.columns((3, 2))
heading.title("Words with several senses", anchor=False)
heading.markdown("Found in plain text, with no dictionary and no labels. Click a word to see the evidence.")
with search:
    st.space("xxsmall")
    word_search()

ranking_tab, contrast_tab = st.tabs(
    ["Most polysemous", "Between two topics"], key="view", on_change="rerun", bind="query-params"
)
if contrast_tab.open:
    with contrast_tab:
        show_contrast(visitor.model())
else:
    with ranking_tab:
        show_ranking(visitor.model())
