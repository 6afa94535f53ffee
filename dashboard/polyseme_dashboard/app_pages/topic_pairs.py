"""How far does a word's meaning move from one topic to another?"""

import streamlit as st

from polyseme.analysis.starters import table_words
from polyseme.analysis.topics.topic_pairs import has_topic_pair
from polyseme_dashboard import visitor
from polyseme_dashboard.components.choosing import choose_words, drawable
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.text import word_links
from polyseme_dashboard.components.topic_vectors import show_topic_pairs

MAX_WORDS = 30

model = visitor.model()
st.title("Words in two topics", anchor=False)
st.markdown("The first paper's Table 4: a word has other neighbours in each topic, and so another meaning.")
if not has_spaces("This table"):
    st.stop()
chosen = choose_words("Words", "words", table_words(model), MAX_WORDS)
words = model.vocabulary.spell(drawable(model, chosen, "words"))
if lone := [word for word in words if not has_topic_pair(model, word)]:
    st.markdown(f"Only one topic uses these enough: {word_links(lone)}.")
if paired := [word for word in words if word not in lone]:
    show_topic_pairs(model, paired)
else:
    st.info("Type a word or several.")
