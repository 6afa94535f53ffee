"""Points in a plane: the map of senses, and the picture of a word's uses."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from polyseme.analysis.topics.landmarks import Landmark, place_topic_names, spread_labels
from polyseme.senses.sense import Sense
from polyseme.senses.sense_map import SenseMap
from polyseme_pipelines.export.figures.canvas import MARKERS, PAGE, Picture, key, legend_below, new_figure
from polyseme_pipelines.export.looks import GREY, PALETTE, colour_of, shortened, wrapped

_ROOM_FOR_A_NAME = (0.28, 0.05)
_CALLOUT_HEIGHT = 0.065


def draw_map(
    sense_map: SenseMap,
    topic_names: Sequence[str],
    senses: Sequence[Sense],
    landmarks: Sequence[Landmark],
    only_topic: int | None = None,
) -> Picture:
    """Draws the map with a word's senses picked out. With `only_topic`, the other topics fade."""
    figure, (panel,) = new_figure(PAGE, 5.2)
    panel.set_axis_off()
    for topic in np.unique(sense_map.topics).tolist():
        marker, alpha = MARKERS[topic // len(PALETTE) % len(MARKERS)], 0.6 if only_topic in (None, topic) else 0.08
        own = sense_map.places[sense_map.topics == topic]
        panel.scatter(*own.T, 7, colour_of(topic), marker=marker, alpha=alpha, lw=0)
    places = [landmark.place for landmark in landmarks]
    labels = spread_labels(sense_map, places, _CALLOUT_HEIGHT)
    for topic, place in place_topic_names(sense_map, _ROOM_FOR_A_NAME, places + labels).items():
        if only_topic in (None, topic):
            box = {"fc": ("white", 0.85), "ec": colour_of(topic), "lw": 0.5, "pad": 1.5}
            panel.text(*place, shortened(topic_names[topic], 24), size=6, ha="center", va="center", bbox=box)
    for line in combinations(places, 2):
        panel.plot(*np.transpose(line), color=GREY, lw=1)
    for landmark, label in zip(landmarks, labels, strict=True):
        sense, colour = senses[landmark.sense], colour_of(landmark.sense)
        panel.plot(*np.transpose([landmark.place, label]), "o-", color=colour, markevery=[0], mec="white", zorder=4)
        text, box = f"{sense.word}: {wrapped(sense.label, 40)}", {"fc": "white", "ec": colour, "lw": 1.5, "pad": 2.5}
        panel.text(*label, text, ha="center", va="center", bbox=box, zorder=5)
    return figure


def draw_uses(places: np.ndarray, groups: np.ndarray, names: Mapping[int, str], opacities: np.ndarray) -> Picture:
    """Draws a point for each use, in its group's colour. A group below zero has the uses with no sense."""
    figure, (panel,) = new_figure(PAGE, 4.6)
    panel.set_axis_off()
    keys = []
    for number, name in names.items():
        colour, marker = colour_of(number), MARKERS[max(number, 0) % len(MARKERS)]
        if (own := groups == number).any():
            panel.scatter(*places[own].T, 12, colour, marker=marker, alpha=opacities[own], lw=0)
        keys.append(key(f"{name} ({own.sum():,})", colour, marker))
    legend_below(figure, keys)
    return figure
