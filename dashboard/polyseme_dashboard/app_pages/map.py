"""Where do a word's senses lie among all the others?"""

import streamlit as st

from polyseme.analysis.landmarks import locate_senses
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import show_figure
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.search import word_search
from polyseme_dashboard.components.senses import show_sense_cards
from polyseme_dashboard.components.text import word_link, word_links
from polyseme_dashboard.components.url import choose_topic, word_from_url
from polyseme_dashboard.figures.sense_map import map_figure
from polyseme_dashboard.starters import starting_word

model = visitor.model()
heading, search, menu = st.columns((2, 2, 1.5))
heading.title("Map of senses", anchor=False)
if (sense_map := model.sense_map) is None:
    st.info("This model was built without a map. `polyseme refresh MODEL --map` draws one.")
    st.stop()

with search:
    st.space("xxsmall")
    word_search("map", "Find a word on the map")
with menu:
    st.space("xxsmall")
    topic = choose_topic("Pick out a topic", "topic", sorted(set(sense_map.topics.tolist())), None)
word = word_from_url(starting_word(model), "map")
senses = model.senses(word) if word else []
landmarks = locate_senses(model, sense_map, word) if word else []
note_saved_alignment("The map")

spellings = model.vocabulary.words
clicked = show_figure(
    map_figure(sense_map, spellings, model.topic_names, senses, landmarks, topic),
    "A point is a sense, coloured by its topic; lines join one word's senses. Click a point to open its word.",
    "map of senses",
    help="Drawn by UMAP, which keeps near senses near but distorts long distances. It holds the most polysemous words "
    "and the commonest. The neighbours below come from the full space, never from this picture.",
    on_select="rerun",
    selection_mode="points",
    config={"modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d"]},
)
for point in clicked.selection.points:
    opened = {"word": spellings[point["customdata"]]}
    st.switch_page("app_pages/word.py", query_params=opened | visitor.url_parameters())

if word:
    st.header(word_link(word), anchor=False)
    if beside := [landmark.beside for landmark in landmarks if landmark.beside]:
        st.markdown(f"A sense that is not on the map is shown at its nearest neighbour that is: {word_links(beside)}.")
    show_sense_cards(senses)
