"""Held-out quality against the number of anchors."""

from typing import TYPE_CHECKING

import pandas as pd

from polyseme.analysis.anchors.choices import describe_centring
from polyseme.analysis.anchors.strategy_comparison import RANDOM_DRAWS
from polyseme_pipelines.export.figures.canvas import count_ticks, legend_below, new_figure
from polyseme_pipelines.export.figures.strategy_looks import look_of
from polyseme_pipelines.export.looks import GREY
from polyseme_pipelines.export.title import Title

if TYPE_CHECKING:
    from matplotlib.figure import Figure

QUALITY = Title("Held-out words found, by the number of anchors")


def draw_quality(comparison: pd.DataFrame, band: pd.DataFrame) -> "Figure":
    """From a `comparison_table` and a `random_band`. A curve ends where its strategy runs out of anchors."""
    figure, (panel,) = new_figure(5.6, 3.9)
    draws = f"{RANDOM_DRAWS} random draws"
    shade = panel.fill_between(band["anchors"], band["worst"], band["best"], color=GREY, alpha=0.3, lw=0, label=draws)
    for name, rows in comparison.groupby("strategy", sort=False):
        panel.plot(rows["most_anchors"], rows["found"], **look_of(name))
    centring = describe_centring(comparison["centred"].iloc[0])
    panel.set(xscale="log", xlabel=f"Anchors used for each topic ({centring})", ylabel="Held-out words found")
    panel.yaxis.set_major_formatter("{x:.0%}")
    panel.grid(axis="y")
    count_ticks(panel.xaxis, band["anchors"].unique())
    legend_below(figure, [*panel.lines, shade])
    return figure
