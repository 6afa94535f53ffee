"""Bi-RAE's figures: the evolved vector's path, a score for each sense, and the training curve."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.method.birae_path import PathStep, Plane
from polyseme.senses.sense import Sense
from polyseme_dashboard.figures.style import new_figure, plain, plain_lines
from polyseme_pipelines.export.looks import GREY, colour_of


def path_figure(
    plane: Plane, senses: Sequence[Sense], steps: Sequence[PathStep], nearest: Sequence[int], height: int
) -> go.Figure:
    """Draws the vector's path among the senses. `nearest` has the number of each step's nearest sense."""
    x, y = plane.path.T
    arrow = {"symbol": "arrow", "angleref": "previous", "size": 11, "standoff": 12, "color": GREY}
    path = {"x": x, "y": y, "mode": "lines+markers", "line": {"color": GREY, "width": 1.5}, "marker": arrow}
    numbered = {"mode": "markers+text", "hoverinfo": "text", "showlegend": False}
    start = {"x": x[:1], "y": y[:1], "text": ["start"], "hovertext": "Before any sentence"}
    after_sentences = {
        "x": x[1:],
        "y": y[1:],
        "text": [str(number) for number in range(1, len(x))],
        "textfont": {"color": "black"},
        "marker": {"color": [colour_of(number) for number in nearest], "size": 24},
        "hovertext": [plain(", ".join(step.neighbours)) for step in steps],
    }
    traces = [
        path | {"hoverinfo": "skip", "showlegend": False},
        numbered | start | {"textposition": "bottom center", "marker": {"color": GREY, "size": 11}},
        numbered | after_sentences,
    ]
    for number, (point, sense) in enumerate(zip(plane.senses, senses, strict=True)):
        star = {"mode": "markers", "marker": {"color": colour_of(number), "symbol": "star", "size": 22}}
        tooltip = {"hovertext": plain(", ".join(sense.neighbours[:6])), "hoverinfo": "text"}
        legend = {"name": plain_lines(sense.label), "showlegend": True}
        traces.append({"x": point[:1], "y": point[1:]} | star | legend | tooltip)
    return new_figure(traces, height, xaxis={"visible": False}, yaxis={"visible": False, "scaleanchor": "x"})


def sense_bars(senses: Sequence[Sense], values: np.ndarray) -> go.Figure:
    """A bar for each sense's value, which is 1 at most."""
    bars = go.Bar(
        x=values,
        orientation="h",
        marker_color=[colour_of(number) for number in range(len(senses))],
        text=[f"{value:.2f}" for value in values],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    labels = {"tickvals": list(range(len(senses))), "ticktext": [plain_lines(sense.label, 28) for sense in senses]}
    figure = new_figure([bars], 60 + 36 * len(senses), yaxis=labels | {"autorange": "reversed"})
    return figure.update_xaxes(visible=False, range=[min(values.min() - 0.2, 0) if values.min() < 0 else 0, 1.2])


def curve_figure(losses: Sequence[float], words_seen: int) -> go.Figure:
    """Draws the loss in training. `losses` are means over equal parts of the run."""
    seen = np.linspace(0, words_seen, len(losses) + 1)[1:]
    line = go.Scatter(x=seen, y=losses, line_color=GREY, hovertemplate="%{y:.4g}<extra></extra>")
    return new_figure([line], 260, xaxis_title="Words seen", yaxis_title="Loss")
