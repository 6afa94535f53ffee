"""A bar for each of a word's senses."""

from collections.abc import Sequence

import numpy as np

from polyseme.senses.sense import Sense
from polyseme_pipelines.export.figures.canvas import Picture, new_figure
from polyseme_pipelines.export.looks import colour_of, wrapped


def draw_sense_bars(senses: Sequence[Sense], values: np.ndarray, number_format: str, axis_title: str) -> Picture:
    """Draws a bar for each sense. No value may exceed 1."""
    figure, (panel,) = new_figure(5.2, 0.7 + 0.28 * len(senses))
    rows = range(len(senses))
    bars = panel.barh(rows, values, 0.65, color=list(map(colour_of, rows)))
    panel.bar_label(bars, [format(value, number_format) for value in values], padding=3)
    panel.set_yticks(rows, [f"{wrapped(sense.label, 40)}{' (weak)' if sense.weak else ''}" for sense in senses])
    panel.set(xlabel=axis_title, xticks=[], ylim=(len(senses) - 0.5, -0.5))
    panel.set_xlim(min(values) - 0.2 if min(values) < 0 else 0, 1.15)
    panel.spines["bottom"].set_visible(False)
    return figure
