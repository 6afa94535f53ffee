"""The heat map of the cosines between a word's topic vectors."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.topics.topic_views import TopicViews
from polyseme_dashboard.figures.style import PAGE_INK, QuickFigure, plain
from polyseme_pipelines.export.looks import colour_of, shortened

# Translucent, so that a low cosine fades into either theme's background.
_SCALE = [[0, "rgba(136,119,221,0.03)"], [0.5, "rgba(136,119,221,0.3)"], [1, "rgba(126,104,224,1)"]]
_MOST_WITH_NUMBERS = 8
_MOST_WITH_NAMES = 32
_LABEL_SIZE = 11


def cosines_figure(views: TopicViews, topic_names: Sequence[str]) -> go.Figure:
    """Draws the cosines as a heat map, with each sense's block outlined in its colour."""
    size, names = len(views.topics), [topic_names[topic] for topic in views.topics]
    safe = list(map(plain, names))
    # The diagonal says nothing, and would leave the rest pale.
    cosines = np.where(np.eye(size), np.nan, views.cosines.round(2))
    heat = {
        "type": "heatmap",
        "z": cosines,
        "zmin": 0,
        "zmax": float(np.nanmax(cosines, initial=0.3)),
        "hoverongaps": False,
        "xgap": 1,
        "ygap": 1,
        "colorscale": _SCALE,
        "colorbar": {"thickness": 10, "len": 0.5, "outlinewidth": 0},
        "text": [[f"{row}<br>{column}" for column in safe] for row in safe],
        "hovertemplate": "%{text}<br><b>cosine %{z:.2f}</b><extra></extra>",
        "texttemplate": "%{z:.2f}" if size <= _MOST_WITH_NUMBERS else "",
        "textfont": {"size": 11, "color": PAGE_INK},
    }
    senses, starts = np.unique(views.senses, return_index=True)
    edges = np.append(starts, size) - 0.5
    blocks = [
        {"type": "rect", "x0": low, "y0": low, "x1": high, "y1": high, "line": {"color": colour_of(n), "width": 3}}
        for n, (low, high) in zip(senses.tolist(), pairwise(edges), strict=True)
    ]
    labels, labelled = [shortened(name, 24) for name in names], size <= _MOST_WITH_NAMES
    rows = {
        "tickvals": list(range(size)),
        "ticktext": list(map(plain, labels)),
        "showticklabels": labelled,
        "tickfont": {"size": _LABEL_SIZE},
        "autorange": "reversed",
        "showgrid": False,
        "zeroline": False,
        "fixedrange": True,
    }
    height = min(max(32 * size + 60, 220), 560)
    left = 10 + (max(map(_width, labels)) * _LABEL_SIZE if labelled else 0)
    columns = {"visible": False, "fixedrange": True}
    return QuickFigure([heat], {"l": left, "r": 56}, height=height, shapes=blocks, xaxis=columns, yaxis=rows)


def _width(text: str) -> float:
    """Estimates the text's width, in units of the font's size. The reader's font is not known."""
    return sum(1 if unicodedata.east_asian_width(one) in "WF" else 0.7 if one.isupper() else 0.53 for one in text)
