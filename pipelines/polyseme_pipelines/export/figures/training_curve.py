"""Bi-RAE's loss as it trained."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from polyseme_pipelines.export.figures.canvas import count_ticks, new_figure
from polyseme_pipelines.export.looks import PALETTE

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def draw_curve(losses: Sequence[float], words_seen: int) -> "Figure":
    """`losses` are means over equal parts of the run."""
    figure, (panel,) = new_figure(5.2, 2.4)
    panel.plot(np.linspace(0, words_seen, len(losses) + 1)[1:], losses, ".-", color=PALETTE[0], markersize=2)
    panel.set(xlabel="Words seen", ylabel="Loss")
    panel.locator_params("x", nbins=4)
    panel.grid(axis="y")
    count_ticks(panel.xaxis)
    return figure
