"""What does this word mean?"""

import re
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from polyseme.analysis.lines.concordance import unsure_count
from polyseme.analysis.starters import starting_word
from polyseme.analysis.word.examples import file_examples
from polyseme.analysis.word.queries import has_draft_to_show, leads_of, written_form
from polyseme.contents import Contents
from polyseme.errors import counted
from polyseme.senses.dictionary.folding import folded
from polyseme.senses.sense import TOO_FEW_USES
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components import topic_vectors
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.change.timeline import show_timeline
from polyseme_dashboard.components.choosing import MAX_TYPED, word_from_url, word_search
from polyseme_dashboard.components.display import offer_download
from polyseme_dashboard.components.lines.concordance import LINE_PARAMETERS, show_concordance
from polyseme_dashboard.components.text import action_button, escape, lines_url, page_link, with_commands
from polyseme_dashboard.components.topic_vectors import lacks_topic_vectors, show_across_topics
from polyseme_dashboard.components.word.cards import occurrences_html, show_sense_cards
from polyseme_dashboard.components.word.changing import show_entry_notes, show_history
from polyseme_dashboard.components.word.close_reading import offer_close_reading, show_close_reading
from polyseme_dashboard.components.word.correcting import edit_senses, pick_definition, split_sense
from polyseme_dashboard.components.word.forms import forms_html, offer_all_forms, show_alternatives
from polyseme_dashboard.components.word.use_picture import lacks_picture, show_use_picture
from polyseme_pipelines.export.looks import shortened
from polyseme_pipelines.export.report import report_html


class Section(NamedTuple):
    """A tab under the cards. `?section=key` opens it, and failing that, any of its own `parameters`.

    Among those, `is.` stands for `is.COLUMN`. `obstacle` says why it cannot be shown for a word, if it cannot.
    """

    key: str
    title: str
    show: Callable[[Contents, str], None]
    parameters: tuple[str, ...] = ()
    obstacle: Callable[[Contents, str], str | None] = lambda model, word: None
    needs_text: bool = False

    def can_show(self, model: Contents, word: str) -> bool:
        return (model.has_text or not self.needs_text) and not self.obstacle(model, word)


SECTIONS = [
    Section("alignment", "Across topics", show_across_topics, ("beside", "mixture", "components"), lacks_topic_vectors),
    Section("lines", "Lines", show_concordance, LINE_PARAMETERS, needs_text=True),
    Section("uses", "Picture of the uses", show_use_picture, ("groups", "points"), lacks_picture, needs_text=True),
    Section("timeline", "Over time and groups", show_timeline, ("over",), needs_text=True),
    Section("topics", "Topic by topic", topic_vectors.show_topic_by_topic, ("monosemous",), lacks_topic_vectors),
    Section("mixture", "As a Gaussian mixture", topic_vectors.show_mixture, ("components",), lacks_topic_vectors),
    Section("anchor", "Would it make an anchor?", topic_vectors.show_as_anchor, (), lacks_topic_vectors),
]
LONGEST_TITLE = 40


def show_sections(model: Contents, word: str) -> None:
    """Shows the tabs, and draws the open one. A link opens the one with most of its parameters, the last in a tie."""
    given = {re.sub(r"\..*", ".", name) for name in st.query_params}
    implied = max(reversed(SECTIONS), key=lambda section: len(given.intersection(section.parameters)))
    sections = sorted(SECTIONS, key=lambda section: not section.can_show(model, word))
    default = implied if given.intersection(implied.parameters) else sections[0]
    with st.container(key="sections"):
        key, tab = url.tabs("section", {one.key: one.title for one in sections}, default.key, resets=["page", "line"])
    section = next(section for section in sections if section.key == key)
    with tab:
        if section.needs_text and not model.has_text:
            show_lack_of_text(model, "word")
        elif obstacle := section.obstacle(model, word):
            st.info(with_commands(obstacle))
        else:
            section.show(model, word)


def count_beside_draft(model: Contents, word: str) -> None:
    """Shows the senses as the build saved them, for as long as it takes to read the word's other lines."""
    bar = st.container()
    st.caption("These shares are from a sample. The other lines are being read.")
    show_sense_cards(model, model.senses(word, read=False))
    with bar:
        model.senses(word)


model = visitor.model()
heading, search = st.columns((3, 2))
with search:
    st.space("xxsmall")
    word_search(placeholder="Look up another word")
typed = url.get("word")[:MAX_TYPED]
lead = None if model.has_lines else next(iter(leads_of(model, typed)), None)
with heading:
    found = lead.word if lead else word_from_url(starting_word(model), "word")
if found is None:
    st.stop()
word, title_place = found, heading.empty()
title = escape(shortened(written_form(model, word), LONGEST_TITLE))
while_reading = st.empty()
if has_draft_to_show(model, word):
    title_place.title(title, anchor=False)
    with while_reading.container():
        count_beside_draft(model, word)
    while_reading.empty()

senses = model.senses(word)
# A word of many names and phrases may have no main meaning, and then those are counted.
meanings = sum(fold.is_main for fold in folded(senses)) or len(folded(senses))
found_senses = TOO_FEW_USES if senses[0].too_few_uses else counted(meanings, "sense")
title_place.title(f"{title} :gray[:small[{found_senses}]]", anchor=False)
if lead:
    st.info(
        f"This model keeps no text to search, but “{escape(typed)}” is a collocation of “{escape(word)}” in "
        f"sense {lead.sense + 1}, **{escape(senses[lead.sense].label)}**."
    )
show_alternatives(model, word)
show_entry_notes(model, word)
show_close_reading(model, word)
occurrences = [occurrences_html(model, word, own) for own in file_examples(model, word)]
show_sense_cards(model, senses, list(map("".join, zip(forms_html(model, word), occurrences, strict=True))))
if model.method.follows_alignment:
    st.caption(
        "These senses are found by comparing topics, so meanings that live in the same topic stay invisible: "
        "*bank* the firm and *bank* the building would be one sense."
    )
if model.has_lines and (unsure := unsure_count(model, word)):
    count = ("About " if senses[0].estimated else "") + counted(unsure, "more use")
    st.caption(f"[{count}]({lines_url(word, 'unsure')}) {'has' if unsure == 1 else 'have'} no sense.")
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    page_link("Try it in a sentence", "notes", "context", word=word)
    if model.sense_map:
        page_link("Find it on the map", "map", "map", word=word)
    offer_all_forms(model, word)
    if model.has_lines or model.is_demo:
        page_link("Annotate", "edit_note", "annotate", word=word)
    offer_close_reading(model, word)
    if action_button("Rename or merge", "edit"):
        edit_senses(word, senses)
    if any(sense.looked_up for sense in senses) and action_button("Pick a definition", "menu_book"):
        pick_definition(word, senses)
    if model.has_lines and action_button("Split a sense", "call_split"):
        split_sense(word, senses)
    offer_download("Report", lambda: report_html(model, [word]), word, "html")
show_history(model, word)
show_sections(model, word)
