"""Points in a plane: the map of senses, and the picture of a word's uses."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.topics.landmarks import Landmark, place_topic_names, spread_labels
from polyseme.analysis.word.use_picture import UsePicture
from polyseme.corpus.stream import Line
from polyseme.senses.sense import Sense
from polyseme.senses.sense_map import SenseMap
from polyseme_dashboard.figures.style import new_figure, plain, plain_lines, topic_symbol, translucent
from polyseme_pipelines.export.looks import GREY, INK, colour_of, shortened

_ROOM_FOR_A_NAME = (0.24, 0.05)
_CALLOUT_HEIGHT = 0.065
# A chosen topic's name stands clear of its points.
_POINTING = {"showarrow": True, "arrowcolor": GREY, "arrowwidth": 1, "ax": 0, "ay": -70}
# Labels carry their own paper and ink, so they read the same in either theme and in a saved picture.
_PAPER = "#fefdfb"
_CHARACTERS_A_SIDE = 45


def map_figure(
    sense_map: SenseMap,
    spellings: Sequence[str],
    topic_names: Sequence[str],
    senses: Sequence[Sense],
    landmarks: Sequence[Landmark],
    only_topic: int | None = None,
) -> go.Figure:
    """Draws the map of senses. Each point's `customdata` is its word. With `only_topic`, the other topics fade."""
    traces = [
        _points(sense_map, topic, spellings, topic_names[topic], faded=only_topic not in (None, topic))
        for topic in np.unique(sense_map.topics).tolist()
    ]
    places = [landmark.place for landmark in landmarks]
    labels = spread_labels(sense_map, places, _CALLOUT_HEIGHT)
    names = [
        _label(plain(shortened(topic_names[topic], 24)), place, colour_of(topic), 11)
        if only_topic is None
        else _label(plain_lines(topic_names[topic]), place, colour_of(topic), 14) | _POINTING
        for topic, place in place_topic_names(sense_map, _ROOM_FOR_A_NAME, places + labels).items()
        if only_topic in (None, topic)
    ]
    joins = [
        {"type": "line", "x0": start[0], "y0": start[1], "x1": end[0], "y1": end[1]}
        | {"line": {"color": "#7d838c", "width": 2}}
        for start, end in combinations(places, 2)
    ]
    callouts = [_callout(senses[mark.sense], mark, label) for mark, label in zip(landmarks, labels, strict=True)]
    hidden = {"visible": False}
    layout = {"xaxis": hidden, "yaxis": hidden, "showlegend": False, "hovermode": "closest", "dragmode": "pan"}
    return new_figure(traces, 620, annotations=names + callouts, shapes=joins, **layout)


def _points(sense_map: SenseMap, topic: int, spellings: Sequence[str], name: str, faded: bool) -> dict[str, Any]:
    own = sense_map.topics == topic
    # Plotly gives a click to the nearest point that has a tooltip, however faint it is.
    tooltip = {"hoverinfo": "skip"} if faded else {"hovertemplate": f"<b>%{{text}}</b><br>{plain(name)}<extra></extra>"}
    return {
        "x": sense_map.places[own, 0],
        "y": sense_map.places[own, 1],
        "mode": "markers",
        "marker": {"color": translucent(colour_of(topic), 0.08 if faded else 0.6), "size": 6}
        | {"symbol": topic_symbol(topic)},
        "customdata": [spellings[word] for word in sense_map.words[own]],
        "text": np.array([plain(spellings[word]) for word in sense_map.words[own]], object),
    } | tooltip


def _label(text: str, place: np.ndarray, colour: str, size: int) -> dict[str, Any]:
    return {
        "text": text,
        "x": float(place[0]),
        "y": float(place[1]),
        "showarrow": False,
        "font": {"size": size, "color": INK},
        "bgcolor": translucent(_PAPER, 0.85),
        "bordercolor": colour,
    }


def _callout(sense: Sense, landmark: Landmark, label: np.ndarray) -> dict[str, Any]:
    colour = colour_of(landmark.sense)
    text = f"<b>{plain(sense.word)}</b>: {plain_lines(sense.label, 40)}"
    arrow = {"showarrow": True, "arrowcolor": colour, "arrowhead": 6, "arrowwidth": 2, "arrowsize": 1.4}
    box = {"ax": float(label[0]), "ay": float(label[1]), "axref": "x", "ayref": "y"}
    return (
        _label(text, landmark.place, colour, 14) | arrow | box | {"bgcolor": _PAPER, "borderwidth": 2, "borderpad": 3}
    )


def uses_figure(picture: UsePicture, groups: np.ndarray, names: Mapping[int, str], opacities: np.ndarray) -> go.Figure:
    """A point for each use. Its `customdata` is its place in the picture."""
    traces = []
    for number, name in names.items():
        own = np.flatnonzero(groups == number)
        look = {"color": colour_of(number), "symbol": topic_symbol(max(number, 0)), "opacity": opacities[own]}
        traces.append(
            go.Scatter(
                x=picture.places[own, 0].round(3),
                y=picture.places[own, 1].round(3),
                mode="markers",
                name=plain(name),
                marker=look | {"size": 7, "line": {"width": 0}},
                customdata=own.tolist(),
                text=[_hover(picture.lines[point]) for point in own],
                hovertemplate="%{text}<extra></extra>",
            )
        )
    hidden = {"visible": False}
    return new_figure(traces, 440, xaxis=hidden, yaxis=hidden, showlegend=False, dragmode="lasso", hovermode="closest")


def _hover(line: Line) -> str:
    before, after = line.before[-_CHARACTERS_A_SIDE:], line.after[:_CHARACTERS_A_SIDE]
    return " ".join(f"{plain(before)}<b>{plain(line.word)}</b>{plain(after)}".split())
