"""What is this topic about, and which words change their meaning in it?"""

from collections.abc import Hashable

import numpy as np
import pandas as pd
import streamlit as st

from polyseme.alignment.quality import measure_quality
from polyseme.analysis.contrasts import shifted_in_topic
from polyseme.model import Model
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import show_html, show_table, side_by_side
from polyseme_dashboard.components.naming import edit_topic
from polyseme_dashboard.components.text import escape, html_document, html_words, page_url, percent
from polyseme_dashboard.components.url import choose_topic
from polyseme_dashboard.figures.style import topic_colour
from polyseme_dashboard.starters import starting_topics

TOP_WORDS = 24
SHIFTED_WORDS = 30
QUALITY = (
    "Of the words held out from the anchors, the share whose aligned vector in this topic is nearer to their own "
    "global vector than to that of any other common word."
)


@st.cache_data(max_entries=32, show_spinner=False)
def measure_topics(key: Hashable, _model: Model) -> pd.DataFrame:
    """A row for each topic. One that has no space, or a model with no held-out words, has no alignment quality."""
    trained = _model.trained
    quality = np.full(trained.settings.topics, np.nan)
    if len(trained.held_out):
        quality[trained.topics] = measure_quality(_model.space.spaces, _model.space.rotations).topic_accuracies
    vectors = np.bincount(trained.pair_topics, minlength=len(quality))
    return pd.DataFrame({"Size": trained.topic_use / trained.topic_use.sum(), "Vectors": vectors, "Alignment": quality})


def show_topic(model: Model, topic: int, measures: pd.Series) -> None:
    trained = model.trained
    show_html(html_words(trained.vocabulary.spell(trained.topic_model.top_words(TOP_WORDS)[topic])), "ps-large")
    with st.container(horizontal=True):
        st.metric("Size", f"{measures['Size']:.1%}", help="Its share of the corpus's words.")
        st.metric("Topic vectors", f"{measures['Vectors']:,.0f}", help="The words that have a vector in this topic.")
        quality = None if pd.isna(measures["Alignment"]) else percent(measures["Alignment"])
        st.metric("Alignment quality", quality, help=QUALITY)
    if documents := trained.documents_of_topic(topic):
        st.subheader("Typical documents", anchor=False)
        show_html(" · ".join(map(html_document, documents)))
    st.subheader("Words that shift most here", anchor=False)
    if not measures["Vectors"]:
        st.info("This topic has too little text for a space of its own.")
    elif shifted := shifted_in_topic(model, topic, SHIFTED_WORDS):
        sides = ["Neighbours here", "In the whole corpus"]
        table = pd.DataFrame(shifted, columns=["Word", "Cosine", *sides])[["Word", *sides, "Cosine"]]
        caption = "The cosine is between the word here and in the whole corpus."
        show_table(table, "words that shift", caption=caption, words=["Word", *sides])
    else:
        st.info("No word shifts here by more than noise would explain.")


model = visitor.model()
measures = measure_topics(visitor.cache_key(model), model)
by_size = measures.sort_values("Size", ascending=False, kind="stable")
detail, overview = side_by_side("topics", (2, 1))
with overview:
    default = starting_topics(model)[0]
    topic = choose_topic("Topic", "topic", by_size.index.tolist(), default)
    topic = default if topic is None else topic
    show_table(
        by_size.assign(Topic=[model.topic_names[other] for other in by_size.index])[["Topic", "Size", "Alignment"]],
        "topics",
        formats={"Size": ".1%", "Alignment": ".0%"},
        colours=[topic_colour(other) for other in by_size.index],
        links={"Topic": [page_url("topics", topic=other) for other in by_size.index]},
    )
with detail:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(escape(model.topic_names[topic]), anchor=False, width="content")
        if st.button("Rename", type="tertiary", icon=":material/edit:"):
            edit_topic(topic)
    show_topic(model, topic, measures.loc[topic])
