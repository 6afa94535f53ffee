"""A point for each use of a word."""

from collections.abc import Mapping

import numpy as np

from polyseme_pipelines.export.figures.canvas import MARKERS, PAGE, Picture, key, legend_below, new_figure
from polyseme_pipelines.export.looks import sense_colour


def draw_uses(places: np.ndarray, groups: np.ndarray, names: Mapping[int, str], opacities: np.ndarray) -> Picture:
    """A group below zero is of uses that are unsure."""
    figure, (panel,) = new_figure(PAGE, 4.6)
    panel.set_axis_off()
    keys = []
    for number, name in names.items():
        colour, marker = sense_colour(number), MARKERS[max(number, 0) % len(MARKERS)]
        if (own := groups == number).any():
            panel.scatter(*places[own].T, 12, colour, marker=marker, alpha=opacities[own], lw=0)
        keys.append(key(f"{name} ({own.sum():,})", colour, marker))
    legend_below(figure, keys)
    return figure
