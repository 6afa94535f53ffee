"""Each strategy's score, its distance from the best, and the button that puts it to use."""

import math
from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from polyseme.analysis.anchors.choices import anchoring_of, describe_count
from polyseme.analysis.anchors.strategy_comparison import Trial, difference
from polyseme.analysis.anchors.words import outcomes
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import dot, show_downloads, show_html

_ENTRIES_SHOWN = 30


def show_scores(trials: Sequence[Trial]) -> None:
    """Best first. The buttons have one width and never wrap, so that the bars beside them have one scale."""
    for trial in trials:
        name, in_use = trial.strategy.name, trial.anchoring == anchoring_of(visitor.model())
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"score-{name}"):
            with st.container():
                show_html(_score(trial, trials[0]))
            st.button(
                "In use" if in_use else "Use this alignment",
                key=f"use-{name}",
                icon=":material/check:" if in_use else None,
                disabled=in_use,
                width=160,
                on_click=visitor.use_alignment,
                args=(trial.anchoring,),
            )


def show_review(review: pd.DataFrame) -> None:
    """What became of each entry of a pasted list."""
    grouped = outcomes(review)
    with st.expander("Your list. " + " · ".join(f"{name.capitalize()}: {len(own):,}" for name, own in grouped.items())):
        lines = (
            f"<dt>{name}</dt><dd>{escape(', '.join(own[:_ENTRIES_SHOWN]))}{' …' * (len(own) > _ENTRIES_SHOWN)}</dd>"
            for name, own in grouped.items()
        )
        show_html(f"<dl>{''.join(lines)}</dl>", "ps-card")
        show_downloads(review, "your list", "The downloads have every entry.")


def _score(trial: Trial, best: Trial) -> str:
    strategy, found = trial.strategy, trial.quality.accuracy
    facts = "has only " * (trial.used[0] < trial.anchoring.count) + describe_count(*trial.used)
    if trial is not best:
        gap, low, high = (100 * share for share in difference(trial, best))
        interval = "" if math.isnan(low) else f" [{low:z.1f}, {high:z.1f}]"
        facts += f" · {gap:z.1f}{interval} points".replace("-", "−")
    return (
        f'<div class="ps-odds"><header><b title="{escape(strategy.meaning)}">{dot(strategy.colour)}{strategy.label}</b>'
        f"<b>{found:.1%}</b></header>"
        f'<div class="ps-bar"><i style="--colour:{strategy.colour};width:{found:.1%}"></i></div>'
        f"<small>{facts}</small></div>"
    )
