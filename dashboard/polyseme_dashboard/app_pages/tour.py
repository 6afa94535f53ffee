"""What would you show a colleague in five minutes? Each stop is a few words over a view that fits a projector."""

from functools import partial
from typing import Any

import streamlit as st

from polyseme.alignment.strategies import all_strategies
from polyseme.analysis.anchors.meanings import can_judge_meanings
from polyseme.analysis.anchors.projection import compare_alignment
from polyseme.analysis.anchors.strategy_comparison import best_first, judge
from polyseme.analysis.method.birae_path import can_follow
from polyseme.analysis.method.walkthrough import neighbours_in_global_space
from polyseme.analysis.overview import overview
from polyseme.analysis.starters import phrases_as_path, starting_path, starting_word, starting_words, table_words
from polyseme.analysis.topics.topic_pairs import has_topic_pair, topic_pair
from polyseme.errors import PolysemeError
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.anchors import scores
from polyseme_dashboard.components.birae import show_path, show_steps, usable_lines
from polyseme_dashboard.components.choosing import drawable
from polyseme_dashboard.components.display import coloured_card, show_caption, show_html, show_panels, side_by_side
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.text import escape, html_topic, html_words, page_url, word_link
from polyseme_dashboard.components.topic_vectors import show_topic_pairs
from polyseme_dashboard.figures.anchors import densities_figure
from polyseme_dashboard.figures.projection import projection_figures
from polyseme_pipelines.export.figures.named import figure_title
from polyseme_pipelines.export.figures.projection import draw_projection
from polyseme_pipelines.export.looks import GREY, PALETTE

_NEIGHBOURS = 5
_HEIGHT = 330


def _show_idea() -> None:
    word, topics, neighbours, cosine = topic_pair(model, _leading_word())
    _say(
        f"One vector for {word_link(word)} has to blend all that it means. So the word is learnt again in each "
        "**topic**, and the topics' spaces are then aligned. This is the idea of the first paper's Figure 1.",
        "How it works",
        page_url("how_it_works", word=word),
    )
    linked = html_words([word])
    blended = [one.word for one in neighbours_in_global_space(model, word, _NEIGHBOURS)]
    show_html(_card(f"{linked} in", "The whole corpus", blended, GREY), "ps-cards")
    cards = (
        _card(f"{linked} in the topic", html_topic(model, topic), own, colour)
        for topic, own, colour in zip(topics, neighbours, PALETTE, strict=False)
    )
    show_html("".join(cards), "ps-cards")
    st.caption(f"The cosine between these two topic vectors is {cosine:z.2f}. It would be 1 if they were the same.")


def _show_table() -> None:
    _say(
        "The paper's Table 4 shows each word in two topics. Its nearest neighbours tell what it means there.",
        "Try other words",
        page_url("topic_pairs"),
    )
    show_topic_pairs(model, table_words(model))


def _show_anchors() -> None:
    _say(
        "Spaces are aligned on **anchors**. The paper trusts a word whose similarities to other words are the same in "
        "the topics as in the whole corpus: in its Figure 2, a word whose two curves are alike.",
        "See the criterion",
        page_url("anchors", view="criterion"),
    )
    bench = scores.cached_bench(saved, anchoring.centre)
    criterion = scores.cached_criterion(saved, [bench.trial(anchoring)])
    ends = {"best": criterion.best[:1], "worst": criterion.worst[:1]}
    for column, (end, words) in zip(side_by_side("figure-2"), ends.items(), strict=True):
        for word, distance, densities in words:
            column.subheader(f"The {end} candidate: {word_link(word)}, at a distance of {distance:.2f}", anchor=False)
            show_panels([column], {end: densities_figure(densities, _HEIGHT - 20)})
    if can_judge_meanings(saved):
        strategy, count = criterion.strategy, scores.usual_count(bench.counts)
        trial = bench.trial(anchoring.varied(strategy.name, count, anchoring.centre, anchoring.seed, ()))
        if (shares := scores.cached_meanings(saved, [trial])["Changing"]).notna().all():
            _say(
                f"Do they? Of the {trial.used[1]:,} best candidates, **{shares[0]:.0%}** change sense with the topic. "
                f"Of all the words that every topic has, **{shares[1]:.0%}** do.",
                "See other strategies",
                page_url("anchors", view="why"),
                key="tour-words-below",
            )


def _show_alignment() -> None:
    named = starting_words(model)
    _say(
        "Each topic's space is turned until its anchors lie where they do in the whole corpus. In the paper's "
        "Figure 3 a word's points then gather, and those of a word with many meanings tend to stay further apart.",
        "Watch them move",
        page_url("anchors", view="movement"),
    )
    words, spellings = drawable(model, named, "words"), model.vocabulary.words
    before, after = panels = compare_alignment(model, words)
    figures = projection_figures(panels, spellings, model.topic_names, height=_HEIGHT + 50)
    show_panels(side_by_side("figure-3"), figures, theme=None)
    show_caption(
        "A point is a word in one topic, and an ellipse covers one word's points. Both panels have one scale.",
        figure_title(model, "projection", model.vocabulary.spell(words)),
        partial(draw_projection, {"Before alignment": before, "After alignment": after}, spellings),
    )


def _show_strategies() -> None:
    bench = scores.cached_bench(saved, anchoring.centre)
    count, usual = scores.usual_count(bench.counts), [strategy.name for strategy in all_strategies() if strategy.usual]
    with st.spinner("Aligning…"):
        trials = [bench.trial(anchoring.varied(name, count, anchoring.centre, anchoring.seed, ())) for name in usual]
    _say(judge(trials).worded("**{}**"), "Compare others", page_url("anchors", strategies=usual))
    chart, standing = side_by_side("answer")
    with standing:
        scores.show_scores(ranked := best_first(trials), "Differences are from the best, with 95% intervals.")
        st.caption(f"**{ranked[0].strategy.label}.** {ranked[0].strategy.meaning}")
    with chart:
        scores.show_curves(bench, trials)


def _show_birae() -> None:
    word = starting_word(model)
    _say(
        "Topics ignore word order. The second paper's **Bi-RAE** reads the words on each side of "
        f"{word_link(word)}, and its vector moves from sentence to sentence.",
        "Type your own",
        page_url("birae", word=word),
    )
    text = "\n".join(starting_path(model, word) or phrases_as_path(model, word))
    if not (can_follow(model, word) and (lines := usable_lines(model, word, text))):
        raise PolysemeError(f"This model's Bi-RAE cannot follow “{word}”. Try another word on its page.")
    picture, table = side_by_side("path", (2, 3))
    with picture:
        steps, nearest = show_path(model, word, lines, _HEIGHT)
    with table:
        show_steps(model, lines, steps, nearest)


def _leading_word() -> str:
    words = [word for word in (starting_word(model), *table_words(model)) if has_topic_pair(model, word)]
    if not words:
        raise PolysemeError("No word of this model has a vector in two topics.")
    return words[0]


def _say(text: str, more: str, address: str, key: str = "tour-words") -> None:
    """Shows Markdown text, and then a link labelled `more` to the page that has the whole view."""
    with st.container(key=key):
        st.markdown(f"{text} [{escape(more)}]({address}).")


def _card(where: str, heading: str, neighbours: list[str], colour: str) -> str:
    listed = f"<dl><dt>Nearest neighbours</dt><dd>{html_words(neighbours)}</dd></dl>"
    return coloured_card(colour, f"<small>{where}</small><header><b>{heading}</b></header>{listed}")


def offer_step(label: str, to: int, key: str, **look: Any) -> None:
    """Shows a button that leads to a step. Each step has its own buttons, so a double click cannot skip one."""
    turn = partial(url.change, {"step": None if to == 1 else to})
    st.button(label, f"step-{step}-{label}", on_click=turn, shortcut=key, disabled=not 1 <= to <= len(stops), **look)


model = visitor.model()
if not has_spaces("The tour"):
    st.stop()
model, saved = model.using("topics"), visitor.saved_model().using("topics")
anchoring = saved.space.anchoring
stops = {
    "One word, a vector for each topic": _show_idea,
    "Meanings move with the topic": _show_table,
    "Anchors should mean the same everywhere": _show_anchors,
    "Alignment makes one space of many": _show_alignment,
    "Which anchors are best?": _show_strategies,
}
if overview(model).has_birae:
    stops["Bi-RAE: a vector for each sentence"] = _show_birae
step = min(url.page_asked("step"), len(stops))
title = list(stops)[step - 1]
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(title, anchor=False)
    with st.container(horizontal=True, vertical_alignment="center", width="content", wrap=False, key="tour-steps"):
        offer_step("Back", step - 1, "Left")
        st.caption(f"{step} of {len(stops)}", width="content")
        offer_step("Next", step + 1, "Right", type="primary")
with st.container(key="tour"):
    stops[title]()
