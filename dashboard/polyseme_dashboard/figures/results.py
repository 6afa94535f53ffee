"""Benchmark figures as dots with their intervals, beside the published ones."""

import plotly.graph_objects as go

from polyseme_dashboard.figures.style import new_figure, plain, translucent
from polyseme_pipelines.evaluation.dot_plots import DotPlot, Series
from polyseme_pipelines.evaluation.printing import cell
from polyseme_pipelines.export.looks import GREY

_ROW_HEIGHT = 34
_MOST_LINES = 13


def results_figures(plot: DotPlot) -> list[go.Figure]:
    """Draws a dot plot. A long one comes in two parts with one scale, so that the scale is always in sight."""
    count = len(plot.labels)
    if count <= _MOST_LINES:
        return [_figure(plot, range(count))]
    middle = min(
        [*plot.headings, (count + 1) // 2], key=lambda line: abs(line - count / 2) + 2 * (line not in plot.headings)
    )
    group = max((line for line in plot.headings if line <= middle), default=middle)
    if group == middle:
        return [_figure(plot, range(middle)), _figure(plot, range(middle, count))]
    # The group's heading is repeated on the line before, which the first part has shown.
    labels = [f"{plot.labels[group]}, continued" if n == middle - 1 else text for n, text in enumerate(plot.labels)]
    rest = plot._replace(labels=labels, headings=[*plot.headings, middle - 1])
    return [_figure(plot, range(middle)), _figure(rest, range(middle - 1, count))]


def _figure(plot: DotPlot, lines: range) -> go.Figure:
    """Draws some lines of a plot. Each label stands above its line, so that a phone's whole width is for the dots."""
    labels = [f"<b>{plain(text)}</b>" if n in plot.headings else plain(text) for n, text in enumerate(plot.labels)]
    dots = [dot for series in plot.series for dot in series.figures.values()]
    ends = [end for dot in dots for end in (dot.value, dot.low, dot.high) if end is not None] or [0.0]
    low, high = (min(0, *ends), max(0, *ends)) if plot.differences else (min(ends), max(ends))
    room = 0.05 * (high - low) or 1
    names = [
        {"text": label, "x": 0, "xref": "paper", "xanchor": "left", "y": line, "yanchor": "bottom", "yshift": 2}
        | {"showarrow": False, "font": {"size": 13}}
        for line, label in enumerate(labels)
        if line in lines
    ]
    bands = [
        {"type": "rect", "x0": 0, "x1": 1, "xref": "paper", "y0": line - 0.68, "y1": line + 0.22, "layer": "below"}
        | {"fillcolor": translucent(GREY, 0.09), "line": {"width": 0}}
        for line in lines
        if line not in plot.headings
    ]
    dotted = set(lines) - set(plot.headings)
    figure = new_figure(
        [_dots(series, labels, dotted) for series in plot.series if dotted & set(series.figures)],
        120 + _ROW_HEIGHT * len(lines),
        showlegend=True,
        annotations=names,
        shapes=bands,
        xaxis={"title": plain(plot.axis), "range": [low - room, high + room], "zeroline": False, "fixedrange": True}
        | {"side": "top", "showgrid": True},
        yaxis={"range": [lines.stop - 0.5, lines.start - 0.9], "visible": False, "fixedrange": True},
    )
    if plot.differences:
        figure.add_vline(0, line={"color": GREY, "width": 1.5}, layer="below")
    return figure


def _dots(series: Series, labels: list[str], lines: set[int]) -> go.Scatter:
    def reach(start: float | None, end: float | None) -> float | None:
        return None if start is None or end is None else end - start

    figures = {line: figure for line, figure in series.figures.items() if line in lines}
    return go.Scatter(
        x=[figure.value for figure in figures.values()],
        y=list(figures),
        name=series.name,
        mode="markers",
        marker={"symbol": series.marker + ("-open" if series.hollow else ""), "color": series.colour, "size": 9},
        error_x={
            "array": [reach(figure.value, figure.high) for figure in figures.values()],
            "arrayminus": [reach(figure.low, figure.value) for figure in figures.values()],
            "visible": any(figure.low is not None for figure in figures.values()),
            "color": translucent(series.colour, 0.5),
            "width": 0,
        },
        hovertext=[f"{labels[line]}<br>{series.name}: {cell(figure)}" for line, figure in figures.items()],
        hoverinfo="text",
    )
