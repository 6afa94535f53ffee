"""How can senses be found with no dictionary and no labels?"""

import html
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from polyseme.analysis.method import walkthrough
from polyseme.analysis.overview import overview, topic_vector_count
from polyseme.analysis.starters import companions, starting_word
from polyseme.analysis.topics.topic_views import TopicViews, sense_of_each_topic, view_by_topic
from polyseme.contents import Contents
from polyseme.senses.sense import Sense
from polyseme_dashboard import visitor
from polyseme_dashboard.components import display
from polyseme_dashboard.components.birae import describe_birae
from polyseme_dashboard.components.choosing import word_from_url, word_search
from polyseme_dashboard.components.encoder import describe_encoder
from polyseme_dashboard.components.masthead import has_spaces, note_saved_alignment
from polyseme_dashboard.components.text import escape, html_topic, html_words, page_url, word_link, word_links
from polyseme_dashboard.components.word.cards import show_sense_cards
from polyseme_dashboard.figures.projection import motion_figures
from polyseme_pipelines.export.figures.named import figure_title
from polyseme_pipelines.export.figures.projection import MAX_WORDS, draw_projection
from polyseme_pipelines.export.looks import colour_of, percent
from polyseme_pipelines.export.title import senses_note

_ROWS, _NEIGHBOURS, _SPACES = 7, 8, 3

_summarise_alignment = visitor.cached(32)(walkthrough.summarise_alignment)


def _show_outline(model: Contents, anchors: int) -> None:
    facts, split = overview(model), walkthrough.split_word_count(model)
    kind = "groups" if facts.grouped else "topics"
    steps = (
        ("Learn the words", f"{len(model.vocabulary):,} words", f"from {facts.documents:,} documents"),
        ("Divide the text", f"{facts.topics} {kind}", f"over {facts.sentences:,} sentences"),
        ("Learn them again", f"{facts.topic_vectors:,} vectors", f"in {len(facts.spaces)} topic spaces"),
        ("Align the spaces", f"{anchors:,} anchors", "at most, for each topic"),
        ("Group the vectors", f"{split:,} words", "have more than one sense"),
    )
    cards = (
        f'<article class="ps-card"><small>{number} · {step}</small><header><b>{figure}</b></header>'
        f"<small>{rest}</small></article>"
        for number, (step, figure, rest) in enumerate(steps, start=1)
    )
    display.show_html("".join(cards), "ps-cards ps-outline")
    note_saved_alignment("The number of words with several senses")


def _show_global_space(model: Contents, word: str) -> None:
    with _step(
        "1. Learn the words",
        "Words that keep the same company mean similar things. A program, word2vec, reads the whole corpus and gives "
        f"each word a **vector**: a point in a space of {overview(model).dim} dimensions, close to the words that "
        "are used like it, its **neighbours**.",
        f"This is the **global space**. It has one point for {word_link(word)}, however many things the word means.",
    ):
        rows = walkthrough.neighbours_in_global_space(model, word, _ROWS)
        _show_bars([(html_words([other]), colour_of(n), max(cos, 0), f"{cos:.2f}") for other, cos, n in rows])
        st.caption(
            f"The nearest neighbours of {escape(word)} by cosine. The colours are the senses that step 5 will find.",
            help="The cosine says how alike two vectors are: 1 for the same direction, about 0 for unrelated words.",
        )


def _show_topics(model: Contents, word: str, views: TopicViews) -> None:
    facts = overview(model)
    if facts.grouped:
        how = f"This corpus came divided into {facts.topics} groups, which serve as its **topics**."
    else:
        how = (
            f"Another program, LDA, finds {facts.topics} **topics**: sets of words that tend to fill the "
            f"same documents. A sentence joins each topic that makes up over {facts.topic_threshold:.0%} of it."
        )
    with _step(
        "2. Divide the text",
        how,
        f"So the uses of {word_link(word)} are dealt out among topics, and different meanings tend to land in "
        "different ones.",
    ):
        rows = []
        for row in np.argsort(-views.shares, kind="stable")[:_ROWS]:
            topic, share = int(views.topics[row]), views.shares[row]
            rows.append((html_topic(model, topic), colour_of(views.senses[row]), share, percent(share)))
        _show_bars(rows)
        st.caption(f"Where {escape(word)} is used most: each topic's share of its uses.")


def _show_topic_spaces(model: Contents, word: str, views: TopicViews) -> None:
    with _step(
        "3. Learn them again",
        "Now word2vec reads each topic's sentences alone, and makes a **topic space** of each. A word gets a "
        "**topic vector** in every topic that uses it often enough.",
        f"The word {word_link(word)} has {len(views.topics)}. A topic vector shows what it means in one subject.",
    ):
        cards = []
        for topic, number, words in walkthrough.some_topic_spaces(model, word, views, _SPACES, _NEIGHBOURS):
            heading = f"<small>In the topic</small><br><b>{html_topic(model, topic)}</b>"
            listed = f"<dl><dt>Neighbours</dt><dd>{html_words(words)}</dd></dl>"
            cards.append(display.coloured_card(colour_of(number), heading + listed))
        display.show_html("".join(cards), "ps-cards ps-spaces")
        st.caption(f"The neighbours of {escape(word)} inside single topic spaces.")


def _show_alignment(model: Contents, word: str, alignment: walkthrough.AlignmentSummary) -> None:
    vocabulary = model.vocabulary
    result = f"[Compare ways to choose anchors]({page_url('anchors')})."
    if alignment.accuracies:
        before, after = alignment.accuracies
        result = (
            f"Does it work? A test word that was never an anchor lands on its own place in the global space "
            f"{after:.0%} of the time; before alignment, {before:.1%}. {result}"
        )
    with _step(
        "4. Align the spaces",
        "The topic spaces are like maps drawn with north in different directions: they cannot be compared yet. So "
        f"each is turned until its **anchors** lie where they do in the global space. These are words taken to mean "
        f"much the same everywhere: here {word_links(alignment.examples)} and many more. All other words turn "
        "with them, into one **unified space**.",
        result,
    ):
        words = [vocabulary.id(other) for other in companions(model, word)[:MAX_WORDS]]
        unaligned, aligned = walkthrough.facing_alike(model, words)
        panels = {"Topic spaces": unaligned, "Unified space": aligned}
        own, senses = model.senses(word), sense_of_each_topic(model, word)
        figures = motion_figures(unaligned, panels, vocabulary.words, model.topic_names, senses, len(own))
        display.show_panels([st.container(horizontal=True)] * len(figures), figures)
        display.show_caption(
            f"A point is a word in one topic; the large ones are {escape(word)}. Press **Play** to see alignment "
            "gather the points that mean the same.",
            figure_title(model, "projection", vocabulary.spell(words)).noting(senses_note(model)),
            partial(draw_projection, panels, vocabulary.words, own, senses),
        )


def _show_senses(model: Contents, word: str) -> None:
    senses = model.senses(word)
    with _step(
        "5. Group the vectors",
        "In the unified space a word's topic vectors can be compared. Those that lie together form a **sense by "
        f"topics**, which is named after its neighbours. The vectors of {word_link(word)} {_outcome(senses)}.",
        "Meanings that live in the same topics cannot be told apart this way, and a split may follow subject matter "
        f"rather than meaning. [Try the word in a sentence]({page_url('context', word=word, by='topics')}).",
    ):
        show_sense_cards(model, senses)


def _show_senses_by_uses(model: Contents, word: str) -> None:
    senses = model.senses(word)
    points = page_url("word", word=word, section="uses", by="uses")
    picture = f" [See them as points]({points})." if model.has_text else ""
    with _step(
        "6. Group the uses",
        "Meanings that share a topic need a closer look. So each **use** of the word is read on its own, as a vector. "
        "Uses that are alike are joined, the likest first, until the groups that are left lie far apart.",
        describe_encoder(model),
        f"What is left are the **senses by uses**. Those of {word_link(word)} {_outcome(senses)}.{picture}",
        "A sense's **support** says whether it comes back when senses are found anew in two halves of the documents. "
        "A new use goes to the nearest sense, or to none if it is unlike them all.",
    ):
        show_sense_cards(model, senses)


def _show_birae(model: Contents) -> None:
    with _step("Another way: Bi-RAE", describe_birae(model)):
        st.markdown(
            "Topics ignore word order, and Bi-RAE does not. It folds the words on the left into one vector, a word at "
            "a time, and those on the right into another. From these two and the word's own vector it makes a "
            "**code**: the word, as this sentence uses it. The next sentence can start from that code, so the vector "
            "*evolves*.\n\n"
            "The published network, by Bouraoui, Jamoussi and Ben Hamadou, learns by rebuilding the sentence from the "
            "code. Our variant starts from the global space, and learns by guessing a hidden word from its context. "
            f"[Follow a word through sentences]({page_url('birae')}), or [see the scores]({page_url('results')})."
        )


def _outcome(senses: Sequence[Sense]) -> str:
    return "stay together, so it has one sense" if len(senses) == 1 else f"fall into {len(senses)} groups"


def _step(title: str, *paragraphs: str) -> Any:
    """Tells the step on the left, and returns the column in which to show it."""
    st.divider()
    left, right = display.side_by_side(f"step-{title[0]}", (2, 3))
    left.header(title, anchor=False)
    left.markdown("\n\n".join(paragraphs))
    return right


def _show_bars(rows: Sequence[tuple[str, str, float, str]]) -> None:
    """Shows a bar for each row, which has a label in HTML, a colour, a length from 0 to 1, and a value as text."""
    cells = (
        f"<span>{label}</span>{display.length_bar((colour, length))}<small>{html.escape(value)}</small>"
        for label, colour, length, value in rows
    )
    display.show_html("".join(cells), "ps-odds ps-lengths")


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
    by_topics = model.using("topics")
    views, alignment = view_by_topic(by_topics, word), _summarise_alignment(by_topics)
    _show_outline(by_topics, alignment.most_anchors)
    _show_global_space(by_topics, word)
    _show_topics(by_topics, word, views)
    _show_topic_spaces(by_topics, word, views)
    _show_alignment(by_topics, word, alignment)
    _show_senses(by_topics, word)
st.caption(
    "These five steps are the method of Briakou, Athanasiou and Potamianos, *Cross-Topic Distributional Semantic "
    "Representations via Unsupervised Mappings*, NAACL 2019. The paper fixes a word's number of senses beforehand; "
    "Polyseme lets the evidence decide."
)
if "uses" in model.kinds:
    _show_senses_by_uses(model.using("uses"), word)
_show_birae(model)
