"""The five steps of the method, each told in a few lines and shown on one word of the loaded model."""

from collections.abc import Sequence
from html import escape as escape_html
from typing import Any

import numpy as np
import streamlit as st

from polyseme.alignment.anchor_lists import anchor_words, anchors_by_topic
from polyseme.analysis.alignment_differences import project_side_by_side
from polyseme.analysis.topic_views import nearest_senses, view_by_topic
from polyseme.model import Model
from polyseme.spaces.neighbours import global_neighbours, topic_neighbours
from polyseme_dashboard.components.anchors import trials
from polyseme_dashboard.components.display import show_figure, show_html, side_by_side
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.senses import show_sense_cards
from polyseme_dashboard.components.text import escape, html_link, html_words, page_url, percent, word_link, word_links
from polyseme_dashboard.figures.anchors_motion import motion_figure
from polyseme_dashboard.figures.projection import MAX_WORDS
from polyseme_dashboard.figures.style import sense_colour
from polyseme_dashboard.starters import companions

_ROWS, _NEIGHBOURS, _SPACES = 7, 8, 3


def show_outline(model: Model) -> None:
    trained, split = model.trained, int(np.count_nonzero(model.ranking.sense_counts > 1))
    kind = "groups" if trained.topic_model.groups else "topics"
    steps = (
        ("Learn the words", f"{len(trained.vocabulary):,} words", f"from {trained.corpus['documents']:,} documents"),
        ("Divide the text", f"{len(trained.topic_model)} {kind}", f"over {trained.corpus['sentences']:,} sentences"),
        ("Learn them again", f"{len(trained.pair_topics):,} vectors", f"in {len(trained.topics)} topic spaces"),
        ("Align the spaces", f"{anchors_by_topic(model.space).max():,} anchors", "at most, for each topic"),
        ("Group the vectors", f"{split:,} words", "have more than one sense"),
    )
    cards = (
        f'<article class="ps-card"><small>{number} · {step}</small><header><b>{figure}</b></header>'
        f"<small>{rest}</small></article>"
        for number, (step, figure, rest) in enumerate(steps, start=1)
    )
    columns = "grid-template-columns:repeat(auto-fit,minmax(7.5rem,1fr))"
    show_html(f'<div class="ps-cards" style="{columns}">{"".join(cards)}</div>')
    note_saved_alignment("The number of words with several senses")


def show_global_space(model: Model, word: str) -> None:
    vocabulary = model.vocabulary
    with _step(
        "1. Learn the words",
        "Words that keep the same company mean similar things. A program, word2vec, reads the whole corpus and gives "
        f"each word a **vector**: a point in a space of {model.space.spaces.dim} dimensions, close to the words that "
        "are used like it, its **neighbours**.",
        f"This is the **global space**. It has one point for {word_link(word)}, however many things the word means.",
    ):
        words, cosines = global_neighbours(model.space.spaces, vocabulary.id(word), _ROWS)
        colours = map(sense_colour, nearest_senses(model.space.spaces, words, model.senses(word)))
        rows = zip(vocabulary.spell(words), colours, cosines, strict=True)
        _show_bars([(html_words([other]), colour, max(cosine, 0), f"{cosine:.2f}") for other, colour, cosine in rows])
        st.caption(
            f"The nearest neighbours of {escape(word)} by cosine. The colours are the senses that step 5 will find.",
            help="The cosine says how alike two vectors are: 1 for the same direction, about 0 for unrelated words.",
        )


def show_topics(model: Model, word: str) -> None:
    trained, views = model.trained, view_by_topic(model, word)
    if trained.topic_model.groups:
        how = f"This corpus came divided into {len(trained.topic_model)} groups, which serve as its **topics**."
    else:
        how = (
            f"Another program, LDA, finds {len(trained.topic_model)} **topics**: sets of words that tend to fill the "
            f"same documents. A sentence joins each topic that makes up over {trained.settings.threshold:.0%} of it."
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
            link = html_link(model.topic_names[topic], page_url("topics", topic=topic))
            rows.append((link, sense_colour(views.senses[row]), share, percent(share)))
        _show_bars(rows)
        st.caption(f"Where {escape(word)} is used most: each topic's share of its uses.")


def show_topic_spaces(model: Model, word: str) -> None:
    vocabulary, senses = model.vocabulary, model.senses(word)
    turns = sorted((place, n, topic) for n, sense in enumerate(senses) for place, topic in enumerate(sense.topic_ids))
    with _step(
        "3. Learn them again",
        "Now word2vec reads each topic's sentences alone, and makes a **topic space** of each. A word gets a "
        "**topic vector** in every topic that uses it often enough.",
        f"The word {word_link(word)} has {len(turns)}. A topic vector shows what it means in one subject.",
    ):
        cards = []
        for _, number, topic in turns[:_SPACES]:
            words, _ = topic_neighbours(model.space.spaces, vocabulary.id(word), topic, _NEIGHBOURS)
            cards.append(
                f'<article class="ps-card ps-sense" style="--colour:{sense_colour(number)}"><small>In the topic</small>'
                f"<br><b>{html_link(model.topic_names[topic], page_url('topics', topic=topic))}</b>"
                f"<dl><dt>Neighbours</dt><dd>{html_words(vocabulary.spell(words))}</dd></dl></article>"
            )
        columns = "grid-template-columns:repeat(auto-fit,minmax(11rem,1fr))"
        show_html(f'<div class="ps-cards" style="{columns}">{"".join(cards)}</div>')
        st.caption(f"The neighbours of {escape(word)} inside single topic spaces.")


def show_alignment(model: Model, word: str) -> None:
    vocabulary, anchoring = model.vocabulary, model.space.anchoring
    anchors = anchor_words(model.space)[0]
    # An even sample, since the first are all function words.
    examples = vocabulary.spell(anchors[np.linspace(0, anchors_by_topic(model.space).min() - 1, 6, dtype=int)[1:-1]])
    result = f"[Compare ways to choose anchors]({page_url('anchors')})."
    if len(model.trained.held_out):
        before, after = trials.unaligned_quality(anchoring.centre), trials.trial(anchoring).quality
        result = (
            f"Does it work? A test word that was never an anchor lands on its own place in the global space "
            f"{after.accuracy:.0%} of the time; before alignment, {before.accuracy:.1%}. {result}"
        )
    with _step(
        "4. Align the spaces",
        "The topic spaces are like maps drawn with north in different directions: they cannot be compared yet. So "
        f"each is turned until its **anchors** lie where they do in the global space. These are words taken to mean "
        f"much the same everywhere: here {word_links(examples)} and many more. All other words turn with them, into "
        "one **unified space**.",
        result,
    ):
        words = [vocabulary.id(other) for other in companions(model, word)[:MAX_WORDS]]
        unaligned, (aligned,) = project_side_by_side([model.space], words)
        panels = {"Topic spaces": unaligned, "Unified space": aligned}
        senses = {topic: number for number, sense in enumerate(model.senses(word)) for topic in sense.topic_ids}
        show_figure(
            motion_figure(unaligned, panels, words, vocabulary.words, model.topic_names, senses),
            f"A point is a word in one topic; the large ones are {escape(word)}. Press **Play** to see alignment "
            "gather the points that mean the same.",
            f"{word} alignment",
            key="alignment",
        )


def show_senses(model: Model, word: str) -> None:
    senses = model.senses(word)
    outcome = "stay together, so it has one sense" if len(senses) == 1 else f"fall into {len(senses)} groups"
    with _step(
        "5. Group the vectors",
        "In the unified space a word's topic vectors can be compared. Those that lie together form a **sense**, "
        f"which is named after its neighbours. The vectors of {word_link(word)} {outcome}.",
        "Meanings that live in the same topics cannot be told apart this way, and a split may follow subject matter "
        f"rather than meaning. [Try the word in a sentence]({page_url('context', word=word)}).",
    ):
        show_sense_cards(senses)


def _step(title: str, *paragraphs: str) -> Any:
    """Tells the step on the left, and returns the column in which to show it."""
    st.divider()
    left, right = side_by_side(f"step-{title[0]}", (2, 3))
    left.header(title, anchor=False)
    left.markdown("\n\n".join(paragraphs))
    return right


def _show_bars(rows: Sequence[tuple[str, str, float, str]]) -> None:
    """Each row is a label in HTML, a colour, a length from 0 to 1, and that length as text."""
    layout = "display:grid;grid-template-columns:fit-content(45%) 1fr auto;gap:.45rem 1rem;align-items:center"
    cells = (
        f'<span>{label}</span><div class="ps-bar"><i style="--colour:{colour};width:{length:.1%}"></i></div>'
        f"<small>{escape_html(value)}</small>"
        for label, colour, length, value in rows
    )
    show_html(f'<div style="{layout}">{"".join(cells)}</div>', "ps-odds")
