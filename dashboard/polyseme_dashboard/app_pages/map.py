"""Where do a word's senses lie among all the others?"""

import math
from contextlib import suppress
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from polyseme.analysis.overview import overview
from polyseme.analysis.starters import starting_word
from polyseme.analysis.topics.landmarks import locate_senses, topics_on_map
from polyseme_dashboard import access, url, visitor
from polyseme_dashboard.components.choosing import choose_topic, word_from_url, word_search
from polyseme_dashboard.components.display import show_figure
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.text import word_link, word_links
from polyseme_dashboard.components.word.cards import show_sense_cards
from polyseme_dashboard.figures.points import map_figure
from polyseme_pipelines.anchors.saving import add_missing_map
from polyseme_pipelines.export.figures.points import draw_map
from polyseme_pipelines.export.title import Title, senses_note
from polyseme_pipelines.jobs.job import list_jobs
from polyseme_pipelines.running.serving import models_folder

# Plotly's own "Reset axes" would return to the URL's zoom, and not to the whole map.
MAP_TOOLS = {
    "displayModeBar": True,
    "modeBarButtonsToRemove": ["toImage", "select2d", "lasso2d", "resetScale2d"],
    "doubleClick": "autosize",
}


def zoomed(figure: go.Figure) -> go.Figure:
    """Zooms the map as the URL has it. A zoom that makes no sense leaves the whole map."""
    with suppress(ValueError):
        left, right, bottom, top = ends = list(map(float, url.get("zoom").split("_")))
        if all(map(math.isfinite, ends)) and left < right and bottom < top:
            figure.update_layout(xaxis_range=[left, right], yaxis_range=[bottom, top])
    return figure


model = visitor.model()
heading, search, menu = st.columns((2, 2, 1.5))
heading.title("Map of senses", anchor=False)
if (sense_map := model.sense_map) is None:
    if overview(model).wants_map:
        st.info("This model's map is not drawn yet. A build draws it last, so if one is running, reload in a minute.")
    else:
        st.info("This model was built without a map.")
    if not access.can_write():
        st.caption("`polyseme refresh MODEL --map` draws one.")
    elif all(job.state != "running" for job in list_jobs(models_folder())) and st.button("Draw the map"):
        with st.spinner("Drawing the map, which takes a minute or two…", show_time=True):
            add_missing_map(model.folder)
        st.rerun()
    st.stop()
if sense_map.by != model.by:
    st.caption(f"This map shows senses by {sense_map.by}, and the other pages senses by {model.by}.")
model = model.using(sense_map.by)

with search:
    st.space("xxsmall")
    word_search("map", "Find a word on the map")
with menu:
    st.space("xxsmall")
    look = {"placeholder": "Pick out a topic", "label_visibility": "collapsed", "resets": ["zoom"]}
    topic = choose_topic("Pick out a topic", "topic", topics_on_map(model), None, **look)
# A link to a topic's place shows no word but one that it names.
word = word_from_url(starting_word(model), "map") if topic is None or url.get("word") else None
senses = model.senses(word) if word else []
landmarks = locate_senses(model, sense_map, word) if word else []
if model.method.follows_alignment:
    note_saved_alignment("The map")

picked = ([f"with {word}"] if word else []) + ([] if topic is None else [f"in “{model.topic_names[topic]}”"])
show_figure(
    zoomed(map_figure(sense_map, model.vocabulary.words, model.topic_names, senses, landmarks, topic)),
    "A point is a sense, coloured by its topic; lines join one word's senses. Click a point to open its word.",
    Title(", ".join(["Map of senses", *picked]), (senses_note(model.saved),)),
    partial(draw_map, sense_map, model.topic_names, senses, landmarks, topic),
    help="Drawn by UMAP, which keeps near senses near but distorts long distances. It holds the most polysemous words "
    "and the commonest. The neighbours below come from the full space, never from this picture.",
    key="figure-map-of-senses",
    config=MAP_TOOLS,
)

if word:
    st.header(word_link(word), anchor=False)
    if beside := [landmark.beside for landmark in landmarks if landmark.beside]:
        st.markdown(f"A sense that is not on the map is shown at its nearest neighbour that is: {word_links(beside)}.")
    show_sense_cards(model, senses)
