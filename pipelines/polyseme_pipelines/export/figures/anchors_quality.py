"""The anchor strategies side by side: held-out quality by count and by topic, and their reach in each direction."""

from typing import Any

import pandas as pd

from polyseme.alignment.strategies import strategy_named
from polyseme.analysis.anchors.strategy_comparison import RANDOM_DRAWS
from polyseme.analysis.overview import describe_centring
from polyseme_pipelines.export.figures.canvas import MARKER_CODES, Picture, count_ticks, legend_below, new_figure
from polyseme_pipelines.export.looks import GREY, shortened
from polyseme_pipelines.export.title import Title

QUALITY = Title("Held-out words found, by the number of anchors")


def draw_quality(comparison: pd.DataFrame, band: pd.DataFrame) -> Picture:
    """Draws a `comparison_table` over a `random_band`. A curve ends where its strategy runs out of anchors."""
    figure, (panel,) = new_figure(5.6, 3.9)
    draws = f"{RANDOM_DRAWS} random draws"
    shade = panel.fill_between(band["anchors"], band["worst"], band["best"], color=GREY, alpha=0.3, lw=0, label=draws)
    for name, rows in comparison.groupby("strategy", sort=False):
        panel.plot(rows["most_anchors"], rows["found"], **_look_of(name))
    centring = describe_centring(comparison["centred"].iloc[0])
    panel.set(xscale="log", xlabel=f"Anchors used for each topic ({centring})", ylabel="Held-out words found")
    panel.yaxis.set_major_formatter("{x:.0%}")
    panel.grid(axis="y")
    count_ticks(panel.xaxis, band["anchors"].unique())
    legend_below(figure, [*panel.lines, shade])
    return figure


def _look_of(name: str) -> dict[str, Any]:
    """A strategy's colour, line and marker, as keywords for `plot`."""
    strategy = strategy_named(name)
    line = {"linestyle": ":" if strategy.dotted else "-", "marker": MARKER_CODES[strategy.marker], "markersize": 4.5}
    return {"label": strategy.label, "color": strategy.colour} | line


def draw_quality_by_topic(table: pd.DataFrame) -> Picture:
    figure, (panel,) = new_figure(5.6, 1.3 + 0.16 * len(table))
    for name in table.columns[1:]:
        panel.plot(table[name], range(len(table)), **_look_of(name) | {"linestyle": ""})
    panel.set_yticks(range(len(table)), map(shortened, table["topic"]))
    panel.set(xlabel="Held-out words found", ylim=(len(table) - 0.3, -0.7))
    panel.xaxis.set_major_formatter("{x:.0%}")
    panel.grid(axis="y")
    legend_below(figure, panel.lines, 4)
    return figure


def draw_reach(reach: pd.DataFrame) -> Picture:
    figure, (panel,) = new_figure(5.2, 3.5)
    lines = [panel.plot(reach["direction"], reach[n], markevery=0.15, **_look_of(n))[0] for n in reach.columns[1:]]
    panel.axhline(1, color=GREY, lw=0.7)
    panel.set(yscale="log", xlabel="Directions, strongest first", ylabel="Reach; 1 is an even share")
    count_ticks(panel.yaxis)
    legend_below(figure, lines, 4)
    return figure
