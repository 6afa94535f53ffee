"""Figure 3: words' topic vectors in the plane, with an ellipse over each word, at rest or moving."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from polyseme.analysis.anchors.projection import Panel, Projection, name_places, plane_reach
from polyseme.senses.sense import Sense
from polyseme_dashboard.figures.style import PAGE_INK, QuickFigure, new_figure, plain, translucent
from polyseme_pipelines.export.looks import GREY, INK, colour_of, shortened, word_colours

# Plotly's name for each, and its character in the legend.
_SYMBOLS = {"circle": "●", "diamond": "◆", "square": "■", "triangle-up": "▲"}
_SYMBOLS |= {"cross": "✚", "x": "✖", "star": "★", "triangle-down": "▼"}
# In pixels. With one word's Table 4 above it, the figure fits a screen that is 720 high.
_HEIGHT = 420
# Streamlit hands Plotly each new figure twice. It is drawn only once if it has a revision, and is shown with no theme.
_UNTHEMED = {
    "datarevision": 1,
    "font": {"family": "Source Sans, sans-serif", "color": PAGE_INK},
    "hoverlabel": {"bgcolor": "white", "bordercolor": GREY, "font": {"color": INK}},
    "paper_bgcolor": translucent(GREY, 0),
    "plot_bgcolor": translucent(GREY, 0),
}
_TITLE_FONT = {"family": "Source Serif, serif", "size": 16}
# A moving panel's foot and top, as shares of the plot.
_FOOT, _TOP = 0.02, 0.915
_PAUSE, _MOVE = 700, 1800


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
        traces = _traces(panel, colours, spellings, topic_names, sense_of_topic)
        layout = _layout(f"{when.capitalize()} alignment", panel, reach, colours, spellings)
        figures[when] = QuickFigure(traces, {"l": 70, "b": 64, "pad": 8}, height=height, showlegend=False, **layout)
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
        | {"zeroline": False, "showgrid": False, "showline": True, "linecolor": GREY, "constrain": "domain"}
        for number, (share, end) in enumerate(zip(panel.projection.explained, reach, strict=True), 1)
    )
    return _UNTHEMED | {
        "xaxis": across | {"constraintoward": "left"},
        "yaxis": up | {"scaleanchor": "x", "constraintoward": "top"},
        "title": {"text": f"<b>{title}</b>", "font": _TITLE_FONT, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 6}},
        "annotations": names,
    }


def legend_html(words: Sequence[str], senses: Sequence[Sense]) -> str:
    """One legend for both panels. Unlike Plotly's, it wraps to any width."""
    entries = [(colour_of(number), "●", f"{words[0]}: {sense.label}") for number, sense in enumerate(senses)]
    entries += list(zip(word_colours(len(words), len(senses)), _SYMBOLS.values(), words, strict=False))[1:]
    return "".join(
        f'<span><i style="--colour:{colour}">{symbol}</i><bdi>{html.escape(text)}</bdi></span>'
        for colour, symbol, text in entries
    )


def _traces(
    panel: Panel,
    colours: Sequence[str],
    spellings: Sequence[str],
    topic_names: Sequence[str],
    sense_of_topic: Mapping[int, int] | None,
) -> list[dict[str, Any]]:
    """Each word's ellipses and points. With `sense_of_topic`, the first word's points take its senses' colours."""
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
            marker |= {"color": [colour, *(colour_of(sense_of_topic[topic]) for topic in topics)], "size": 12}
            marker["line"] = {"color": INK, "width": 1}
        outline = np.vstack([np.vstack([ellipse.outline(), [np.nan, np.nan]]) for ellipse in own]).astype(np.float32)
        traces += [
            {
                "x": outline[:, 0],
                "y": outline[:, 1],
                "mode": "lines",
                "fill": "toself",
                "fillcolor": translucent(colour, 0.07 if sense_of_topic else 0.12),
                # An outline moves smoothly only if it keeps all its corners.
                "line": {"color": colour, "width": 2 if sense_of_topic and not number else 1, "simplify": False},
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


def motion_figures(
    before: Projection,
    after: Mapping[str, Projection],
    spellings: Sequence[str],
    topic_names: Sequence[str],
    sense_of_topic: Mapping[int, int] | None = None,
    senses: int = 0,
) -> dict[str, go.Figure]:
    """A figure for each entry of `after`, all on one scale, whose points can be moved there from `before`."""
    panels = [Panel.of(projection) for projection in (before, *after.values())]
    colours, figures = word_colours(len(panels[0].ellipses), senses), {}
    reach = float(plane_reach([Panel(before, {}), *panels[1:]]).max())
    start, *ends = (_traces(panel, colours, spellings, topic_names, sense_of_topic) for panel in panels)
    start.append(_moment("before alignment", reach))
    for title, end in zip(after, ends, strict=True):
        moves = after[title] is not before
        end.append(_moment("after alignment" if moves else "before alignment", reach))
        figure = new_figure(end, _HEIGHT, updatemenus=_buttons() if moves else [], **_boxed_layout(title, reach))
        figure.frames = [
            {"name": name, "data": [{key: trace[key] for key in ("x", "y", "text") if key in trace} for trace in state]}
            for name, state in (("before", start), ("after", end))
        ]
        figures[f"motion-{title}"] = figure
    return figures


def _boxed_layout(title: str, reach: float) -> dict[str, Any]:
    axis, on_paper = {"range": [-reach, reach], "visible": False}, {"xref": "paper", "yref": "paper"}
    heading = {"text": f"<b>{title}</b>", "x": 0, "y": _TOP, "xanchor": "left", "yanchor": "bottom"}
    box = {"x0": 0, "x1": 1, "y0": _FOOT, "y1": _TOP, "line": {"color": translucent(GREY, 0.4), "width": 1}}
    return {
        "xaxis": axis,
        "yaxis": axis | {"domain": [_FOOT, _TOP], "scaleanchor": "x"},
        "annotations": [on_paper | heading | {"showarrow": False, "font": {"size": 15}}],
        "shapes": [on_paper | box],
        "legend": {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "tracegroupgap": 0},
        "margin": {"l": 2, "r": 2, "t": 44, "b": 10},
    }


def _moment(text: str, reach: float) -> dict[str, Any]:
    """A label at the foot of a panel. It is a trace, since an annotation would not change during the animation."""
    look = {"mode": "text", "textfont": {"color": GREY}, "hoverinfo": "skip", "showlegend": False}
    return {"x": [0], "y": [-0.94 * reach], "text": [text]} | look


def _buttons() -> list[dict[str, Any]]:
    def button(label: str, frames: list[str], pauses: list[int], moves: list[int]) -> dict[str, Any]:
        timing = {
            "mode": "immediate",
            "frame": [{"duration": pause, "redraw": False} for pause in pauses],
            "transition": [{"duration": move, "easing": "cubic-in-out"} for move in moves],
        }
        return {"label": label, "method": "animate", "args": [frames, timing]}

    buttons = [
        button("▶  Play", ["before", "after"], [_PAUSE, _MOVE], [1, _MOVE]),
        button("Before", ["before"], [_PAUSE], [_PAUSE]),
        button("After", ["after"], [_PAUSE], [_PAUSE]),
    ]
    # Plotly lightens a button under the pointer whatever the theme, so the buttons are light in both.
    look = {"bgcolor": "#e4ecf3", "bordercolor": GREY, "font": {"color": INK, "size": 14}, "showactive": False}
    place = {"x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom", "pad": {"l": 6, "b": 6}}
    return [{"type": "buttons", "direction": "right", "buttons": buttons} | look | place]
