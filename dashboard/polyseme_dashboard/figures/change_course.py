"""A word's course over the groups, as a row of small bars in HTML."""

import html
from collections.abc import Sequence

import numpy as np

from polyseme.analysis.change.evidence import Evidence
from polyseme_pipelines.export.looks import GREY, PALETTE

# These are unlike the first senses' colours, since they stand for what fell and what rose, whichever senses those are.
SIDE_COLOURS = PALETTE[6], PALETTE[7]

_MOST_BARS = 50
_THIN = 8


def course_html(evidence: Evidence, labels: Sequence[str], *, ordered: bool) -> str:
    """A bar has the uses that fell at its top, those that rose at its foot, and any others between them."""
    groups = np.arange(len(labels))
    if not ordered:
        groups = np.sort(np.argsort(-evidence.sampled, kind="stable")[:_MOST_BARS])
    bars = []
    for group in groups.tolist():
        (fallen, risen), said, style = evidence.course[group], f"{labels[group]}: no uses", ""
        if evidence.sampled[group]:
            said = f"{labels[group]}: {evidence.moves[0].label} {fallen:.0%}; {evidence.moves[1].label} {risen:.0%}"
            stops = f"{SIDE_COLOURS[1]} {risen:.0%},{GREY}44 0 {1 - fallen:.0%},{SIDE_COLOURS[0]} 0"
            faint = ";opacity:0.35" if evidence.sampled[group] < _THIN else ""
            style = f"background:linear-gradient(to top,{stops}){faint}"
        bars.append(f'<i title="{html.escape(said)}" style="{style}"></i>')
    said = html.escape(f"{evidence.word}, from {labels[groups[0]]} to {labels[groups[-1]]}")
    gap = 1 if len(groups) <= _MOST_BARS else 0
    return f'<div class="ps-course" role="img" aria-label="{said}" style="gap:{gap}px">{"".join(bars)}</div>'
