"""Which words have several senses?"""

import streamlit as st

from polyseme_dashboard import visitor
from polyseme_dashboard.components.search import word_search
from polyseme_dashboard.components.senses import show_word_cards

model = visitor.model()
st.title("Words with several senses", anchor=False)
word_search()
show_word_cards([model.senses(word) for word in model.polysemous(24)["word"]])
