"""Anchor strategies compared: their quality, where their anchors lie and reach, and the paper's criterion."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from polyseme.alignment.anchoring import Candidates
from polyseme.alignment.strategies import strategy_named
from polyseme.analysis.anchors.densities import Densities
from polyseme.analysis.anchors.strategy_comparison import RANDOM_DRAWS
from polyseme.analysis.overview import describe_centring
from polyseme_pipelines.export.figures.canvas import (
    COLUMN,
    MARKER_CODES,
    PAGE,
    Picture,
    count_ticks,
    key,
    legend_below,
    new_figure,
)
from polyseme_pipelines.export.looks import GREY, PALETTE, shortened, wrapped
from polyseme_pipelines.export.title import Title

QUALITY = Title("Held-out words found, by the number of anchors")
BINS = 50
DISTANCE = "Distance by the paper's criterion"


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


def draw_densities(words: Mapping[str, Densities]) -> Picture:
    """Draws each word's similarities to other words, in the global space and in the topics."""
    figure, panels = new_figure(COLUMN, 2.5, len(words))
    for panel, (word, densities) in zip(panels, words.items(), strict=True):
        spaces = "Its one topic space" if densities.topics == 1 else f"Mean of {densities.topics} topic spaces"
        curves = (("Global space", densities.in_global, GREY, "--"), (spaces, densities.in_topics, PALETTE[-1], "-"))
        for label, density, colour, line in curves:
            panel.plot(densities.cosines, density, line, color=colour, label=label)
            panel.fill_between(densities.cosines, density, color=colour, alpha=0.15, lw=0)
        panel.set_title(wrapped(word) if len(words) > 1 else "")
        panel.set(xlabel="Cosine with the words that all spaces share", ylabel="Density")
        panel.set_ylim(0, 1.3 * max(densities.in_global.max(), densities.in_topics.max()))
        panel.legend(loc="upper right", borderpad=0)
    return figure


def draw_criterion(candidates: Candidates, count: int, colour: str) -> Picture:
    figure, (spread, by_use) = new_figure(PAGE / 2, 3, 2)
    distances, cut = candidates.distances, candidates.cut(count)
    edges = np.histogram_bin_edges(distances, BINS)
    spread.hist([distances[:count], distances[count:]], edges, stacked=True, color=[colour, GREY])
    spread.axvline(cut, color=colour, linestyle="--")
    spread.set(xlabel=DISTANCE, ylabel="Words")
    by_use.scatter(candidates.counts, distances, 2, np.where(np.arange(len(distances)) < count, colour, GREY), lw=0)
    by_use.axhline(cut, color=colour, linestyle="--")
    by_use.set(xscale="log", xlabel="Uses in the corpus", ylabel=DISTANCE)
    by_use.locator_params("x", numticks=4)
    count_ticks(by_use.xaxis)
    legend_below(figure, [key(f"Anchors: up to {cut:.2f}", colour, "s"), key("Passed over", GREY, "s")])
    return figure


def draw_overlap(overlap: pd.DataFrame) -> Picture:
    figure, (panel,) = new_figure(2 + 0.5 * len(overlap), 1.2 + 0.35 * len(overlap))
    panel.pcolormesh(overlap, cmap="Blues", vmin=0, vmax=1.7, ec="white")
    for (row, column), share in np.ndenumerate(overlap):
        panel.text(column + 0.5, row + 0.5, f"{share:.0%}", ha="center", va="center")
    middles = np.arange(len(overlap)) + 0.5
    panel.set_xticks(middles, overlap.columns, rotation=30, ha="right")
    panel.set_yticks(middles, overlap.index)
    panel.set(ylabel="Anchors of", xlabel="also taken by", ylim=(len(overlap), 0))
    panel.spines[:].set_visible(False)
    return figure


def draw_places(places: pd.DataFrame) -> Picture:
    (_, words), *chosen = places.groupby("strategy", sort=False)
    figure, panels = new_figure(2.4, 2.4, len(chosen), 2 if len(chosen) == 4 else 3)
    for panel, (name, anchors) in zip(panels, chosen, strict=True):
        panel.scatter(words["x"], words["y"], 2, GREY, alpha=0.3, lw=0)
        panel.scatter(anchors["x"], anchors["y"], 8, strategy_named(name).colour, lw=0)
        panel.set(title=strategy_named(name).label, xticks=[], yticks=[], aspect="equal")
        panel.update_datalim(places[["x", "y"]].to_numpy())
        panel.spines[:].set_visible(True)
    return figure
