"""Zooming and clicking on the map, both of which the browser does alone."""

import html
import math
from contextlib import suppress
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from polyseme_dashboard import url
from polyseme_dashboard.components.text import page_url

# Plotly's own "Reset axes" would return to the URL's zoom, and not to the whole map.
MAP_TOOLS = {
    "displayModeBar": True,
    "modeBarButtonsToRemove": ["toImage", "select2d", "lasso2d", "resetScale2d"],
    "doubleClick": "autosize",
}
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def zoomed(figure: go.Figure) -> go.Figure:
    """As the URL has it. A zoom that makes no sense leaves the whole map."""
    with suppress(ValueError):
        left, right, bottom, top = ends = list(map(float, url.get("zoom").split("_")))
        if all(map(math.isfinite, ends)) and left < right and bottom < top:
            figure.update_layout(xaxis_range=[left, right], yaxis_range=[bottom, top])
    return figure


def listen_to_the_map() -> None:
    word_page = f'<span data-word-page="{html.escape(page_url("word"))}"></span>'
    st.html(f"{word_page}<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)
