"""Bi-RAE's figures: the evolved vector's path, a score for each sense, and the training curve."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.method.birae_path import PathStep, Plane
from polyseme.senses.sense import Sense
from polyseme_dashboard.figures.style import new_figure, plain, plain_lines
from polyseme_pipelines.export.looks import GREY, sense_colour


def path_figure(
    plane: Plane, senses: Sequence[Sense], steps: Sequence[PathStep], nearest: Sequence[int], height: int
) -> go.Figure:
    """`nearest` has the number of each step's nearest sense."""
    x, y = plane.path.T
    arrow = {"symbol": "arrow", "angleref": "previous", "size": 11, "standoff": 12, "color": GREY}
    traces = [
        go.Scatter(x=x, y=y, line={"color": GREY, "width": 1.5}, marker=arrow, mode="lines+markers", hoverinfo="skip"),
        go.Scatter(
            x=x[:1],
            y=y[:1],
            mode="markers+text",
            text=["start"],
            textposition="bottom center",
            marker={"color": GREY, "size": 11},
            hovertext="Before any sentence",
            hoverinfo="text",
        ),
        go.Scatter(
            x=x[1:],
            y=y[1:],
            mode="markers+text",
            text=[str(number) for number in range(1, len(x))],
            textfont={"color": "black"},
            marker={"color": [sense_colour(number) for number in nearest], "size": 24},
            hovertext=[plain(", ".join(step.neighbours)) for step in steps],
            hoverinfo="text",
        ),
    ]
    traces += [
        go.Scatter(
            x=point[:1],
            y=point[1:],
            mode="markers",
            name=plain_lines(sense.label),
            showlegend=True,
            marker={"color": sense_colour(number), "symbol": "star", "size": 22},
            hovertext=plain(", ".join(sense.neighbours[:6])),
            hoverinfo="text",
        )
        for number, (point, sense) in enumerate(zip(plane.senses, senses, strict=True))
    ]
    for trace in traces[:3]:
        trace.showlegend = False
    return new_figure(traces, height, xaxis={"visible": False}, yaxis={"visible": False, "scaleanchor": "x"})


def sense_bars(senses: Sequence[Sense], values: np.ndarray, number_format: str) -> go.Figure:
    """For values of 1 at most."""
    bars = go.Bar(
        x=values,
        orientation="h",
        marker_color=[sense_colour(number) for number in range(len(senses))],
        text=[format(value, number_format) for value in values],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    labels = {"tickvals": list(range(len(senses))), "ticktext": [plain_lines(sense.label, 28) for sense in senses]}
    figure = new_figure([bars], 60 + 36 * len(senses), yaxis=labels | {"autorange": "reversed"})
    return figure.update_xaxes(visible=False, range=[min(values.min() - 0.2, 0) if values.min() < 0 else 0, 1.2])


def curve_figure(losses: Sequence[float], words_seen: int) -> go.Figure:
    """`losses` are means over equal parts of the run."""
    seen = np.linspace(0, words_seen, len(losses) + 1)[1:]
    line = go.Scatter(x=seen, y=losses, line_color=GREY, hovertemplate="%{y:.4g}<extra></extra>")
    return new_figure([line], 260, xaxis_title="Words seen", yaxis_title="Loss")
