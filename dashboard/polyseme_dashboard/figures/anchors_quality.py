"""Strategies compared: their quality on held-out words, and where their anchors lie and reach."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polyseme.alignment.strategies import strategy_named
from polyseme.alignment.strategy import Strategy
from polyseme.analysis.anchors.strategy_comparison import RANDOM_DRAWS
from polyseme_dashboard.figures.style import new_figure, plain, translucent
from polyseme_pipelines.export.looks import GREY, shortened

_ACCURACY_AXIS = {"title": "Held-out words found", "tickformat": ".0%"}


def _strategy_trace(name: str, size: float | np.ndarray) -> dict[str, Any]:
    strategy = strategy_named(name)
    return {
        "name": strategy.label,
        "line": {"color": strategy.colour, "width": 2.5, "dash": "dot" if strategy.dotted else "solid"},
        "marker": {"color": strategy.colour, "symbol": strategy.marker, "size": size, "opacity": 1, "line_width": 0},
    }


def curves_figure(comparison: pd.DataFrame, band: pd.DataFrame, count: int) -> go.Figure:
    """From a `comparison_table` and a `random_band`. The points at `count` anchors asked for are large."""
    traces: list[dict[str, Any]] = [
        {
            "x": np.concatenate([band["anchors"], band["anchors"][::-1]]),
            "y": np.concatenate([band["worst"], band["best"][::-1]]),
            "name": f"{RANDOM_DRAWS} random draws",
            "mode": "lines",
            "fill": "toself",
            "fillcolor": translucent(GREY, 0.3),
            "line": {"width": 0},
            "hoverinfo": "skip",
            "legendrank": 2000,
        }
    ]
    traces += [
        _strategy_trace(name, np.where(rows["anchors_asked"] == count, 14, 7))
        | {"x": rows["most_anchors"], "y": rows["found"], "mode": "lines+markers"}
        | {"hovertemplate": "%{x:,} anchors: %{y:.1%}"}
        for name, rows in comparison.groupby("strategy", sort=False)
    ]
    axis = {"title": "Anchors used for each topic", "type": "log", "tickvals": band["anchors"], "tickformat": ","}
    return new_figure(traces, 340, xaxis=axis, yaxis=_ACCURACY_AXIS)


def topics_figure(table: pd.DataFrame) -> go.Figure:
    """A row of points for each topic of a `quality_by_topic`."""
    rows, names = np.arange(len(table)), list(map(plain, table["topic"]))
    traces = [
        _strategy_trace(name, 10)
        | {"x": table[name], "y": rows, "mode": "markers", "text": names, "hovertemplate": "%{text}: %{x:.1%}"}
        for name in table.columns[1:]
    ]
    labels = [plain(shortened(name, 22)) for name in table["topic"]]
    axis = {"tickvals": rows, "ticktext": labels, "range": [len(table) - 0.3, -0.7], "zeroline": False}
    return new_figure(traces, 150 + 20 * len(table), xaxis=_ACCURACY_AXIS, yaxis=axis)


def reach_figure(reach: pd.DataFrame) -> go.Figure:
    traces = [
        _strategy_trace(name, 0)
        | {"x": reach["direction"], "y": reach[name], "mode": "lines", "hovertemplate": "direction %{x}: %{y:.3f}"}
        for name in reach.columns[1:]
    ]
    strength = {"title": "Reach; 1 is an even share", "type": "log", "dtick": 1}
    return new_figure(traces, 340, xaxis={"title": "Directions, strongest first"}, yaxis=strength)


def places_figure(places: pd.DataFrame, strategy: Strategy) -> go.Figure:
    words, anchors = (places[places["strategy"] == name] for name in ("", strategy.name))
    traces = [
        {"type": "histogram2dcontour", "x": words["x"], "y": words["y"], "showscale": False, "hoverinfo": "skip"}
        | {"colorscale": [[0, translucent(GREY, 0)], [1, translucent(GREY, 0.6)]], "line": {"width": 0}},
        {"x": anchors["x"], "y": anchors["y"], "mode": "markers", "marker": {"color": strategy.colour, "size": 5}}
        | {"hovertext": list(map(plain, anchors["word"])), "hoverinfo": "text"},
    ]
    x, y = ({"visible": False, "range": [places[axis].min() - 0.03, places[axis].max() + 0.03]} for axis in "xy")
    title = {"text": strategy.label, "font": {"size": 15}}
    return new_figure(traces, 280, title=title, showlegend=False, xaxis=x, yaxis=y | {"scaleanchor": "x"})
