"""The paper's Figure 3: words' topic vectors in the plane, with ellipses over each word."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from polyseme.analysis.anchors.projection import Ellipse, Projection
from polyseme.senses.sense import Sense
from polyseme_pipelines.export.figures.canvas import MARKERS, PAGE, key, legend_below, new_grid, sense_keys
from polyseme_pipelines.export.looks import GREY, INK, PALETTE, colour_of, shortened

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_WORDS = len(PALETTE)


def draw_projection(
    panels: Mapping[str, Projection],
    spellings: Sequence[str],
    ellipses: Mapping[str, Mapping[int, Sequence[Ellipse]]] | None = None,
    senses: Sequence[Sense] = (),
    sense_of_topic: Mapping[int, int] | np.ndarray | None = None,
) -> "Figure":
    """A panel under each title, all on one scale. Unless `ellipses` has others, each word gets one.

    With `senses`, the first word's points take their colours, and the other words are grey and differ by marker.
    """
    words = list(dict.fromkeys(next(iter(panels.values())).words.tolist()))
    ellipses = ellipses or {title: {word: [panel.ellipse(word)] for word in words} for title, panel in panels.items()}
    colours = [INK, *[GREY] * len(words)] if senses else PALETTE
    figure, axes = new_grid(len(panels), PAGE / 2, PAGE / 2 + 0.5 / -(-len(panels) // 2))
    reach = 0.1
    for panel, (title, projection) in zip(axes, panels.items(), strict=True):
        for word, colour, marker in zip(words, colours, MARKERS, strict=False):
            own, shades = projection.words == word, [colour]
            if leading := word == words[0] and len(senses) > 0 and sense_of_topic is not None:
                shades = [colour_of(sense_of_topic[topic]) for topic in projection.topics[own]]
            panel.scatter(*projection.places[own].T, 26 if leading else 13, shades, marker=marker, lw=0, zorder=3)
            for outline in (ellipse.outline() for ellipse in ellipses[title][word]):
                panel.fill(*outline.T, fc=(colour, 0.08), ec=colour, lw=0.7)
                reach = max(reach, np.abs(outline).max(), np.abs(projection.places).max())
        across, up = (f"component {n}, {share:.0%} of the variance" for n, share in enumerate(projection.explained, 1))
        panel.set(title=title, xlabel=across.capitalize(), ylabel=up.capitalize(), aspect="equal")
    for panel in axes:
        panel.set(xlim=(-1.05 * reach, 1.05 * reach), ylim=(-1.05 * reach, 1.05 * reach))
    keys = list(map(key, [shortened(spellings[word], 80) for word in words], colours, MARKERS))
    if senses:
        keys[:1] = sense_keys(senses, start=f"{shortened(senses[0].word)}: ")
    legend_below(figure, keys, min(len(axes), 2) + 1 if senses else 4)
    return figure
