"""How can senses be found with no dictionary and no labels?"""

import streamlit as st

from polyseme.analysis.overview import topic_vector_count
from polyseme.analysis.starters import starting_word
from polyseme_dashboard import visitor
from polyseme_dashboard.components.choosing import word_from_url
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.method import steps
from polyseme_dashboard.components.text import word_link
from polyseme_dashboard.components.word.search import word_search

model = visitor.model()
heading, search = st.columns((3, 2), vertical_alignment="center")
heading.title("How it works", anchor=False)
with search:
    word_search("how_it_works", placeholder="Follow another word")
word = word_from_url(starting_word(model), "how_it_works") or starting_word(model)
if has_spaces("Following a word through the first paper's steps") and not topic_vector_count(model, word):
    st.info(f"{word_link(word)} has no topic vectors to follow through the steps, so another word is shown.")
    word = starting_word(model.using("topics"))

sixth = " A sixth then groups its single uses, which gives the senses that the other pages show."
st.markdown(
    "A word tends to keep one meaning within one subject. So Polyseme learns each word afresh in every topic, and "
    f"compares the results. It needs no dictionary and no labels. Below, {word_link(word)} goes through the five steps."
    + (sixth if "uses" in model.kinds else "")
)
if topic_vector_count(model, word):
    steps.show_first_paper(model.using("topics"), word)
st.caption(
    "These five steps are the method of Briakou, Athanasiou and Potamianos, *Cross-Topic Distributional Semantic "
    "Representations via Unsupervised Mappings*, NAACL 2019. The paper fixes a word's number of senses beforehand; "
    "Polyseme lets the evidence decide."
)
if "uses" in model.kinds:
    steps.show_senses_by_uses(model.using("uses"), word)
steps.show_birae(model)
