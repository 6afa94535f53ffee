"""Held-out quality, topic by topic."""

from typing import TYPE_CHECKING

import pandas as pd

from polyseme_pipelines.export.figures.canvas import legend_below, new_figure
from polyseme_pipelines.export.figures.strategy_looks import look_of
from polyseme_pipelines.export.looks import shortened

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_quality_by_topic(table: pd.DataFrame) -> "Figure":
    figure, (panel,) = new_figure(5.6, 1.3 + 0.16 * len(table))
    for name in table.columns[1:]:
        panel.plot(table[name], range(len(table)), **look_of(name) | {"linestyle": ""})
    panel.set_yticks(range(len(table)), map(shortened, table["topic"]))
    panel.set(xlabel="Held-out words found", ylim=(len(table) - 0.3, -0.7))
    panel.xaxis.set_major_formatter("{x:.0%}")
    panel.grid(axis="y")
    legend_below(figure, panel.lines, 4)
    return figure
