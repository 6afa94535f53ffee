"""Which words have several senses?"""

import streamlit as st

from polyseme.analysis.change.changes import find_changes
from polyseme.analysis.overview import overview
from polyseme.analysis.starters import LEAST_COUNTS, starting_least_count, starting_topics
from polyseme.analysis.topics.contrasts import between_topics, documents_of_topics, findings_of
from polyseme.analysis.word.polysemous import ranking_table, senses_table, unfinished_ranking
from polyseme.contents import Contents
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.choosing import choose_topic, word_search
from polyseme_dashboard.components.display import offer_table, show_contrasts, show_downloads
from polyseme_dashboard.components.masthead import has_spaces, note_saved_alignment
from polyseme_dashboard.components.text import page_link
from polyseme_dashboard.components.word.cards import show_word_cards
from polyseme_pipelines.export.title import Title, alignment_note, senses_note

CARDS_A_PAGE = 24
COUNTS = {count: f"{count:,} times" if count > 1 else "once" for count in LEAST_COUNTS}
CONTRASTS = 40

_TESTED = "Each differs more than shuffled documents would explain."
_ENDED = " **Findings end here.**"
_UNTESTED = (
    "**These are leads, not findings**: even text dealt at random gives such a list. To test them against chance, the "
    "topics must be groups of whole documents, in a model that keeps its text."
)


@st.fragment(run_every=5)
def _follow_the_survey(unfinished: str) -> None:
    if unfinished_ranking(visitor.model_of_everyone().using("uses")) != unfinished:
        st.rerun()
    st.info(
        f"{unfinished}. Any word can be looked up meanwhile. If the build was stopped, `polyseme refresh` goes on from "
        "there."
    )


def show_ranking(model: Contents) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        least = url.choice("Used at least", "least", COUNTS, starting_least_count(model), resets=["page"], width=150)
        topics = range(len(model.topic_names))
        topic = choose_topic("With a sense in", "topic", topics, None, resets=["page"], width=260)
        capitals = "Ranks words by their other senses alone. A name is told by its capital letter."
        no_names = url.toggle("Leave out names", "no-names", resets=["page"], help=capitals)
    table = ranking_table(model, least_count=least, topic=topic, names=not no_names)
    if unfinished := unfinished_ranking(model):
        _follow_the_survey(unfinished)
        if ranking_table(model).empty:
            return
    if table.empty:
        split = not ranking_table(model).empty
        st.info("No word passes these filters." if split else "This model splits no word: it may need more text.")
        return
    if model.method.follows_alignment:
        note_saved_alignment("The ranking")
    cards = st.container()
    shown = table[url.pages(len(table), CARDS_A_PAGE)]
    with cards:
        show_word_cards([model.senses(word, read=False) for word in shown["word"]], shown["count"])
    filters = (
        f"used at least {least:,} times" if least > 1 else "",
        "without names" if no_names else "",
        "" if topic is None else f"with a sense in “{model.topic_names[topic]}”",
    )
    title = Title(", ".join(["Words with several senses", *filter(None, filters)]), (senses_note(model),))
    title = title.noting(unfinished) if unfinished else title
    caption = (
        "Familiar words whose senses are far apart and evenly used come first. A bar shows each sense's share "
        "of the word's use, and a sense in italics is weakly supported. The downloads have this page's senses."
    )
    ranks = f"Ranks {shown.index[0] + 1:,} to {shown.index[-1] + 1:,} of {len(table):,}"
    show_downloads(senses_table(model, shown["word"].tolist(), read=False), title.noting(ranks), caption)
    offer_table(f"The scores of all {len(table):,} words", lambda: table, title)


def show_contrast(model: Contents) -> None:
    """Lists the words whose topic vectors differ most between two topics."""
    if not has_spaces("Comparing two topics"):
        return
    topics, defaults = overview(model).spaces, starting_topics(model)
    left, right = st.columns(2)
    with left:
        first = choose_topic("First topic", "first", topics, defaults[0])
    with right:
        second = choose_topic("Second topic", "second", topics, defaults[1])
    if first == second:
        st.info("Choose two different topics.")
        return
    grouping = documents_of_topics(model, first, second)
    findings = findings_of(model, find_changes(model, grouping), grouping) if grouping else None
    if contrasts := between_topics(model, first, second, CONTRASTS, findings):
        sides = [f"First: {model.topic_names[first]}", f"Second: {model.topic_names[second]}"]
        caption = "The words that differ most between the two topics, with their neighbours among each topic's words. "
        ending = _UNTESTED if findings is None else _TESTED + (_ENDED if len(contrasts) < CONTRASTS else "")
        heading = f"Words that differ most between “{model.topic_names[first]}” and “{model.topic_names[second]}”"
        title = Title(heading, ("Not tested against chance" if findings is None else "Findings", alignment_note(model)))
        show_contrasts(contrasts, sides, [first, second], title, caption + ending)
    else:
        st.info("No word differs between these topics by more than noise would explain.")
    if model.has_text:
        page_link("Compare periods or groups of documents", "leaderboard", "compare")


heading, search = st.columns((3, 2))
heading.title("Words with several senses", anchor=False)
heading.markdown("Found in the text itself, with no list of senses. Click a word to see the evidence.")
with search:
    st.space("xxsmall")
    word_search()

view, tab = url.tabs("view", {"ranking": "Most polysemous", "contrast": "Between two topics"})
with tab:
    (show_ranking if view == "ranking" else show_contrast)(visitor.model())
