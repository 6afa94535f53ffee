"""The closer looks below the answer, one a tab. Each is given the trials, best first."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import streamlit as st

from polyseme.analysis.anchors import strategy_comparison as comparison
from polyseme.analysis.anchors.differences import areas_table, project_trials, senses_under
from polyseme.analysis.anchors.meanings import SHARES, against_shared_words
from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.analysis.anchors.words import anchor_coverage, lists_table, overlap_table, reasons_table, taken_by
from polyseme.analysis.overview import describe_centring
from polyseme.analysis.starters import starting_words
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import url
from polyseme_dashboard.components.anchors import scores
from polyseme_dashboard.components.anchors.scores import title_of
from polyseme_dashboard.components.choosing import choose_topic, choose_words, drawable
from polyseme_dashboard.components.display import (
    coloured_card,
    show_caption,
    show_downloads,
    show_figure,
    show_html,
    show_panels,
    show_table,
    side_by_side,
)
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.text import html_words, word_link
from polyseme_dashboard.components.word.cards import show_word_cards
from polyseme_dashboard.figures import anchors as charts
from polyseme_dashboard.figures.projection import motion_figures
from polyseme_pipelines.export.figures import anchors as printed
from polyseme_pipelines.export.figures.projection import MAX_WORDS, draw_projection
from polyseme_pipelines.export.looks import PALETTE, percent
from polyseme_pipelines.export.title import Title

_LISTED_ANCHORS = 24
_CHANGED_WORDS = 8
_PANELS_IN_A_ROW = 4


def show_reasons(model: Contents, trials: Sequence[Trial]) -> None:
    left, right = side_by_side("reasons")
    with left:
        st.markdown(
            "A rotation is pinned down only in the directions that its anchors reach, and only as well as they mean "
            "the same in the topic as in the whole corpus. **Coverage** is 100% if they reach all directions evenly. "
            "**Agreement** is the mean cosine between an anchor's two vectors, under the saved alignment."
        )
        table, title = reasons_table(model, trials), title_of("Why the strategies differ", trials)
        colours = [trial.strategy.colour for trial in trials]
        show_table(table, title, formats={"Found": ".1%", "Coverage": ".0%"}, colours=colours)
    with right:
        _show_meanings(model, trials)
    place, name = _ask_topic(model)
    places, reach = anchor_coverage(model, trials, place)
    caption = "The flatter a line, the better: its right end is the direction that the anchors fix worst."
    title = title_of(f"Reach of the anchors in “{name}”", trials)
    show_figure(charts.reach_figure(reach), caption, title, partial(printed.draw_reach, reach))
    figures = {f"places-{trial.strategy.name}": charts.places_figure(places, trial.strategy) for trial in trials}
    show_panels(_panels(len(trials)), figures)
    caption = "Each strategy's anchors, over the topic's words in grey, in the global space's two main directions."
    show_caption(caption, title_of(f"Places of the anchors in “{name}”", trials), partial(printed.draw_places, places))


def _show_meanings(model: Contents, trials: Sequence[Trial]) -> None:
    question = "**Do anchors keep one meaning from topic to topic,** as the paper supposes?"
    try:
        table = scores.cached_meanings(model, trials)
    except PolysemeError as error:
        st.markdown(f"{question} {error}")
        return
    answers = "".join(f"\n- {how}: {'; '.join(own)}" for how, own in against_shared_words(table).items())
    st.markdown(
        f"{question} An anchor is **changing** if its senses by uses depend on the topic, beyond chance.",
        help="Senses by uses owe nothing to any alignment. The test is Pearson's at 5%, on a sample of each sense's "
        "uses, so it misses small changes. Function words are not judged, nor words too rare to have saved senses.",
    )
    changing = [
        "" if math.isnan(share) else f"{share:.0%} <small>[{100 * low:.0f}, {100 * high:.0f}]</small>"
        for share, low, high in table[list(SHARES[2:])].itertuples(index=False)
    ]
    show_table(
        table[["Anchors", *SHARES[:3]]],
        title_of("Anchors that change sense with the topic", trials),
        caption="With 95% intervals over words.",
        formats=dict.fromkeys(SHARES, ".0%"),
        colours=[*(trial.strategy.colour for trial in trials), "transparent"],
        drawn={"Changing": changing},
        download=table,
    )
    if answers:
        st.markdown(f"Beside all the words that every topic has, a strategy's anchors change sense{answers}")


def show_movement(model: Contents, trials: Sequence[Trial]) -> None:
    place = st.container()
    chosen = choose_words("Words", "words", starting_words(model)[:MAX_WORDS], MAX_WORDS)
    if not (words := drawable(model, chosen, "words")):
        st.info("Type a word or several, to see where each alignment puts them.")
        return
    before, after = project_trials(trials, words)
    named = ", ".join(model.vocabulary.spell(words))
    panels, spellings = {"Before": before} | after, model.vocabulary.words
    with place, st.container(key="movement"):
        show_panels(_panels(len(after)), motion_figures(before, after, spellings, model.topic_names))
        show_caption(
            "A point is a word in one topic. Press **Play**: alignment draws a word's points together. Those of a word "
            "with many meanings tend to stay further apart.",
            title_of(f"{named}: before and after alignment", trials),
            partial(draw_projection, panels, spellings),
            "The paper's Figure 3. Each picture is the plane of its own first two principal components, and all have "
            "one scale. The movement is a blend between two pictures.",
        )
    show_table(
        areas_table(model, panels, words),
        title_of(f"{named}: areas of the ellipses", trials),
        caption="Areas of the ellipses. The paper expects a large one for a polysemous word, only after alignment.",
        words=["Word"],
        formats=dict.fromkeys(panels, ".3f"),
        colours=PALETTE,
    )


def show_topics(model: Contents, trials: Sequence[Trial]) -> None:
    left, right = side_by_side("by-topic")
    with left:
        table = comparison.quality_by_topic(model, trials)
        title = title_of("Held-out words found in each topic", trials)
        caption = "Each topic has its own rotation. The further right, the better it is aligned."
        show_figure(charts.topics_figure(table), caption, title, partial(printed.draw_quality_by_topic, table))
        percents = {f"{trial.strategy.label}, %": 100 * table[trial.strategy.name] for trial in trials}
        show_downloads(table[["topic"]].rename(columns=str.title).assign(**percents), title)
    with right:
        (place, name), anchoring = _ask_topic(model), trials[0].anchoring
        with st.spinner("Trying other numbers of anchors…"):
            bench = scores.cached_bench(model, anchoring.centre)
            curves, band = comparison.curves_through(bench, trials), bench.random_band(place)
        table = comparison.comparison_table(curves, topic=place)
        caption = "Quality in this topic alone, against the number of anchors."
        title = title_of(f"Held-out words found in “{name}”", trials, at_count=False)
        draw = partial(printed.draw_quality, table, band)
        show_figure(charts.curves_figure(table, band, anchoring.count), caption, title, draw)


def show_criterion(model: Contents, trials: Sequence[Trial]) -> None:
    strategy, candidates, best, worst = scores.cached_criterion(model, trials)
    count, colour = trials[0].anchoring.count, strategy.colour
    notes = f"Criterion: {strategy.label}", describe_centring(trials[0].anchoring.centre).capitalize()
    st.markdown(
        "The paper trusts a word whose similarities to other words are the same inside the topics as in the whole "
        f"corpus. **{strategy.label}** ranks the {len(candidates.words):,} words that every topic has and that are not "
        "held out by that distance, and takes the nearest."
    )
    for column, (end, words) in zip(side_by_side("figure-2"), (("best", best), ("worst", worst)), strict=True):
        with column:
            st.subheader(f"The {end} candidates", anchor=False)
            for word, distance, densities in words:
                caption = f"**{word_link(word)}**: distance {distance:.2f}."
                title = Title(f"{word}: one of the {end} candidates", (f"Distance {distance:.2f}", *notes))
                draw = partial(printed.draw_densities, {word: densities})
                show_figure(charts.densities_figure(densities, 260), caption, title, draw)
    st.caption(
        "The paper's Figure 2: the closer a word's two curves, the better an anchor. The distance compares "
        "similarities word by word, so it also sees changes that leave the curves alike."
    )
    distribution = charts.distribution_figure(candidates, count, colour)
    frequency = charts.frequency_figure(candidates, count, colour, model.vocabulary.words)
    show_panels(side_by_side("criterion"), {"criterion": distribution, "frequency": frequency})
    anchors, correlation = min(count, len(candidates.words)), f"{candidates.frequency_correlation:+.2f}"
    show_caption(
        f"Words below the cut become the {anchors:,} anchors. The criterion's rank correlation with use is "
        f"{correlation.replace('-', '−')}, where −1 would mean that it only picks common words.",
        Title(f"The candidates' distances, and the cut at {anchors:,} anchors", notes),
        partial(printed.draw_criterion, candidates, count, colour),
    )


def show_lists(model: Contents, trials: Sequence[Trial]) -> None:
    cards = []
    for strategy, words, own, same in taken_by(model, trials):
        entries = {"Commonest" if same else "In most topics": words, "No other strategy here has": own}
        listed = "".join(
            f"<dt>{name}</dt><dd>{html_words(found[:_LISTED_ANCHORS])}</dd>"
            for name, found in entries.items()
            if found and (len(trials) > 1 or found is words)
        )
        size = f"<small>{len(words):,} words, {'the same in every topic' if same else 'differing by topic'}</small>"
        cards.append(coloured_card(strategy.colour, f"<header><b>{strategy.label}</b></header>{size}<dl>{listed}</dl>"))
    show_html("".join(cards), "ps-cards")
    caption = "The downloads list every anchor, and its number of topics."
    show_downloads(lists_table(model, trials), title_of("Anchors", trials), caption)
    if len(trials) > 1:
        overlap, width = overlap_table(trials), 260 + 130 * len(trials)
        caption = "Overlap: the share of a row's anchors that the column's strategy has too, in the same topic."
        title = title_of("Overlap of the anchors", trials)
        show_figure(charts.overlap_figure(overlap), caption, title, partial(printed.draw_overlap, overlap), width=width)


def show_changed_senses(model: Contents, trials: Sequence[Trial]) -> None:
    if len(trials) < 2:
        st.info("Choose a second strategy, to see which words get other senses under it.")
        return
    named, pair = {trial.strategy.name: trial for trial in trials}, []
    labels = {name: trial.strategy.label for name, trial in named.items()}
    menus = (("Senses by topics under", "first", trials[0]), ("and under", "second", trials[-1]))
    for column, (label, key, usual) in zip(st.columns(2), menus, strict=True):
        with column:
            pair.append(named[url.choice(label, key, labels, usual.strategy.name)])
    compared = scores.cached_differences(model, *pair)
    changed = compared[compared["Difference"] > 0].copy()
    st.markdown(
        f"Of the {len(compared):,} most polysemous words, **{len(changed):,}** are split differently."
        + (" These differ most." if len(changed) else ""),
        help="A word's difference is the chance that two of its uses share a sense under one strategy and not under "
        "the other.",
    )
    note_saved_alignment("The choice of words to compare")
    for row, word, uses, _ in changed.head(_CHANGED_WORDS).itertuples():
        for column, trial in zip(st.columns(2), pair, strict=True):
            with column:
                show_word_cards([senses := senses_under(model, trial, word)], [uses])
            listed = " | ".join(f"{sense.label} ({percent(sense.share)})" for sense in senses)
            changed.loc[row, f"Senses under {trial.strategy.label}"] = listed
    show_downloads(changed, title_of("Words that are split differently", pair))


def _ask_topic(model: Contents) -> tuple[int, str]:
    """Returns the chosen topic's place among those that have a space, and its name."""
    topics = model.trained.topics.tolist()
    topic = choose_topic("Topic", "topic", topics, topics[0], width=520)
    return topics.index(topic), model.topic_names[topic]


def _panels(count: int) -> Iterator[Any]:
    """Columns of one width, row after row. A phone stacks them, as it cannot the panels of one figure."""
    for _ in range(0, count, _PANELS_IN_A_ROW):
        yield from st.columns(min(count, _PANELS_IN_A_ROW))
