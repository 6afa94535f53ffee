"""Benchmark figures as dots with their intervals, beside the published ones."""

from polyseme_pipelines.evaluation.dot_plots import DotPlot
from polyseme_pipelines.evaluation.published import BIRAE_NOTE, BIRAE_VARIANT
from polyseme_pipelines.export.figures.canvas import (
    MARKER_CODES,
    PAGE,
    Picture,
    key,
    legend_below,
    new_figure,
    note_above,
)
from polyseme_pipelines.export.looks import GREY, wrapped

_LABEL_WIDTH = 60


def draw_results(plot: DotPlot) -> Picture:
    lines_in_a_row = 1.7 if any(len(label) > _LABEL_WIDTH for label in plot.labels) else 1.2
    figure, (panel,) = new_figure(PAGE, 1 + 0.16 * len(plot.labels) * lines_in_a_row)
    keys = []
    for series in plot.series:
        marker = MARKER_CODES[series.marker]
        look = {"markersize": 4.5, "mfc": "white" if series.hollow else series.colour}
        for row, dot in series.figures.items():
            if dot.low is not None:
                panel.plot([dot.low, dot.high], [row, row], color=series.colour, alpha=0.5)
            panel.plot(dot.value, row, marker, color=series.colour, **look)
        keys.append(key(series.name, series.colour, marker, **look))
    if plot.differences:
        panel.axvline(0, color=GREY)
    panel.set_yticks(range(len(plot.labels)), [wrapped(label, _LABEL_WIDTH) for label in plot.labels])
    for row in plot.headings:
        panel.get_yticklabels()[row].set_fontweight("bold")
    panel.set(xlabel=plot.axis, ylim=(len(plot.labels) - 0.5, -0.5))
    panel.tick_params(axis="y", length=0)
    panel.grid()
    legend_below(figure, keys, 4)
    if BIRAE_VARIANT in plot.labels:
        note_above(figure, BIRAE_NOTE)
    return figure
