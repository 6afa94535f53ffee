"""Colours, safe text and the layout that every figure shares."""

import html
from typing import Any

import plotly.graph_objects as go

from polyseme_pipelines.export.looks import PALETTE, wrapped

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "star")
_MARGIN = {"l": 10, "r": 10, "t": 30, "b": 10}


def topic_colour(topic: int) -> str:
    """There are more topics than safe colours: `topic_symbol` tells apart those that share one."""
    return PALETTE[topic % len(PALETTE)]


def topic_symbol(topic: int) -> str:
    return _SYMBOLS[topic // len(PALETTE) % len(_SYMBOLS)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str) -> str:
    """Plotly reads tags, entities, `$` and `%{}` in its text; this makes them characters."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%", "&#37;")


def plain_lines(text: str, width: int = 34) -> str:
    """As `plain`, and wrapped, for a title or a legend."""
    return plain(wrapped(text, width)).replace("\n", "<br>")


def new_figure(traces: list[Any], height: int = 380, **layout: Any) -> go.Figure:
    """With tight margins, and the legend at the foot, clear of the toolbar at the top."""
    shared = {
        "height": height,
        "margin": _MARGIN,
        "legend": {"orientation": "h", "x": 0, "xref": "container", "y": 0, "yref": "container", "yanchor": "bottom"},
    }
    return go.Figure(traces, shared | layout)


def framed_figure(
    traces: list[Any], height: int, *, left: float, bottom: float, right: float = _MARGIN["r"], **layout: Any
) -> go.Figure:
    """With margins given in pixels. To find them itself, Plotly measures every label and then draws again."""
    unmeasured = {"automargin": False, "ticklabeloverflow": "allow"}
    axes = {axis: layout.get(axis, {}) | unmeasured for axis in ("xaxis", "yaxis")}
    margin = _MARGIN | {"l": left, "r": right, "b": bottom, "autoexpand": False}
    return new_figure(traces, height, margin=margin, **layout | axes)
