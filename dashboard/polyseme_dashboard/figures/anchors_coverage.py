"""Where a strategy's anchors lie, and how far they reach into each direction."""

import pandas as pd
import plotly.graph_objects as go

from polyseme.alignment.strategy import Strategy
from polyseme_dashboard.figures.anchors_quality import strategy_trace
from polyseme_dashboard.figures.style import new_figure, plain, translucent
from polyseme_pipelines.export.looks import GREY


def reach_figure(reach: pd.DataFrame) -> go.Figure:
    traces = [
        strategy_trace(name, 0)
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
