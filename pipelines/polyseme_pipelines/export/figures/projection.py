"""The paper's Figure 3: words' topic vectors in the plane, with ellipses over each word."""

from collections.abc import Mapping, Sequence

from polyseme.analysis.anchors.projection import Panel, Projection, name_places, plane_reach
from polyseme.senses.sense import Sense
from polyseme_pipelines.export.figures.canvas import MARKERS, PAGE, Picture, key, legend_below, new_figure, sense_keys
from polyseme_pipelines.export.looks import GREY, INK, PALETTE, colour_of, shortened, word_colours

MAX_WORDS = len(PALETTE)


def draw_projection(
    panels: Mapping[str, Panel | Projection],
    spellings: Sequence[str],
    senses: Sequence[Sense] = (),
    sense_of_topic: Mapping[int, int] | None = None,
) -> Picture:
    """A panel under each title, all on one scale. With `senses`, the first word's points take their colours."""
    drawn = [panel if isinstance(panel, Panel) else Panel.of(panel) for panel in panels.values()]
    words, reach = list(drawn[0].ellipses), plane_reach(drawn)
    colours, rows = word_colours(len(words), len(senses)), -(-len(drawn) // 2)
    figure, axes = new_figure(PAGE / 2, 0.7 + 2.9 * min(reach[1] / reach[0], 1) + 0.6 / rows, len(drawn))
    for axis, title, panel in zip(axes, panels, drawn, strict=True):
        projection, names = panel.projection, name_places(panel, reach)
        for word, colour, marker in zip(words, colours, MARKERS, strict=False):
            own, look = projection.words == word, {"s": 11, "c": [colour], "lw": 0, "zorder": 3}
            if word == words[0] and sense_of_topic:
                shades = [colour_of(sense_of_topic[topic]) for topic in projection.topics[own]]
                look = {"s": 34, "c": shades, "lw": 0.6, "ec": INK, "zorder": 4}
            axis.scatter(*projection.places[own].T, marker=marker, **look)
            for ellipse in panel.ellipses[word]:
                axis.fill(*ellipse.outline().T, fc=(colour, 0.07), ec=colour, lw=0.8)
            name, ink = shortened(spellings[word], 20), INK if colour == GREY else colour
            axis.text(*names[word], name, color=ink, size=7.5, weight="bold", ha="center", va="center", zorder=5)
        across, up = (f"Component {n}, {share:.0%} of the variance" for n, share in enumerate(projection.explained, 1))
        axis.set(title=title, xlabel=across, ylabel=up, aspect="equal")
        axis.set(xlim=(-reach[0], reach[0]), ylim=(-reach[1], reach[1]))
    keys = list(map(key, [spellings[word] for word in words], colours, MARKERS))
    if senses:
        keys[:1] = sense_keys(senses, start=f"{senses[0].word}: ")
    legend_below(figure, keys, min(len(axes), 2) + 1 if senses else 4)
    return figure
