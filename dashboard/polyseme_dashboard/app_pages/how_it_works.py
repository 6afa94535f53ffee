"""How can senses be found with no dictionary and no labels?"""

import streamlit as st

from polyseme_dashboard import visitor
from polyseme_dashboard.components import method_steps
from polyseme_dashboard.components.search import word_search
from polyseme_dashboard.components.text import word_link
from polyseme_dashboard.components.url import word_from_url
from polyseme_dashboard.starters import starting_word

model = visitor.model()
heading, search = st.columns((3, 2), vertical_alignment="center")
heading.title("How it works", anchor=False)
with search:
    word_search("how_it_works", placeholder="Follow another word")
word = word_from_url(starting_word(model), "how_it_works") or starting_word(model)
if not model.senses(word)[0].topic_ids:
    st.info(f"{word_link(word)} is too rare in every topic to be followed through the steps, so another word is.")
    word = starting_word(model)

st.markdown(
    "A word tends to keep one meaning within one subject. So Polyseme learns each word afresh in every topic, and "
    f"compares the results. It needs no dictionary and no labels. Below, {word_link(word)} goes through the five steps."
)
method_steps.show_outline(model)
method_steps.show_global_space(model, word)
method_steps.show_topics(model, word)
method_steps.show_topic_spaces(model, word)
method_steps.show_alignment(model, word)
method_steps.show_senses(model, word)
st.caption(
    "The method is that of Briakou, Athanasiou and Potamianos, *Cross-Topic Distributional Semantic Representations "
    "via Unsupervised Mappings*, NAACL 2019. The paper fixes a word's number of senses beforehand; Polyseme lets the "
    "evidence decide."
)
