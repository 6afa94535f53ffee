"""Anchor strategies compared: their quality, where their anchors lie and reach, and the paper's criterion."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polyseme.alignment.anchoring import Candidates, Strategy
from polyseme.alignment.strategies import strategy_named
from polyseme.analysis.anchors.densities import Densities
from polyseme.analysis.anchors.strategy_comparison import RANDOM_DRAWS
from polyseme_dashboard.figures.style import QuickFigure, new_figure, plain, translucent
from polyseme_pipelines.export.figures.anchors import BINS, DISTANCE
from polyseme_pipelines.export.looks import GREY, PALETTE, shortened

_ACCURACY_AXIS = {"title": "Held-out words found", "tickformat": ".0%"}
_CUT = {"line_dash": "dash", "line_width": 1.5}
_MOST_POINTS = 3000


def _strategy_trace(name: str, size: float | np.ndarray) -> dict[str, Any]:
    strategy = strategy_named(name)
    return {
        "name": strategy.label,
        "line": {"color": strategy.colour, "width": 2.5, "dash": "dot" if strategy.dotted else "solid"},
        "marker": {"color": strategy.colour, "symbol": strategy.marker, "size": size, "opacity": 1, "line_width": 0},
    }


def curves_figure(comparison: pd.DataFrame, band: pd.DataFrame, count: int) -> go.Figure:
    """Draws a `comparison_table` over a `random_band`. The points for `count` anchors are large."""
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


def densities_figure(densities: Densities, height: int = 320) -> go.Figure:
    """Figure 2: a word's two densities of similarity."""
    curves = (
        ("Global space", densities.in_global, GREY, "dash"),
        ("Topic spaces, mean", densities.in_topics, PALETTE[-1], "solid"),
    )
    traces = [
        {"x": densities.cosines, "y": density, "name": name, "hovertemplate": "cosine %{x:.2f}: %{y:.2f}"}
        | {"line": {"color": colour, "dash": dash}, "fill": "tozeroy", "fillcolor": translucent(colour, 0.18)}
        for name, density, colour, dash in curves
    ]
    xaxis = {"title": {"text": "Cosine with the words that all spaces share", "standoff": 10}}
    legend = {"orientation": "h", "x": 0, "y": 0.98, "yanchor": "bottom"}
    yaxis = {"title": {"text": "Density", "standoff": 10}}
    return QuickFigure(traces, {"l": 64, "b": 60}, height=height, xaxis=xaxis, yaxis=yaxis, legend=legend)


def distribution_figure(candidates: Candidates, count: int, colour: str) -> go.Figure:
    edges, cut = np.histogram_bin_edges(candidates.distances, BINS), candidates.cut(count)
    traces = [
        {
            "type": "bar",
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": np.histogram(candidates.distances[part], edges)[0],
            "name": name,
            "marker": {"color": shade},
            "hovertemplate": "%{y:,} words near %{x:.2f}",
        }
        for name, part, shade in _sides(count, colour)
    ]
    figure = new_figure(traces, 360, barmode="stack", bargap=0.08, xaxis_title=DISTANCE, yaxis_title="Words")
    label = {"annotation_text": f"cut at {cut:.2f}", "annotation_position": "top left"}
    return figure.add_vline(cut, line_color=colour, **_CUT, **label)


def frequency_figure(candidates: Candidates, count: int, colour: str, spellings: Sequence[str]) -> go.Figure:
    """Each candidate's distance against its uses. Of very many, an even sample is drawn."""
    step, cut = -(-len(candidates.words) // _MOST_POINTS), candidates.cut(count)
    traces = [
        {
            "x": candidates.counts[part][::step],
            "y": candidates.distances[part][::step],
            "name": name,
            "mode": "markers",
            "marker": {"color": shade, "size": 4},
            "text": [plain(spellings[word]) for word in candidates.words[part][::step]],
            "hovertemplate": "<b>%{text}</b>: %{x:,} uses, distance %{y:.2f}<extra></extra>",
        }
        for name, part, shade in _sides(count, colour)
    ]
    uses = {"title": "Uses in the corpus", "type": "log", "dtick": 1}
    return new_figure(traces, 360, xaxis=uses, yaxis_title=DISTANCE).add_hline(cut, line_color=colour, **_CUT)


def overlap_figure(table: pd.DataFrame) -> go.Figure:
    names, overlaps = list(table.columns), table.to_numpy()
    trace = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": overlaps,
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, translucent(PALETTE[0], 0.06)], [1, translucent(PALETTE[0], 0.7)]],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hovertemplate": "%{z:.0%} of the anchors of %{y} are among those of %{x}<extra></extra>",
    }
    # A heat map's own labels take no account of a translucent colour over a dark page.
    labels = [
        {"x": column, "y": row, "text": f"{share:.0%}", "showarrow": False}
        for (row, column), share in np.ndenumerate(overlaps)
    ]
    rows = {"autorange": "reversed", "showgrid": False}
    return new_figure([trace], 130 + 50 * len(names), yaxis=rows, annotations=labels)


def _sides(count: int, colour: str) -> list[tuple[str, slice, str]]:
    return [("Anchors", slice(count), colour), ("Passed over", slice(count, None), translucent(GREY, 0.55))]
