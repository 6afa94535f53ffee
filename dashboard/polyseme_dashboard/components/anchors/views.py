"""The closer looks below the answer, one a tab."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from polyseme.alignment.anchor_lists import anchor_words, overlaps, own_anchor_words, rank_candidates
from polyseme.alignment.anchoring import Strategy
from polyseme.alignment.quality import Curve
from polyseme.analysis.alignment_differences import project_side_by_side
from polyseme.model import Model
from polyseme_dashboard.components.anchors import trials as shared
from polyseme_dashboard.components.anchors.scores import best_first
from polyseme_dashboard.components.anchors.trials import Trial, Trials
from polyseme_dashboard.components.display import (
    show_downloads,
    show_figure,
    show_html,
    show_table,
    side_by_side,
)
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.senses import show_word_cards
from polyseme_dashboard.components.text import html_words, word_link
from polyseme_dashboard.components.url import choose_topic
from polyseme_dashboard.components.word_views import drawable
from polyseme_dashboard.figures.anchors_candidates import distribution_figure, frequency_figure, overlap_figure
from polyseme_dashboard.figures.anchors_motion import motion_figure
from polyseme_dashboard.figures.anchors_quality import curves_figure, topics_figure
from polyseme_dashboard.figures.anchors_style import LOOKS
from polyseme_dashboard.figures.densities import densities_figure
from polyseme_dashboard.figures.projection import MAX_WORDS
from polyseme_dashboard.figures.style import PALETTE
from polyseme_dashboard.starters import starting_words

_LISTED_ANCHORS = 24
_CHANGED_WORDS = 8


def measured_curves(trials: Trials) -> dict[Strategy, Curve]:
    """Each strategy's curve, through the alignment on show."""
    return {
        strategy: shared.curve(space.anchoring).through(space, quality) for strategy, (space, quality) in trials.items()
    }


def show_movement(model: Model, trials: Trials) -> None:
    place, offered = st.container(), starting_words(model)[:MAX_WORDS]
    chosen = st.multiselect(
        "Words",
        offered,
        offered,
        key="words",
        bind="query-params",
        accept_new_options=True,
        max_selections=MAX_WORDS,
        placeholder="Type any word",
        select_all=False,
    )
    if not (words := drawable(model, chosen)):
        st.info("Type a word or several, to see where each alignment puts them.")
        return
    order, vocabulary = best_first(trials), model.vocabulary
    before, projections = project_side_by_side([trials[strategy].space for strategy in order], words)
    after = {LOOKS[strategy].name: projection for strategy, projection in zip(order, projections, strict=True)}
    with place:
        show_figure(
            motion_figure(before, after, words, vocabulary.words, model.topic_names),
            "A point is a word in one topic. Press **Play**: alignment draws a word's points together. Those of a word "
            "with many meanings tend to stay further apart.",
            "before and after",
            help="The paper's Figure 3. Each picture is the plane of its own first two principal components, and all "
            "have one scale. The movement is a blend between two pictures.",
        )
    areas = {name: [panel.ellipse(word).area for word in words] for name, panel in ({"Before": before} | after).items()}
    show_table(
        pd.DataFrame({"Area of the ellipse": vocabulary.spell(words)} | areas),
        "ellipse areas",
        caption="The paper expects a large area for a polysemous word, after alignment and not before.",
        words=["Area of the ellipse"],
        formats=dict.fromkeys(areas, ".3f"),
        colours=PALETTE,
    )


def show_topics(model: Model, trials: Trials) -> None:
    topics, anchoring = model.trained.topics.tolist(), _any(trials).space.anchoring
    names, qualities = [model.topic_names[topic] for topic in topics], {s: t.quality for s, t in trials.items()}
    left, right = side_by_side("by-topic")
    with left:
        caption = "Each topic has its own rotation. The further right, the better it is aligned."
        show_figure(topics_figure(qualities, names), caption, "quality by topic")
        columns = {LOOKS[strategy].name: quality.topic_accuracies for strategy, quality in qualities.items()}
        show_downloads(pd.DataFrame({"Topic": names} | columns), "quality by topic")
    with right, st.spinner("Trying other numbers of anchors…"):
        row = topics.index(choose_topic("Topic", "topic", topics, topics[0]))
        figure = curves_figure(measured_curves(trials), shared.random_draws(anchoring.centre), anchoring.count, row)
        show_figure(figure, "Quality in this topic alone, against the number of anchors.", "quality in a topic")


def show_criterion(model: Model, trials: Trials) -> None:
    space, words = _any(trials).space, model.vocabulary.words
    strategy: Strategy = "paper-scaled" if "paper-scaled" in trials and "paper" not in trials else "paper"
    candidates = rank_candidates(space.spaces, scaled=strategy == "paper-scaled")
    count, colour = space.anchoring.count, LOOKS[strategy].colour
    st.markdown(
        "The paper trusts a word whose similarities to other words are the same inside the topics as in the whole "
        f"corpus. It ranks the {len(candidates.words):,} words that every topic has and that are not held out by that "
        f"distance{', here with scaled rows' * (strategy == 'paper-scaled')}, and takes the nearest."
    )
    ends = (("The best candidates", [0, 1]), ("The worst candidates", [-1, -2]))
    for column, (heading, places) in zip(side_by_side("figure-2"), ends, strict=True):
        column.subheader(heading, anchor=False)
        for place in places:
            if densities := shared.densities(space.spaces, word := int(candidates.words[place])):
                with column:
                    caption = f"**{word_link(words[word])}**: distance {candidates.distances[place]:.2f}."
                    show_figure(
                        densities_figure(densities, 240), caption, f"{words[word]} densities", key=f"fit{place}"
                    )
    st.caption(
        "The paper's Figure 2: the closer a word's two curves, the better an anchor. The distance compares "
        "similarities word by word, so it also sees changes that leave the curves alike."
    )
    left, right = side_by_side("criterion")
    with left:
        caption = f"Words left of the cut become the {min(count, len(candidates.words)):,} anchors."
        show_figure(distribution_figure(candidates, count, colour), caption, "criterion")
    with right:
        show_figure(
            frequency_figure(candidates, count, colour, words),
            f"Does the criterion only pick common words? Its rank correlation with use is "
            f"{candidates.frequency_correlation:+.2f}, where −1 would mean that it does.".replace("-", "−"),
            "criterion against frequency",
        )


def show_lists(model: Model, trials: Trials) -> None:
    order, vocabulary = best_first(trials), model.vocabulary
    spaces, cards, tables = [trials[strategy].space for strategy in order], [], []
    for strategy, space, own in zip(order, spaces, own_anchor_words(spaces), strict=True):
        look, (words, topics) = LOOKS[strategy], anchor_words(space)
        same = topics.min() == len(model.trained.topics)
        entries = {"Commonest" if same else "In most topics": words, "No other strategy here has": own}
        listed = "".join(
            f"<dt>{name}</dt><dd>{html_words(vocabulary.spell(found[:_LISTED_ANCHORS]))}</dd>"
            for name, found in entries.items()
            if len(found) and (len(order) > 1 or found is words)
        )
        cards.append(
            f'<article class="ps-card ps-sense" style="--colour:{look.colour}"><header><b>{look.name}</b></header>'
            f"<small>{len(words):,} words, {'the same in every topic' if same else 'differing by topic'}</small>"
            f"<dl>{listed}</dl></article>"
        )
        tables.append(pd.DataFrame({"Strategy": look.name, "Word": vocabulary.spell(words), "Topics": topics}))
    show_html("".join(cards), "ps-cards")
    show_downloads(pd.concat(tables), "anchors", "The downloads list every anchor, with the number of its topics.")
    if len(order) > 1:
        caption = "Overlap: the share of a row's anchors that the column's strategy has too, in the same topic."
        show_figure(overlap_figure(overlaps(spaces), order), caption, "overlap", width=260 + 130 * len(order))


def show_changed_senses(model: Model, trials: Trials) -> None:
    if len(order := best_first(trials)) < 2:
        st.info("Choose a second strategy, to see which words get other senses under it.")
        return
    pair = [
        column.selectbox(label, order, place, lambda strategy: LOOKS[strategy].name, key=key, bind="query-params")
        for column, label, place, key in zip(
            st.columns(2), ("Senses under", "and under"), (0, len(order) - 1), ("first", "second"), strict=True
        )
    ]
    spaces = [trials[strategy].space for strategy in pair]
    words, differences = shared.differences(*spaces)
    changed = np.argsort(-differences, kind="stable")[: np.count_nonzero(differences)]
    st.markdown(
        f"Of the {len(words):,} most polysemous words, **{len(changed):,}** are split differently."
        + " These differ most." * bool(len(changed)),
        help="A word's difference is the chance that two of its uses share a sense under one strategy and not under "
        "the other.",
    )
    note_saved_alignment("The choice of words to compare")
    spellings = model.vocabulary.spell(words[changed])
    for word in spellings[:_CHANGED_WORDS]:
        for column, space in zip(st.columns(2), spaces, strict=True):
            with column:
                show_word_cards([replace(model, space=space).senses(word)])
    show_downloads(pd.DataFrame({"Word": spellings, "Difference": differences[changed]}), "changed senses")


def _any(trials: Trials) -> Trial:
    """For what they all have in common: the spaces, and the number of anchors."""
    return next(iter(trials.values()))
