"""What does this word mean?"""

import streamlit as st

from polyseme.analysis.starters import starting_word
from polyseme.analysis.usage_examples import file_examples
from polyseme_dashboard import visitor
from polyseme_dashboard.components import word_views
from polyseme_dashboard.components.choosing import word_from_url
from polyseme_dashboard.components.display import offer_download
from polyseme_dashboard.components.naming import edit_senses
from polyseme_dashboard.components.occurrences import occurrences_html
from polyseme_dashboard.components.search import word_search
from polyseme_dashboard.components.sections import Section, show_sections
from polyseme_dashboard.components.senses import show_sense_cards
from polyseme_dashboard.components.text import escape, page_link
from polyseme_dashboard.components.word_views import lacks_topic_vectors
from polyseme_pipelines.export.report import report_html

SECTIONS = [
    Section("topics", "Topic by topic", word_views.show_topic_by_topic, ("monosemous",), lacks_topic_vectors),
    Section("mixture", "As a Gaussian mixture", word_views.show_mixture, ("components",), lacks_topic_vectors),
    Section(
        "alignment",
        "Before and after alignment",
        word_views.show_before_and_after,
        ("beside", "mixture"),
        lacks_topic_vectors,
    ),
    Section("anchor", "Would it make an anchor?", word_views.show_as_anchor, (), lacks_topic_vectors),
]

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

senses = model.senses(word)
heading.title(f"{escape(word)} :gray[:small[{len(senses)} sense{'s' * (len(senses) > 1)}]]", anchor=False)
show_sense_cards(senses, [occurrences_html(model, word, own) for own in file_examples(model, word)])
if model.by == "topics":
    st.caption(
        "These senses are found by comparing topics, so meanings that live in the same topic stay invisible: "
        "*bank* the firm and *bank* the building would be one sense."
    )
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    page_link("Try it in a sentence", "notes", "context", word=word)
    if model.sense_map:
        page_link("Find it on the map", "map", "map", word=word)
    if senses[0].members and st.button("Rename or merge", type="tertiary", icon=":material/edit:"):
        edit_senses(word)
    offer_download("Report", lambda: report_html(model, [word]), word, "html")
show_sections(SECTIONS, model, word)
