"""Figure 3 for several alignments side by side, and the movement from before to after."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from polyseme.analysis.anchors.projection import Panel, Projection, plane_reach
from polyseme_dashboard.figures.projection import projection_traces
from polyseme_dashboard.figures.style import new_figure, translucent
from polyseme_pipelines.export.looks import GREY, word_colours

_HEIGHT = 420
# The panels' foot and top, and the gap between them, as shares of the plot.
_FOOT, _TOP, _GAP = 0.02, 0.915, 0.012
_PAUSE, _MOVE = 700, 1800


def motion_reach(before: Projection, after: Mapping[str, Projection]) -> float:
    """The scale on which all these panels fit."""
    return float(plane_reach([Panel(before, {}), *map(Panel.of, after.values())]).max())


def motion_figure(
    before: Projection,
    after: Mapping[str, Projection],
    spellings: Sequence[str],
    topic_names: Sequence[str],
    sense_of_topic: Mapping[int, int] | None = None,
    senses: int = 0,
    reach: float | None = None,
) -> go.Figure:
    """A panel for each entry of `after`, under its title, and all on one scale."""
    panels = [Panel.of(projection) for projection in (before, *after.values())]
    colours = word_colours(len(panels[0].ellipses), senses)
    start, *ends = (projection_traces(panel, colours, spellings, topic_names, sense_of_topic) for panel in panels)
    reach = reach or motion_reach(before, after)
    start.append(_moment("before alignment", reach))
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"annotations": [], "shapes": []}
    for place, (title, end) in enumerate(zip(after, ends, strict=True)):
        number = str(place + 1 if place else "")
        left, right = place / len(after) + _GAP / 2, (place + 1) / len(after) - _GAP / 2
        axis = {"range": [-reach, reach], "visible": False}
        layout[f"xaxis{number}"] = axis | {"domain": [left, right], "anchor": f"y{number}"}
        layout[f"yaxis{number}"] = axis | {"domain": [_FOOT, _TOP], "anchor": f"x{number}", "scaleanchor": f"x{number}"}
        on_paper = {"xref": "paper", "yref": "paper"}
        heading = {"text": f"<b>{title}</b>", "x": left, "y": _TOP, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(on_paper | heading | {"showarrow": False, "font": {"size": 15}})
        box = {"x0": left, "x1": right, "y0": _FOOT, "y1": _TOP, "line": {"color": translucent(GREY, 0.4), "width": 1}}
        layout["shapes"].append(on_paper | box)
        for trace in (*end, _moment("before alignment" if after[title] is before else "after alignment", reach)):
            # An outline moves smoothly only if it keeps all its corners.
            own = {"xaxis": f"x{number}", "yaxis": f"y{number}", "line": trace.get("line", {}) | {"simplify": False}}
            traces.append(trace | own | ({"showlegend": False} if place else {}))
    legend = {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "tracegroupgap": 0}
    margin = {"l": 0, "r": 0, "t": 44, "b": 10}
    figure = new_figure(traces, _HEIGHT, legend=legend, margin=margin, updatemenus=_buttons(), **layout)
    figure.frames = [
        {"name": name, "data": [{key: trace[key] for key in ("x", "y", "text") if key in trace} for trace in moment]}
        for name, moment in (("before", start * len(after)), ("after", traces))
    ]
    return figure


def _moment(text: str, reach: float) -> dict[str, Any]:
    """A trace, since an annotation would not change during the animation."""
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
    look = {"bgcolor": "#e4ecf3", "bordercolor": GREY, "font": {"color": "#1f2429", "size": 14}, "showactive": False}
    place = {"x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom", "pad": {"l": 6, "b": 6}}
    return [{"type": "buttons", "direction": "right", "buttons": buttons} | look | place]
