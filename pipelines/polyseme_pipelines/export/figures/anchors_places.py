"""Where each strategy's anchors lie among a topic's words."""

from typing import TYPE_CHECKING

import pandas as pd

from polyseme.alignment.strategies import strategy_named
from polyseme_pipelines.export.figures.canvas import new_grid
from polyseme_pipelines.export.looks import GREY

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_places(places: pd.DataFrame) -> "Figure":
    (_, words), *chosen = places.groupby("strategy", sort=False)
    figure, panels = new_grid(len(chosen), 2.4, 2.4, 2 if len(chosen) == 4 else 3)
    for panel, (name, anchors) in zip(panels, chosen, strict=True):
        panel.scatter(words["x"], words["y"], 2, GREY, alpha=0.3, lw=0)
        panel.scatter(anchors["x"], anchors["y"], 8, strategy_named(name).colour, lw=0)
        panel.set(title=strategy_named(name).label, xticks=[], yticks=[], aspect="equal")
        panel.update_datalim(places[["x", "y"]].to_numpy())
        panel.spines[:].set_visible(True)
    return figure
