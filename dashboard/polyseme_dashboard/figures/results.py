"""Benchmark figures as dots with their intervals, beside the published ones."""

from collections.abc import Sequence

import plotly.graph_objects as go

from polyseme_dashboard.figures.style import GREY, PALETTE, new_figure, plain, translucent
from polyseme_pipelines.evaluation.printing import cell
from polyseme_pipelines.evaluation.report import Figure, Row, Table

_ROW_HEIGHT = 22
# For each column of published figures: its name, marker and colour.
_PUBLISHED = {
    "paper_300": ("Paper, 300d", "diamond-open", PALETTE[1]),
    "paper_500": ("Paper, 500d", "diamond", PALETTE[1]),
    "paper_accuracy": ("Paper, 500d", "diamond", PALETTE[1]),
}
_BASELINES = {"one_sense": ("One sense a word", "square-open", GREY)}


def results_figure(table: Table, rows: Sequence[Row], axis: str, *, differences: bool = False) -> go.Figure:
    """The table's first column for these rows, under the names of their groups. `differences` marks zero."""
    labels: list[str] = []
    placed: dict[int, Row] = {}
    for number, row in enumerate(rows):
        if row.group and (not number or row.group != rows[number - 1].group):
            labels.append(f"<b>{plain(row.group)}</b>")
        placed[len(labels)] = row
        labels.append(plain(f"{row.label}: {row.remark}" if differences else row.label))
    marks = {next(iter(table.columns)): ("This model", "circle", PALETTE[0])} | _PUBLISHED | _BASELINES
    traces = []
    for column, mark in marks.items():
        if figures := {place: row.figures[column] for place, row in placed.items() if column in row.figures}:
            traces.append(_dots(figures, labels, *mark))
    figure = new_figure(
        traces,
        110 + _ROW_HEIGHT * len(labels),
        showlegend=True,
        xaxis={"title": axis, "showgrid": True, "zeroline": False, "fixedrange": True},
        yaxis={
            "tickvals": list(range(len(labels))),
            "ticktext": labels,
            "range": [len(labels) - 0.5, -0.5],
            "zeroline": False,
            "fixedrange": True,
            "automargin": True,
        },
    )
    if differences:
        figure.add_vline(0, line={"color": GREY, "width": 1.5})
    return figure


def _dots(figures: dict[int, Figure], labels: list[str], name: str, symbol: str, colour: str) -> go.Scatter:
    def reach(start: float | None, end: float | None) -> float | None:
        return None if start is None or end is None else end - start

    return go.Scatter(
        x=[figure.value for figure in figures.values()],
        y=list(figures),
        name=name,
        mode="markers",
        marker={"symbol": symbol, "color": colour, "size": 9},
        error_x={
            "array": [reach(figure.value, figure.high) for figure in figures.values()],
            "arrayminus": [reach(figure.low, figure.value) for figure in figures.values()],
            "visible": any(figure.low is not None for figure in figures.values()),
            "color": translucent(colour, 0.5),
            "width": 0,
        },
        hovertext=[f"{labels[place]}<br>{name}: {cell(figure)}" for place, figure in figures.items()],
        hoverinfo="text",
    )
