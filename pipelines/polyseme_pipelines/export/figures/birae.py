"""Bi-RAE's figures: the path of a word's vector among its senses, its cosine with each, and the loss in training."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from polyseme.analysis.method.birae_path import Plane
from polyseme.senses.sense import Sense
from polyseme_pipelines.export.figures.canvas import Picture, count_ticks, legend_below, new_figure, sense_keys
from polyseme_pipelines.export.looks import GREY, PALETTE, colour_of, wrapped


def draw_path(plane: Plane, senses: Sequence[Sense], nearest: Sequence[int]) -> Picture:
    """Draws the vector's path among the senses. `nearest` has the number of each step's nearest sense."""
    figure, (panel,) = new_figure(5.2, 3.8)
    arrow = {"arrowstyle": "-|>", "color": GREY, "shrinkA": 7, "shrinkB": 7}
    for start, end in pairwise(plane.path):
        panel.annotate("", end, start, arrowprops=arrow)
    panel.scatter(*plane.senses.T, 260, [colour_of(number) for number in range(len(senses))], marker="*", lw=0)
    panel.scatter(*plane.path.T, [40, *[190] * len(nearest)], [GREY, *map(colour_of, nearest)], lw=0, zorder=4)
    panel.annotate("start", plane.path[0], (0, -12), textcoords="offset points", ha="center")
    for number, place in enumerate(plane.path[1:], 1):
        panel.text(*place, str(number), ha="center", va="center_baseline", zorder=5)
    panel.set_aspect("equal", "datalim")
    panel.margins(0.1)
    panel.set_axis_off()
    legend_below(figure, sense_keys(senses, "*"), 2)
    return figure


def draw_curve(losses: Sequence[float], words_seen: int) -> Picture:
    """Draws the loss in training. `losses` are means over equal parts of the run."""
    figure, (panel,) = new_figure(5.2, 2.4)
    panel.plot(np.linspace(0, words_seen, len(losses) + 1)[1:], losses, ".-", color=PALETTE[0], markersize=2)
    panel.set(xlabel="Words seen", ylabel="Loss")
    panel.locator_params("x", nbins=4)
    panel.grid(axis="y")
    count_ticks(panel.xaxis)
    return figure


def draw_sense_bars(senses: Sequence[Sense], cosines: np.ndarray) -> Picture:
    figure, (panel,) = new_figure(5.2, 0.7 + 0.28 * len(senses))
    rows = range(len(senses))
    bars = panel.barh(rows, cosines, 0.65, color=list(map(colour_of, rows)))
    panel.bar_label(bars, fmt="%.2f", padding=3)
    panel.set_yticks(rows, [f"{wrapped(sense.label, 40)}{' (weak)' if sense.weak else ''}" for sense in senses])
    panel.set(xlabel="Cosine with each sense", xticks=[], ylim=(len(senses) - 0.5, -0.5))
    panel.set_xlim(min(cosines) - 0.2 if min(cosines) < 0 else 0, 1.15)
    panel.spines["bottom"].set_visible(False)
    return figure
