"""A point for each use of a word."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.word.use_picture import UsePicture
from polyseme.corpus.stream import Line
from polyseme_dashboard.figures.style import new_figure, plain, topic_symbol
from polyseme_pipelines.export.looks import sense_colour

_CHARACTERS_A_SIDE = 45


def uses_figure(picture: UsePicture, groups: np.ndarray, names: Mapping[int, str], opacities: np.ndarray) -> go.Figure:
    """A point's `customdata` is its place in the picture."""
    traces = []
    for number, name in names.items():
        own = np.flatnonzero(groups == number)
        look = {"color": sense_colour(number), "symbol": topic_symbol(max(number, 0)), "opacity": opacities[own]}
        traces.append(
            go.Scatter(
                x=picture.places[own, 0].round(3),
                y=picture.places[own, 1].round(3),
                mode="markers",
                name=plain(name),
                marker=look | {"size": 7, "line": {"width": 0}},
                customdata=own.tolist(),
                text=[_hover(picture.lines[point]) for point in own],
                hovertemplate="%{text}<extra></extra>",
            )
        )
    hidden = {"visible": False}
    return new_figure(traces, 440, xaxis=hidden, yaxis=hidden, showlegend=False, dragmode="lasso", hovermode="closest")


def _hover(line: Line) -> str:
    before, after = line.before[-_CHARACTERS_A_SIDE:], line.after[:_CHARACTERS_A_SIDE]
    return " ".join(f"{plain(before)}<b>{plain(line.word)}</b>{plain(after)}".split())
