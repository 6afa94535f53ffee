"""The words whose use differs most, as bars, with a line where the findings end."""

from typing import TYPE_CHECKING

from polyseme.analysis.change.changes import FINDING, count_findings
from polyseme_pipelines.export.figures.canvas import PAGE, new_figure
from polyseme_pipelines.export.looks import GREY, INK, colour_of, shortened

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

MAX_BARS = 100


def draw_changes(table: "pd.DataFrame") -> "Figure":
    """The `table` holds some rows of a `changes_table`."""
    table = table.head(MAX_BARS)
    figure, (panel,) = new_figure(PAGE, 1 + 0.19 * len(table))
    rows, findings = range(len(table)), count_findings(table)
    bars = panel.barh(rows, table["score"], 0.7, color=[colour_of(0) if row < findings else GREY for row in rows])
    sides = table[["first", "first_uses", "second", "second_uses"]].to_numpy()
    counts = [
        f"{shortened(first, 16)}: {uses:,} · {shortened(second, 16)}: {others:,}"
        for first, uses, second, others in sides
    ]
    panel.bar_label(bars, counts, padding=3, size=6.5, alpha=0.75)
    names = [
        shortened(word) + (" (name)" if name else "") for word, name in zip(table["word"], table["name"], strict=True)
    ]
    panel.set_yticks(rows, names)
    panel.set(
        xlabel="Size of the difference, with each side's uses",
        ylim=(len(table) - 0.4, -0.6),
    )
    panel.set_xlim(0, 1.5 * table["score"].max() if table["score"].any() else 1)
    if findings < len(table):
        panel.axhline(findings - 0.5, color=INK, linewidth=0.8, linestyle="--")
        note = f"Findings end here: false-discovery rate above {FINDING:.0%}"
        panel.text(1, findings - 0.3, note, transform=panel.get_yaxis_transform(), ha="right", va="top", size=7.5)
    return figure
