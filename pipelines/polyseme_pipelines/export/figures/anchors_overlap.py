"""How many of one strategy's anchors another has too."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from polyseme_pipelines.export.figures.canvas import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_overlap(overlap: pd.DataFrame) -> "Figure":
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
