"""The paper's criterion over all the candidates: its distribution, and against frequency."""

from typing import TYPE_CHECKING

import numpy as np

from polyseme.alignment.anchor_lists import Candidates
from polyseme_pipelines.export.figures.canvas import PAGE, count_ticks, key, legend_below, new_figure
from polyseme_pipelines.export.looks import GREY

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BINS = 50
DISTANCE = "Distance by the paper's criterion"


def draw_criterion(candidates: Candidates, count: int, colour: str) -> "Figure":
    figure, (spread, by_use) = new_figure(PAGE, 3, 1, 2)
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
