"""A word's course over the groups, as a row of small bars in HTML."""

import html
from collections.abc import Sequence

import numpy as np

from polyseme.analysis.change.evidence import Evidence
from polyseme_pipelines.export.looks import PALETTE

# Unlike the colours of the first senses, since a side is no sense.
SIDE_COLOURS = PALETTE[6], PALETTE[7]

_MOST_BARS = 50
_THIN = 8


def course_html(evidence: Evidence, labels: Sequence[str], *, ordered: bool) -> str:
    """Each bar is divided between the uses that are like the first side's and those like the second's."""
    groups = np.arange(len(labels))
    if not ordered:
        groups = np.sort(np.argsort(-evidence.sampled, kind="stable")[:_MOST_BARS])
    bars = []
    for group in groups.tolist():
        share, said, style = evidence.course[group], f"{labels[group]}: no uses", ""
        if evidence.sampled[group]:
            said = f"{labels[group]}: {share:.0%} like {evidence.sides[1]}"
            style = f"background:linear-gradient(to top,{SIDE_COLOURS[1]} {share:.0%},{SIDE_COLOURS[0]} 0)"
            style += ";opacity:0.35" * int(evidence.sampled[group] < _THIN)
        bars.append(f'<i title="{html.escape(said)}" style="{style}"></i>')
    said = html.escape(f"{evidence.word}, from {labels[groups[0]]} to {labels[groups[-1]]}")
    gap = 1 if len(groups) <= _MOST_BARS else 0
    return f'<div class="ps-course" role="img" aria-label="{said}" style="gap:{gap}px">{"".join(bars)}</div>'
