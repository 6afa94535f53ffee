"""The cosines between a word's topic vectors, as in the paper's Table 4."""

from collections.abc import Sequence

import numpy as np

from polyseme.analysis.topics.topic_views import TopicViews
from polyseme.senses.sense import Sense
from polyseme_pipelines.export.figures.canvas import Picture, legend_below, new_figure, sense_keys
from polyseme_pipelines.export.looks import INK, colour_of, shortened

_MOST_WITH_NUMBERS = 10


def draw_cosines(views: TopicViews, topic_names: Sequence[str], senses: Sequence[Sense]) -> Picture:
    """Draws the cosines as a heat map, with each sense's block outlined in its colour."""
    size = len(views.topics)
    side = max(2.6, 0.15 * size)
    figure, (panel,) = new_figure(side + 2.8, side + 0.8)
    # The diagonal says nothing, and would leave the rest pale.
    cosines, edges = np.where(np.eye(size), np.nan, views.cosines), np.arange(size + 1) - 0.5
    top = float(np.nanmax(cosines, initial=0.3))
    mesh = panel.pcolormesh(edges, edges, cosines, cmap="Purples", vmin=0, vmax=top)
    figure.colorbar(mesh, label="Cosine", shrink=0.6)
    for (row, column), cosine in np.ndenumerate(cosines):
        if size <= _MOST_WITH_NUMBERS and row != column:
            ink = "white" if cosine > 0.6 * top else INK
            panel.text(column, row, f"{cosine:z.2f}", ha="center", va="center", color=ink, size=6.5)
    for sense in np.unique(views.senses):
        rows = np.flatnonzero(views.senses == sense)
        low, high = rows[0] - 0.5, rows[-1] + 0.5
        panel.fill([low, high, high, low], [low, low, high, high], fill=False, ec=colour_of(sense), lw=2, clip_on=False)
    names = [f"{shortened(topic_names[topic])}  {number}" for number, topic in enumerate(views.topics, 1)]
    panel.set_yticks(range(size), names, size=7)
    panel.set_xticks(range(size), map(str, range(1, size + 1)), size=6)
    panel.tick_params(length=0)
    panel.spines[:].set_visible(False)
    panel.set(aspect="equal", xlim=edges[[0, -1]], ylim=edges[[-1, 0]])
    legend_below(figure, sense_keys(senses, "s"), 2)
    return figure
