"""Each sense's share or rate by period or group, with its interval."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.analysis.change.shares import CHECKED_IN_PART, MEASURES, UNCHECKED, Measure, basis_of, charted
from polyseme_pipelines.export.figures.canvas import MARKERS, PAGE, key, legend_below, new_grid
from polyseme_pipelines.export.looks import GREY, colour_of, wrapped

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_AXIS_TITLES = {"share": "Share of the word's uses", "rate": "Uses per million words"}

_MOST_TICKS = 24


def draw_timelines(tables: Mapping[str, "pd.DataFrame"], *, ordered: bool, measure: Measure) -> "Figure":
    """A panel for each word's `shares_table`."""
    figure, panels = new_grid(len(tables), PAGE, 3.3, 1)
    for panel, (word, table) in zip(panels, tables.items(), strict=True):
        _draw(panel, table, ordered, measure)
        panel.set(title=wrapped(word, 60) if len(tables) > 1 else "", ylabel=axis_title(table, measure))
    in_part = any(basis_of(table) == CHECKED_IN_PART for table in tables.values())
    if in_part or any(table["thin"].any() for table in tables.values()):
        legend_below(figure, [key("few uses, or unchecked" if in_part else "few uses", GREY, markerfacecolor="none")])
    return figure


def axis_top(table: "pd.DataFrame", measure: Measure) -> float:
    """Above every interval but those of groups with few uses, which would flatten the rest."""
    if measure == "share":
        return 1
    highest = table["per_million_high"].mask(table["thin"]).fillna(1.25 * table["per_million"])
    return 1.05 * highest.max() or 1


def axis_title(table: "pd.DataFrame", measure: Measure) -> str:
    """It says what the figures rest on, so that the chart cannot be shown without that."""
    return f"{_AXIS_TITLES[measure]}\n({basis_of(table)})"


def _draw(panel: "Axes", table: "pd.DataFrame", ordered: bool, measure: Measure) -> None:
    table, senses = charted(table, measure, ordered=ordered), table["sense"].max()
    unchecked = basis_of(table) == UNCHECKED
    for number, (_, rows) in enumerate(table.groupby("sense")):
        values, low, high = (rows[name].to_numpy() for name in MEASURES[measure])
        colour, joined, hollow = colour_of(number), rows["joined"].to_numpy(), rows["hollow"].to_numpy()
        places = np.arange(len(rows)) + ~joined * 0.5 * (number - (senses - 1) / 2) / senses
        banded, barred = rows["banded"].to_numpy(), rows["barred"].to_numpy()
        panel.fill_between(places, low, high, where=banded, color=colour, alpha=0.14, linewidth=0)
        panel.plot(places[joined], values[joined], color=colour, linewidth=1.4, linestyle=":" if unchecked else "-")
        panel.vlines(places[barred], low[barred], high[barred], color=colour, alpha=0.5)
        look: dict[str, Any] = {
            "color": colour,
            "marker": MARKERS[number % len(MARKERS)],
            "linestyle": "",
            "clip_on": False,
        }
        panel.plot(places[~hollow], values[~hollow], markersize=4.5, label=wrapped(rows["label"].iloc[0], 24), **look)
        panel.plot(places[hollow], values[hollow], markersize=3.5, markerfacecolor="none", **look)
    labels = [wrapped(label, 22) for label in table["group"].unique()]
    step = -(-len(labels) // _MOST_TICKS)
    panel.set_xticks(range(len(labels))[::step], labels[::step], rotation=35, ha="right", rotation_mode="anchor")
    panel.set(xlim=(-0.5, len(labels) - 0.5), ylim=(0, axis_top(table, measure)))
    panel.yaxis.set_major_formatter("{x:.0%}" if measure == "share" else "{x:,.10g}")
    panel.grid(axis="y")
    # A label that starts with an underscore would be left out of a legend that Matplotlib gathers itself.
    keys = panel.lines[1::3]
    panel.legend(
        keys, [str(line.get_label()) for line in keys], loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.2
    )
