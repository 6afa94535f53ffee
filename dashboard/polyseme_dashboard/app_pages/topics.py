"""What is this topic about, and which words change their meaning in it?"""

import pandas as pd
import streamlit as st

from polyseme.analysis.overview import topic_accuracies, topics_table
from polyseme.analysis.starters import starting_topics
from polyseme.analysis.topics.contrasts import shifted_in_topic
from polyseme.analysis.topics.landmarks import topics_on_map
from polyseme.contents import Contents
from polyseme_dashboard import visitor
from polyseme_dashboard.components.choosing import choose_topic
from polyseme_dashboard.components.display import show_contrasts, show_html, show_table, side_by_side
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.text import action_button, escape, html_document, html_words, page_link, page_url
from polyseme_dashboard.components.word.correcting import edit_topic
from polyseme_pipelines.export.looks import colour_of, percent
from polyseme_pipelines.export.title import Title, alignment_note

TOP_WORDS = 24
SHIFTED_WORDS = 30
QUALITY = (
    "Of the words held out from the anchors, the share whose aligned vector in this topic is nearer to their own "
    "global vector than to that of any other common word."
)


accuracies = visitor.cached(32)(topic_accuracies)


def show_topic(model: Contents, topic: int, row: pd.Series) -> None:
    show_html(html_words(row["words"]), "ps-large")
    with st.container(horizontal=True):
        st.metric("Size", f"{row['share']:.1%}", help="Its share of the corpus's words.")
        st.metric("Topic vectors", f"{row['topic_vectors']:,}", help="The words that have a vector in this topic.")
        st.metric("Alignment quality", None if pd.isna(row["accuracy"]) else percent(row["accuracy"]), help=QUALITY)
    if documents := model.trained.documents_of_topic(topic):
        st.subheader("Typical documents", anchor=False)
        show_html(" · ".join(map(html_document, documents)))
    st.subheader("Words that shift most here", anchor=False)
    if not has_spaces("Finding words that shift"):
        return
    if not row["topic_vectors"]:
        st.info("This topic has too little text for a space of its own.")
    elif shifted := shifted_in_topic(model, topic, SHIFTED_WORDS):
        caption = "The cosine is between the word here and in the whole corpus."
        title = Title(f"Words that shift most in “{model.topic_names[topic]}”", (alignment_note(model),))
        show_contrasts(shifted, ["Neighbours here", "In the whole corpus"], [topic], title, caption)
    else:
        st.info("No word shifts here by more than noise would explain.")


model = visitor.model()
topics = topics_table(model, TOP_WORDS).assign(accuracy=accuracies(model))
topics = topics.sort_values("share", ascending=False, kind="stable")
heading, menu = st.columns((3, 2), gap="medium", vertical_alignment="center")
with menu:
    topic = choose_topic("Choose a topic", "topic", topics.index.tolist(), starting_topics(model)[0])
heading.title(escape(model.topic_names[topic]), anchor=False)
detail, listing = side_by_side("topics", (3, 2))
with detail:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if topic in topics_on_map(model):
            page_link("Find it on the map", "map", "map", topic=topic)
        if action_button("Rename", "edit"):
            edit_topic(topic)
    show_topic(model, topic, topics.loc[topic])
with listing:
    headings = {"topic": "Topic", "share": "Size", "accuracy": "Alignment"}
    show_table(
        topics[list(headings)].rename(columns=headings),
        Title("Topics", (alignment_note(model),)),
        marked=[topics.index.get_loc(topic)],
        formats={"Size": ".1%", "Alignment": ".0%"},
        colours=[colour_of(other) for other in topics.index],
        links={"Topic": [page_url("topics", topic=other) for other in topics.index]},
    )
