"""Which senses does this word really have, and how far can its tags be trusted?"""

import streamlit as st

from polyseme.analysis.starters import starting_word
from polyseme.analysis.word.queries import written_form
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.annotation.checking import show_checking
from polyseme_dashboard.components.annotation.coauthors import show_coauthors
from polyseme_dashboard.components.annotation.defining import show_defining
from polyseme_dashboard.components.annotation.record import show_record
from polyseme_dashboard.components.annotation.signing import ask_name, warn_if_unsaved
from polyseme_dashboard.components.annotation.teaching import show_teaching
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.choosing import word_from_url
from polyseme_dashboard.components.text import escape, page_url
from polyseme_dashboard.components.word.search import word_search
from polyseme_pipelines.export.looks import shortened

STEPS = {
    "senses": ("1. Senses", show_defining),
    "teach": ("2. Teach", show_teaching),
    "check": ("3. Check", show_checking),
    "coauthors": ("Co-authors", show_coauthors),
    "record": ("Take it away", show_record),
}
LONGEST_TITLE = 40

model = visitor.model()
if not model.has_lines:
    st.title("Annotate", anchor=False)
    if model.has_text:
        st.info(f"Lines are annotated with [senses by uses]({page_url('annotate', word=url.get('word'), by='uses')}).")
    else:
        st.markdown("Define a word's senses, answer some thirty of its lines, and have the rest tagged and checked.")
        show_lack_of_text(model, "annotate")
    st.stop()

heading, signature, search = st.columns((3, 1.2, 1.8), vertical_alignment="top")
with heading:
    found = word_from_url(url.get("word") or starting_word(model), "annotate")
    if found is not None:
        title = escape(shortened(written_form(model, found), LONGEST_TITLE))
        st.header(f"Annotate [{title}]({page_url('word', word=found)})", anchor=False)
with signature:
    st.space("xxsmall")
    ask_name()
with search:
    st.space("xxsmall")
    word_search("annotate", "Annotate another word")
if found is None:
    st.stop()

warn_if_unsaved(found)
step, tab = url.tabs("step", {key: title for key, (title, _) in STEPS.items()})
with tab:
    STEPS[step][1](found)
