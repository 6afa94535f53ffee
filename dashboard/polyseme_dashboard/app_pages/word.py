"""What does this word mean?"""

import streamlit as st

from polyseme.analysis.usage_examples import file_examples
from polyseme_dashboard import visitor
from polyseme_dashboard.components import word_views
from polyseme_dashboard.components.display import offer_download
from polyseme_dashboard.components.naming import edit_senses
from polyseme_dashboard.components.occurrences import occurrences_html
from polyseme_dashboard.components.search import word_search
from polyseme_dashboard.components.senses import show_sense_cards
from polyseme_dashboard.components.text import escape
from polyseme_dashboard.components.url import word_from_url
from polyseme_dashboard.starters import starting_word
from polyseme_pipelines.export.report import report_html

model = visitor.model()
heading, search = st.columns((3, 2))
with search:
    st.space("xxsmall")
    word_search(placeholder="Look up another word")
with heading:
    found = word_from_url(starting_word(model), "word")
if found is None:
    st.stop()
word = found

senses, vocabulary = model.senses(word), model.vocabulary
heading.title(f"{escape(word)} :gray[:small[{len(senses)} sense{'s' * (len(senses) > 1)}]]", anchor=False)
show_sense_cards(senses, [occurrences_html(own, word, vocabulary.tokeniser) for own in file_examples(model, word)])
st.caption(
    "Senses are found by comparing topics, so meanings that live in the same topic stay invisible: "
    "*bank* the firm and *bank* the building would be one sense."
)
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    query = {"word": word} | visitor.url_parameters()
    st.page_link("app_pages/context.py", label="Try it in a sentence", icon=":material/notes:", query_params=query)
    if model.sense_map:
        st.page_link("app_pages/map.py", label="Find it on the map", icon=":material/map:", query_params=query)
    if senses[0].topic_ids and st.button("Rename or merge", type="tertiary", icon=":material/edit:"):
        edit_senses(word)
    offer_download("Report", lambda: report_html(model, [word]), word, "html")

if not senses[0].topic_ids:
    st.info("This word is too rare in every topic to have topic vectors, so any other senses it has cannot be seen.")
    st.stop()

word_views.show_topic_by_topic(model, word)
components = word_views.show_mixture(model, word)
word_views.show_before_and_after(model, word, components)
word_views.show_as_anchor(model, word)
