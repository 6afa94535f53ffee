"""What does this word mean?"""

import streamlit as st

from polyseme_dashboard import visitor
from polyseme_dashboard.components.senses import show_sense_cards

show_sense_cards(visitor.model().senses(st.query_params.get("word", "java")))
