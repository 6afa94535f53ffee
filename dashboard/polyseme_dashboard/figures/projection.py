"""Figure 3: words' topic vectors in the plane, with an ellipse over each word."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.anchors.projection import Ellipse, Projection
from polyseme.senses.sense import Sense
from polyseme_dashboard.figures.style import framed_figure, plain, sense_colour, text_width, translucent
from polyseme_pipelines.export.looks import GREY, PALETTE, shortened

MAX_WORDS = len(PALETTE)

# For each word's id, its ellipses.
Ellipses = Mapping[int, Sequence[Ellipse]]

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "star", "triangle-down")
# In pixels: the legend in the narrowest column, a row of it, and an entry's symbol.
_LEGEND_WIDTH, _LEGEND_ROW, _LEGEND_SYMBOL = 320, 20, 40


def shared_reach(panels: Sequence[tuple[Projection, Ellipses]]) -> float:
    """How far from the origin the axes must go for all the panels to have one scale."""
    outlines = [ellipse.outline() for _, ellipses in panels for own in ellipses.values() for ellipse in own]
    return 1.05 * max(float(np.abs(np.vstack([*outlines, *(panel.places for panel, _ in panels)])).max()), 0.1)


def projection_figure(
    projection: Projection,
    ellipses: Ellipses,
    spellings: Sequence[str],
    topic_names: Sequence[str],
    reach: float,
    senses: Sequence[Sense],
    sense_of_topic: Mapping[int, int],
) -> go.Figure:
    """One panel, whose axes run from `-reach` to `reach`. `senses` are the first word's."""
    traces = projection_traces(projection, ellipses, spellings, topic_names, sense_of_topic)
    labels = [shortened(sense.label, 16) for sense in senses]
    traces += [
        {"x": [None], "y": [None], "mode": "markers", "name": plain(label)}
        | {"marker": {"color": sense_colour(number), "size": 10}}
        for number, label in enumerate(labels)
    ]
    axes = [
        {"title": f"{ordinal} component, {share:.0%} of the variance", "range": [-reach, reach], "zeroline": False}
        | {"showgrid": False, "showline": True, "constrain": "domain"}
        for ordinal, share in zip(("First", "Second"), projection.explained, strict=True)
    ]
    legend = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom", "tracegroupgap": 0}
    yaxis = axes[1] | {"scaleanchor": "x"}
    entries = [*(spellings[word] for word in ellipses), *labels]
    in_a_row = max(1, _LEGEND_WIDTH // (_LEGEND_SYMBOL + max(map(text_width, entries))))
    bottom = 72 + _LEGEND_ROW * math.ceil(len(entries) / in_a_row)
    return framed_figure(traces, 400 + bottom, left=72, bottom=bottom, xaxis=axes[0], yaxis=yaxis, legend=legend)


def projection_traces(
    projection: Projection,
    ellipses: Ellipses,
    spellings: Sequence[str],
    topic_names: Sequence[str],
    sense_of_topic: Mapping[int, int] | None = None,
) -> list[dict[str, Any]]:
    """`spellings` is the vocabulary's words. A word's colour and symbol follow its place in `ellipses`.

    With `sense_of_topic`, the first word's points take its senses' colours, and the others are grey.
    """
    colours = (GREY,) if sense_of_topic else PALETTE
    traces: list[dict[str, Any]] = []
    for number, (word, own) in enumerate(ellipses.items()):
        colour, name = colours[number % len(colours)], plain(spellings[word])
        places, topics = projection.places[projection.words == word], projection.topics[projection.words == word]
        tips = [f"<b>{name}</b> in {plain(topic_names[topic])}" for topic in topics]
        marker = {"color": colour, "size": 7, "symbol": _SYMBOLS[number % len(_SYMBOLS)]}
        if sense_of_topic and not number:
            # The legend shows the first point's colour, so a grey one that is nowhere goes first.
            places, tips = np.vstack([np.full_like(places[:1], np.nan), places]), ["", *tips]
            marker |= {"color": [colour, *(sense_colour(sense_of_topic[topic]) for topic in topics)], "size": 10}
        outline = np.vstack([np.vstack([ellipse.outline(), [np.nan, np.nan]]) for ellipse in own]).astype(np.float32)
        traces += [
            {
                "x": outline[:, 0],
                "y": outline[:, 1],
                "mode": "lines",
                "fill": "toself",
                "fillcolor": translucent(colour, 0.07 if sense_of_topic else 0.12),
                "line": {"color": colour, "width": 2 if sense_of_topic and not number else 1},
                "legendgroup": name,
                "showlegend": False,
                "hoverinfo": "skip",
            },
            {
                "x": places[:, 0],
                "y": places[:, 1],
                "mode": "markers",
                "name": name,
                "legendgroup": name,
                "marker": marker,
                "hovertext": tips,
                "hoverinfo": "text",
            },
        ]
    return traces
