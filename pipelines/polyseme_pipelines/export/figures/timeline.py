"""A comparison's figures: each sense's share or rate by period or group, and the words that differ most."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from polyseme.analysis.change.changes import FINDING, count_findings
from polyseme.analysis.change.shares import CHECKED_IN_PART, MEASURES, UNCHECKED, Measure, basis_of, charted
from polyseme_pipelines.export.figures.canvas import (
    MARKERS,
    PAGE,
    Pane,
    Picture,
    key,
    legend_below,
    new_figure,
)
from polyseme_pipelines.export.looks import GREY, INK, colour_of, shortened, wrapped

_AXIS_TITLES = {"share": "Share of the word's uses", "rate": "Uses per million words"}

_MOST_TICKS = 24

MAX_BARS = 100


def draw_timelines(tables: Mapping[str, pd.DataFrame], *, ordered: bool, measure: Measure) -> Picture:
    """A panel for each word's `shares_table`."""
    figure, panels = new_figure(PAGE, 3.3, len(tables), most_columns=1)
    for panel, (word, table) in zip(panels, tables.items(), strict=True):
        _draw(panel, table, ordered, measure)
        panel.set(title=wrapped(word, 60) if len(tables) > 1 else "", ylabel=axis_title(table, measure))
    in_part = any(basis_of(table) == CHECKED_IN_PART for table in tables.values())
    if in_part or any(table["thin"].any() for table in tables.values()):
        legend_below(figure, [key("few uses, or unchecked" if in_part else "few uses", GREY, markerfacecolor="none")])
    return figure


def axis_top(table: pd.DataFrame, measure: Measure) -> float:
    """The top of the axis: above every interval but those of groups with few uses, which would flatten the rest."""
    if measure == "share":
        return 1
    highest = table["per_million_high"].mask(table["thin"]).fillna(1.25 * table["per_million"])
    return 1.05 * highest.max() or 1


def axis_title(table: pd.DataFrame, measure: Measure) -> str:
    """The vertical axis's title. It says whether the tags were checked, so that no copy of the chart omits that."""
    return f"{_AXIS_TITLES[measure]}\n({basis_of(table)})"


def _draw(panel: Pane, table: pd.DataFrame, ordered: bool, measure: Measure) -> None:
    table, senses = charted(table, measure, ordered=ordered), table["sense"].max()
    unchecked = basis_of(table) == UNCHECKED
    for number, (_, rows) in enumerate(table.groupby("sense")):
        values, low, high = (rows[name].to_numpy() for name in MEASURES[measure])
        colour, joined, hollow = colour_of(number), rows["joined"].to_numpy(), rows["hollow"].to_numpy()
        marker = MARKERS[number % len(MARKERS)]
        places = np.arange(len(rows)) + ~joined * 0.5 * (number - (senses - 1) / 2) / senses
        banded, barred = rows["banded"].to_numpy(), rows["barred"].to_numpy()
        panel.fill_between(places, low, high, where=banded, color=colour, alpha=0.14, linewidth=0)
        panel.plot(places[joined], values[joined], color=colour, linewidth=1.4, linestyle=":" if unchecked else "-")
        panel.vlines(places[barred], low[barred], high[barred], color=colour, alpha=0.5)
        look: dict[str, Any] = {"color": colour, "marker": marker, "linestyle": "", "clip_on": False}
        panel.plot(places[~hollow], values[~hollow], markersize=4.5, label=wrapped(rows["label"].iloc[0], 24), **look)
        panel.plot(places[hollow], values[hollow], markersize=3.5, markerfacecolor="none", **look)
    labels = [wrapped(label, 22) for label in table["group"].unique()]
    step = -(-len(labels) // _MOST_TICKS)
    panel.set_xticks(range(len(labels))[::step], labels[::step], rotation=35, ha="right", rotation_mode="anchor")
    panel.set(xlim=(-0.5, len(labels) - 0.5), ylim=(0, axis_top(table, measure)))
    panel.yaxis.set_major_formatter("{x:.0%}" if measure == "share" else "{x:,.10g}")
    panel.grid(axis="y")
    # A label that starts with an underscore would be left out of a legend that Matplotlib gathers itself.
    panel.legend(handles=panel.lines[1::3], loc="upper left", bbox_to_anchor=(1, 1), handletextpad=0.2)


def draw_changes(table: pd.DataFrame) -> Picture:
    """Draws rows of a `changes_table` as bars, with a line where the findings end."""
    table = table.head(MAX_BARS)
    figure, (panel,) = new_figure(PAGE, 1 + 0.19 * len(table))
    rows, findings = range(len(table)), count_findings(table)
    bars = panel.barh(rows, table["score"], 0.7, color=[colour_of(0) if row < findings else GREY for row in rows])
    sides = table[["first", "first_uses", "second", "second_uses"]].to_numpy()
    counts = [f"{shortened(one, 16)}: {uses:,} · {shortened(other, 16)}: {more:,}" for one, uses, other, more in sides]
    panel.bar_label(bars, counts, padding=3, size=6.5, alpha=0.75)
    names = [shortened(word) + (" (name)" if name else "") for word, name in table[["word", "name"]].to_numpy()]
    panel.set_yticks(rows, names)
    panel.set(xlabel="Size of the difference, with each side's uses", ylim=(len(table) - 0.4, -0.6))
    panel.set_xlim(0, 1.5 * table["score"].max() if table["score"].any() else 1)
    if findings < len(table):
        panel.axhline(findings - 0.5, color=INK, linewidth=0.8, linestyle="--")
        note = f"Findings end here: false-discovery rate above {FINDING:.0%}"
        panel.text(1, findings - 0.3, note, transform=panel.get_yaxis_transform(), ha="right", va="top", size=7.5)
    return figure
