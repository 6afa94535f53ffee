"""Each strategy's score, its distance from the best, and the button that puts it to use."""

import html
import math
from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from polyseme.analysis.anchors import strategy_comparison as comparison
from polyseme.analysis.anchors.differences import changed_senses
from polyseme.analysis.anchors.meanings import meanings_table
from polyseme.analysis.anchors.strategy_comparison import Trial
from polyseme.analysis.anchors.words import criterion_of, outcomes
from polyseme.analysis.overview import describe_centring, describe_count
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import dot, length_bar, show_downloads, show_figure, show_html
from polyseme_dashboard.figures.anchors import curves_figure
from polyseme_pipelines.export.figures.anchors import QUALITY, draw_quality
from polyseme_pipelines.export.title import Title

_ENTRIES_SHOWN = 30
_BY_ANCHORING = {Trial: lambda trial: repr(trial.anchoring)}
_BY_STRATEGY = {Trial: lambda trial: (trial.strategy.name, trial.anchoring.centre)}

cached_bench = visitor.cached(4)(comparison.Bench)
cached_criterion = visitor.cached(20, "", _BY_STRATEGY)(criterion_of)
cached_meanings = visitor.cached(20, "Looking up the anchors' senses…", _BY_ANCHORING)(meanings_table)
cached_differences = visitor.cached(100, "Finding senses under both alignments…", _BY_ANCHORING)(changed_senses)


def usual_count(counts: list[int]) -> int:
    """The default number of anchors. It is the second smallest, since strategies differ most with few."""
    return counts[min(1, len(counts) - 1)]


def title_of(subject: str, trials: Sequence[Trial], *, at_count: bool = True) -> Title:
    """A title that names the strategies, and all the settings that they were tried under."""
    anchoring = trials[0].anchoring
    count = f"{describe_count(anchoring.count, anchoring.count)}, " if at_count else ""
    seeds = {f"Seed {trial.anchoring.seed}" for trial in trials if trial.strategy.seeded}
    strategies = "; ".join(trial.strategy.label for trial in trials)
    return Title(f"{subject} ({count}{describe_centring(anchoring.centre)})", (f"Strategies: {strategies}", *seeds))


def show_scores(trials: Sequence[Trial], caption: str) -> None:
    """Shows a bar and a button for each trial, best first. The buttons have one width, so the bars have one scale."""
    table = comparison.scores_table({trial.strategy.name: [trial] for trial in trials}, trials[0])
    for trial, row in zip(trials, table.itertuples(index=False), strict=True):
        name, in_use = trial.strategy.name, trial.anchoring == visitor.model().space.anchoring
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"score-{name}"):
            with st.container():
                show_html(_score(trial, *row[-3:]))
            st.button(
                "In use" if in_use else "Use this alignment",
                key=f"use-{name}",
                icon=":material/check:" if in_use else None,
                disabled=in_use,
                width=160,
                on_click=visitor.use_alignment,
                args=(trial.anchoring,),
            )
    show_downloads(table, title_of("Held-out words found", trials), caption)


def show_curves(bench: comparison.Bench, trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    """Draws quality against the number of anchors, and returns the curves."""
    with st.spinner("Trying other numbers of anchors…"):
        curves, band = comparison.curves_through(bench, trials), bench.random_band()
    table, title = comparison.comparison_table(curves), title_of(QUALITY.heading, trials, at_count=False)
    show_figure(
        curves_figure(table, band, trials[0].anchoring.count),
        f"Higher is better. {bench.held_out:,} **held-out words** are never anchors; one is *found* "
        "when the alignment carries it from a topic to its own place in the global space.",
        title,
        partial(draw_quality, table, band),
        help=f"That is, when its own global vector is the nearest of {bench.rivals:,} to its aligned topic vector. "
        f"The share is over all topics. The grey band runs from the worst to the best of {comparison.RANDOM_DRAWS} "
        "draws of random anchors.",
    )
    return curves


def show_review(words: Sequence[str], review: pd.DataFrame) -> None:
    """The words taken from a pasted list, and what became of each entry."""
    show_html(f"<small><b>{len(words):,} words taken:</b> {_first_of(words)}</small>")
    grouped = outcomes(review)
    with st.expander("Your list. " + " · ".join(f"{name.capitalize()}: {len(own):,}" for name, own in grouped.items())):
        lines = (f"<dt>{name}</dt><dd>{_first_of(own)}</dd>" for name, own in grouped.items())
        show_html(f"<dl>{''.join(lines)}</dl>", "ps-card")
        show_downloads(review, "Your list of anchors", "The downloads have every entry.")


def _first_of(entries: Sequence[str]) -> str:
    return html.escape(", ".join(entries[:_ENTRIES_SHOWN])) + (" …" if len(entries) > _ENTRIES_SHOWN else "")


def _score(trial: Trial, gap: float, low: float, high: float) -> str:
    """A trial's score as HTML. `gap` is its difference from the best, and NaN for the best itself."""
    strategy, found = trial.strategy, trial.quality.accuracy
    facts = ("has only " if trial.used[0] < trial.anchoring.count else "") + describe_count(*trial.used)
    if not math.isnan(gap):
        interval = "" if math.isnan(low) else f" [{low:z.1f}, {high:z.1f}]"
        facts += f" · {gap:z.1f}{interval} points".replace("-", "−")
    name = f'<b title="{html.escape(strategy.meaning)}">{dot(strategy.colour)}{strategy.label}</b>'
    bar = length_bar((strategy.colour, found))
    return f'<div class="ps-odds"><header>{name}<b>{found:.1%}</b></header>{bar}<small>{facts}</small></div>'
