"""Figure 2: a word's two similarity densities."""

import plotly.graph_objects as go

from polyseme.analysis.anchors.densities import Densities
from polyseme_dashboard.figures.style import framed_figure, translucent
from polyseme_pipelines.export.looks import GREY, PALETTE


def densities_figure(densities: Densities, height: int = 320) -> go.Figure:
    curves = (
        ("Global space", densities.in_global, GREY, "dash"),
        ("Topic spaces, mean", densities.in_topics, PALETTE[-1], "solid"),
    )
    traces = [
        go.Scatter(
            x=densities.cosines,
            y=density,
            name=name,
            fill="tozeroy",
            fillcolor=translucent(colour, 0.18),
            line={"color": colour, "dash": dash},
            hovertemplate="cosine %{x:.2f}: %{y:.2f}",
        )
        for name, density, colour, dash in curves
    ]
    xaxis = {"title": {"text": "Cosine with the words that all spaces share", "standoff": 10}}
    legend = {"orientation": "h", "x": 0, "y": 0.98, "yanchor": "bottom"}
    yaxis = {"title": {"text": "Density", "standoff": 10}}
    return framed_figure(traces, height, left=64, bottom=60, xaxis=xaxis, yaxis=yaxis, legend=legend)
