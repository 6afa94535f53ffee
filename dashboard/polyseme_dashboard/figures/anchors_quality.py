"""Held-out quality: against the number of anchors, and topic by topic."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from polyseme.alignment.anchoring import Strategy
from polyseme.alignment.quality import Curve, Quality, band
from polyseme_dashboard.figures.anchors_style import LOOKS
from polyseme_dashboard.figures.style import GREY, new_figure, plain, shortened, translucent

_ACCURACY_AXIS = {"title": "Held-out words found", "tickformat": ".0%"}


def curves_figure(
    curves: Mapping[Strategy, Curve], draws: Sequence[Curve], count: int, topic: int | None = None, height: int = 350
) -> go.Figure:
    """`draws` are of random anchors, and `count` is marked. `topic` is a place in `trained.topics`."""
    counts, (worst, best) = draws[0].counts, band(draws, topic)
    traces: list[dict[str, Any]] = [
        {
            "x": np.concatenate([counts, counts[::-1]]),
            "y": np.concatenate([worst, best[::-1]]),
            "name": f"{len(draws)} random draws",
            "mode": "lines",
            "fill": "toself",
            "fillcolor": translucent(GREY, 0.3),
            "line": {"width": 0},
            "hoverinfo": "skip",
            "legendrank": 2000,
        }
    ]
    for strategy, curve in curves.items():
        look, chosen = LOOKS[strategy], curve.counts == min(count, curve.counts[-1])
        traces.append(
            {
                "x": curve.counts,
                "y": curve.of(topic),
                "name": look.name,
                "mode": "lines+markers",
                "line": {"color": look.colour, "width": 2.5, "dash": "dot" if strategy == "random" else "solid"},
                "marker": {"symbol": look.symbol, "size": np.where(chosen, 14, 7), "opacity": 1, "line": {"width": 0}},
                "hovertemplate": "%{x:,} anchors: %{y:.1%}",
            }
        )
    axis = {"title": "Anchors for each topic", "type": "log", "tickvals": counts, "tickformat": ","}
    mark = {"type": "line", "x0": count, "x1": count, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    shapes = [mark | {"line": {"color": GREY, "width": 1}}]
    return new_figure(traces, height, xaxis=axis, yaxis=_ACCURACY_AXIS, shapes=shapes)


def topics_figure(qualities: Mapping[Strategy, Quality], names: Sequence[str]) -> go.Figure:
    """A row for each topic that has a space, the best aligned on top."""
    order = np.argsort(sum(quality.topic_accuracies for quality in qualities.values()), kind="stable")
    traces = [
        {
            "x": quality.topic_accuracies[order],
            "y": np.arange(len(order)),
            "name": LOOKS[strategy].name,
            "mode": "markers",
            "marker": {"color": LOOKS[strategy].colour, "symbol": LOOKS[strategy].symbol, "size": 10},
            "text": [plain(names[topic]) for topic in order],
            "hovertemplate": "%{text}: %{x:.1%}",
        }
        for strategy, quality in qualities.items()
    ]
    rows = {
        "tickvals": np.arange(len(order)),
        "ticktext": [plain(shortened(names[topic])) for topic in order],
        "range": [-0.7, len(order) - 0.3],
        "zeroline": False,
    }
    return new_figure(traces, 120 + 20 * len(order), xaxis=_ACCURACY_AXIS, yaxis=rows)
