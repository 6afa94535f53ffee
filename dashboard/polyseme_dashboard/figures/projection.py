"""Figure 3: words' topic vectors in the plane, with an ellipse over each word."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.anchors.projection import Panel, name_places, plane_reach
from polyseme.senses.sense import Sense
from polyseme_dashboard.figures.style import framed_figure, plain, translucent
from polyseme_pipelines.export.looks import GREY, INK, sense_colour, shortened, word_colours

# Plotly's name for each, and its character in the legend.
_SYMBOLS = {"circle": "●", "diamond": "◆", "square": "■", "triangle-up": "▲"}
_SYMBOLS |= {"cross": "✚", "x": "✖", "star": "★", "triangle-down": "▼"}
# In pixels. With one word's Table 4 above it, the figure fits a screen that is 720 high.
_HEIGHT, _LEFT = 420, 70


def projection_figures(
    panels: Sequence[Panel],
    spellings: Sequence[str],
    topic_names: Sequence[str],
    sense_of_topic: Mapping[int, int] | None = None,
    senses: int = 0,
    height: int = _HEIGHT,
) -> dict[str, go.Figure]:
    """The figures "before" and "after" alignment, on one scale. `senses` is how many the first word has."""
    reach, colours, figures = plane_reach(panels), word_colours(len(panels[0].ellipses), senses), {}
    for when, panel in zip(("before", "after"), panels, strict=True):
        traces = projection_traces(panel, colours, spellings, topic_names, sense_of_topic)
        layout = _layout(f"{when.capitalize()} alignment", panel, reach, colours, spellings)
        figures[when] = framed_figure(traces, height, left=_LEFT, bottom=64, showlegend=False, **layout)
    return figures


def _layout(
    title: str, panel: Panel, reach: np.ndarray, colours: Sequence[str], spellings: Sequence[str]
) -> dict[str, Any]:
    """The axes and the title, and each word's name beside its ellipse."""
    places = name_places(panel, reach)
    names = [
        {"text": f"<b>{plain(shortened(spellings[word], 20))}</b>", "x": places[word][0], "y": places[word][1]}
        | {"showarrow": False, "font": {"size": 14} | ({} if colour == GREY else {"color": colour})}
        for word, colour in zip(panel.ellipses, colours, strict=True)
    ]
    across, up = (
        {"title": {"text": f"Component {number}, {share:.0%} of the variance", "standoff": 14}, "range": [-end, end]}
        | {"zeroline": False, "showgrid": False, "showline": True, "constrain": "domain"}
        for number, (share, end) in enumerate(zip(panel.projection.explained, reach, strict=True), 1)
    )
    return {
        "xaxis": across | {"constraintoward": "left"},
        "yaxis": up | {"scaleanchor": "x", "constraintoward": "top"},
        "title": {"text": title, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 6}},
        "annotations": names,
    }


def legend_html(words: Sequence[str], senses: Sequence[Sense]) -> str:
    """One legend for both panels. Unlike Plotly's, it wraps to any width."""
    entries = [(sense_colour(number), "●", f"{words[0]}: {sense.label}") for number, sense in enumerate(senses)]
    entries += list(zip(word_colours(len(words), len(senses)), _SYMBOLS.values(), words, strict=False))[1:]
    return "".join(
        f'<span><i style="--colour:{colour}">{symbol}</i><bdi>{html.escape(text)}</bdi></span>'
        for colour, symbol, text in entries
    )


def projection_traces(
    panel: Panel,
    colours: Sequence[str],
    spellings: Sequence[str],
    topic_names: Sequence[str],
    sense_of_topic: Mapping[int, int] | None = None,
) -> list[dict[str, Any]]:
    """With `sense_of_topic`, the first word's points take its senses' colours."""
    projection, ellipses = panel
    traces: list[dict[str, Any]] = []
    for number, (word, own) in enumerate(ellipses.items()):
        colour, name = colours[number], plain(spellings[word])
        places, topics = projection.places[projection.words == word], projection.topics[projection.words == word]
        tips = [f"<b>{name}</b> in {plain(topic_names[topic])}" for topic in topics]
        marker = {"color": colour, "size": 7, "symbol": list(_SYMBOLS)[number]}
        if sense_of_topic and not number:
            # The legend shows the first point's colour, so a grey one that is nowhere goes first.
            places, tips = np.vstack([np.full_like(places[:1], np.nan), places]), ["", *tips]
            marker |= {"color": [colour, *(sense_colour(sense_of_topic[topic]) for topic in topics)], "size": 12}
            marker["line"] = {"color": INK, "width": 1}
        outline = np.vstack([np.vstack([ellipse.outline(), [np.nan, np.nan]]) for ellipse in own]).astype(np.float32)
        traces += [
            {
                "x": outline[:, 0],
                "y": outline[:, 1],
                "mode": "lines",
                "fill": "toself",
                "fillcolor": translucent(colour, 0.07 if sense_of_topic else 0.12),
                "line": {"color": colour, "width": 2 if sense_of_topic and not number else 1},
                "legendgroup": name,
                "showlegend": False,
                "hoverinfo": "skip",
            },
            {
                "x": places[:, 0],
                "y": places[:, 1],
                "mode": "markers",
                "name": name,
                "legendgroup": name,
                "marker": marker,
                "hovertext": tips,
                "hoverinfo": "text",
            },
        ]
    return traces
