"""A benchmark's table laid out as dots, for the screen and for print alike."""

from collections.abc import Sequence
from typing import NamedTuple

from polyseme_pipelines.evaluation.report import Figure, Row, ScoreTable
from polyseme_pipelines.export.looks import GREY, PALETTE


class Series(NamedTuple):
    """One kind of dot. `figures` maps the number of a line of the plot to its figure."""

    name: str
    marker: str
    hollow: bool
    colour: str
    figures: dict[int, Figure]


class DotPlot(NamedTuple):
    """A label for each line. The lines in `headings` name a group. A plot of `differences` marks zero."""

    labels: list[str]
    headings: list[int]
    series: list[Series]
    axis: str
    differences: bool


# The columns that stand on the same scale as a table's first.
_BESIDE = {
    "paper_300": ("Briakou et al., 300d", "diamond", True, PALETTE[1]),
    "paper_500": ("Briakou et al., 500d", "diamond", False, PALETTE[1]),
    "paper_accuracy": ("Briakou et al., 500d", "diamond", False, PALETTE[1]),
    "paper_birae": ("Bouraoui et al., 300d", "triangle-up", False, PALETTE[2]),
    "one_sense": ("One sense a word", "square", True, GREY),
}


def dot_plot(table: ScoreTable, rows: Sequence[Row], axis: str, *, differences: bool = False) -> DotPlot:
    """The table's first column for these rows, under the names of their groups."""
    labels: list[str] = []
    headings, placed = [], {}
    for number, row in enumerate(rows):
        if row.group and (not number or row.group != rows[number - 1].group):
            headings.append(len(labels))
            labels.append(row.group)
        placed[len(labels)] = row.figures
        labels.append(f"{row.label}: {row.remark}" if differences and row.remark else row.label)
    series = []
    looks = _BESIDE | {next(iter(table.columns)): ("This model", "circle", False, PALETTE[0])}
    for column, (name, marker, hollow, colour) in looks.items():
        if found := {n: own[column] for n, own in placed.items() if column in own and own[column].value is not None}:
            series.append(Series(name, marker, hollow, colour, found))
    return DotPlot(labels, headings, sorted(series, key=lambda one: one.marker != "circle"), axis, differences)
