"""Colours, safe text and the layout that every figure shares."""

import html
from typing import Any

import plotly.graph_objects as go

from polyseme_pipelines.export.looks import PALETTE, wrapped

# style.css gives text of this grey the page's own colour, in either theme.
PAGE_INK = "#808080"

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "star")
_MARGIN = {"l": 10, "r": 10, "t": 30, "b": 10}


def topic_symbol(topic: int) -> str:
    """A topic's marker, which tells apart the topics that share a colour."""
    return _SYMBOLS[topic // len(PALETTE) % len(_SYMBOLS)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str) -> str:
    """Escapes text for Plotly, which would interpret tags, entities, `$` and `%{}`."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%", "&#37;")


def plain_lines(text: str, width: int = 34) -> str:
    """Escapes and wraps text for a title or a legend."""
    return plain(wrapped(text, width)).replace("\n", "<br>")


def new_figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    """A figure with tight margins, and the legend at the foot, clear of the toolbar at the top."""
    legend = {"orientation": "h", "x": 0, "xref": "container", "y": 0, "yref": "container", "yanchor": "bottom"}
    return go.Figure(traces, {"height": height, "margin": _MARGIN, "legend": legend} | layout)


class QuickFigure(go.Figure):
    """A figure for the Word page, which can only be shown. Its margins are given, in pixels, and it is not validated.

    Plotly would measure every label to find the margins and then draw again, and its validation takes as long as all
    the rest of the page. Streamlit asks a figure only for `to_dict`, so shorthand such as `line_width` does not work.
    """

    def __init__(self, traces: list[dict[str, Any]], margin: dict[str, float], **layout: Any) -> None:
        axes = {axis: layout[axis] | {"automargin": False, "ticklabeloverflow": "allow"} for axis in ("xaxis", "yaxis")}
        self._spec = {"data": traces, "layout": layout | axes | {"margin": _MARGIN | margin | {"autoexpand": False}}}

    def to_dict(self) -> dict[str, Any]:
        return self._spec
