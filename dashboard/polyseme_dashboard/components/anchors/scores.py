"""The answer: which strategy aligns best, each one's score, and the button that puts it to use."""

from html import escape

import streamlit as st

from polyseme.alignment.anchor_lists import anchors_by_topic
from polyseme.alignment.anchoring import Strategy
from polyseme_dashboard import visitor
from polyseme_dashboard.components.anchors.trials import Trial, Trials
from polyseme_dashboard.components.display import dot, show_html
from polyseme_dashboard.figures.anchors_style import LOOKS


def best_first(trials: Trials) -> list[Strategy]:
    return sorted(trials, key=lambda strategy: -trials[strategy].quality.accuracy)


def verdict(trials: Trials, count: int) -> str:
    """In Markdown. It names a winner only if the held-out words leave no doubt."""
    best, *others = best_first(trials)
    quality, start = trials[best].quality, f"With {count:,} anchors,"
    if not others:
        return f"{start} **{LOOKS[best].name}** finds {quality.accuracy:.0%} of the held-out words. Choose a rival."
    if close := [other for other in others if not quality.clearly_beats(trials[other].quality)]:
        names = [f"**{LOOKS[strategy].name}**" for strategy in (best, *close)]
        listed = f"{', '.join(names[:-1])} and {names[-1]}"
        return f"{start} {listed} are too close to call: the best finds {quality.accuracy:.0%} of the held-out words."
    return (
        f"{start} **{LOOKS[best].name}** aligns best: it finds {quality.accuracy:.1%} of the held-out words, and "
        f"**{LOOKS[others[0]].name}** {trials[others[0]].quality.accuracy:.1%}."
    )


def show_scores(trials: Trials) -> None:
    for strategy in best_first(trials):
        anchoring = trials[strategy].space.anchoring
        in_use = anchoring == visitor.model().space.anchoring
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"score-{strategy}"):
            show_html(_score(strategy, trials[strategy]))
            st.button(
                "In use" if in_use else "Use this alignment",
                key=f"use-{strategy}",
                icon=":material/check:" if in_use else None,
                disabled=in_use,
                on_click=visitor.use_alignment,
                args=(anchoring,),
            )


def _score(strategy: Strategy, trial: Trial) -> str:
    look, found = LOOKS[strategy], anchors_by_topic(trial.space)
    facts = f"mean cosine {trial.quality.cosine:.2f}"
    if found.min() < trial.space.anchoring.count:
        facts += " · has only " + " to ".join(f"{count:,}" for count in sorted({found.min(), found.max()})) + " anchors"
    return (
        f'<div class="ps-odds"><header><b title="{escape(look.meaning)}">{dot(look.colour)}{look.name}</b>'
        f"<b>{trial.quality.accuracy:.1%}</b></header>"
        f'<div class="ps-bar"><i style="--colour:{look.colour};width:{trial.quality.accuracy:.1%}"></i></div>'
        f"<small>{facts}</small></div>"
    )
