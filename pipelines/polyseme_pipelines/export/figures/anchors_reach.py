"""How far each strategy's anchors reach into each direction of the space."""

from typing import TYPE_CHECKING

import pandas as pd

from polyseme_pipelines.export.figures.canvas import count_ticks, legend_below, new_figure
from polyseme_pipelines.export.figures.strategy_looks import look_of
from polyseme_pipelines.export.looks import GREY

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_reach(reach: pd.DataFrame) -> "Figure":
    figure, (panel,) = new_figure(5.2, 3.5)
    lines = [panel.plot(reach["direction"], reach[n], markevery=0.15, **look_of(n))[0] for n in reach.columns[1:]]
    panel.axhline(1, color=GREY, lw=0.7)
    panel.set(yscale="log", xlabel="Directions, strongest first", ylabel="Reach; 1 is an even share")
    count_ticks(panel.yaxis)
    legend_below(figure, lines, 4)
    return figure
