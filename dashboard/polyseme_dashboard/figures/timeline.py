"""Each sense's share or rate by period or group. A point carries its group's label and its sense's id."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polyseme.analysis.change.shares import MEASURES, UNCHECKED, Measure, charted
from polyseme_dashboard.figures.style import new_figure, plain, plain_lines, topic_symbol, translucent
from polyseme_pipelines.export.figures.timeline import axis_title, axis_top
from polyseme_pipelines.export.looks import PALETTE, sense_colour

_MOST_TICKS = 24


def timeline_figure(table: pd.DataFrame, *, ordered: bool, measure: Measure) -> go.Figure:
    """From a `shares_table`."""
    table, senses = charted(table, ordered=ordered), int(table["sense"].max())
    number_format = ".0%" if measure == "share" else ",.1f"
    dash = "dot" if table["basis"].iloc[0] == UNCHECKED else "solid"
    behind: list[dict[str, Any]] = []
    points: list[dict[str, Any]] = []
    for number, (sense, rows) in enumerate(table.groupby("sense")):
        values, low, high = (rows[name].to_numpy() for name in MEASURES[measure])
        colour, joined, thin = sense_colour(number), rows["joined"].to_numpy(), rows["thin"].to_numpy()
        places = np.arange(len(rows)) + ~joined * 0.5 * (number - (senses - 1) / 2) / senses
        shared = {"legendgroup": str(sense), "showlegend": False, "hoverinfo": "skip", "mode": "lines"}
        banded = joined & ~np.isnan(values) & ~rows["minor"].to_numpy()
        band = {"x": np.r_[places[banded], places[banded][::-1]], "y": np.r_[low[banded], high[banded][::-1]]}
        behind.append(shared | band | {"fill": "toself", "fillcolor": translucent(colour, 0.13), "line": {"width": 0}})
        behind.append(
            shared | {"x": places[joined], "y": values[joined], "line": {"color": colour, "width": 2, "dash": dash}}
        )
        bars = {"array": (high - values) * ~joined, "arrayminus": (values - low) * ~joined, "width": 0}
        symbol = topic_symbol(number * len(PALETTE))
        hovers = [
            f"{plain(group)}: {value:{number_format}} ({least:{number_format}} to {most:{number_format}})"
            f"<br>{uses:,} use{'s' * (uses != 1)}{f', {checked:,} checked' * bool(checked)}"
            f"{', too few to trust' * bool(few)}. Click for the lines."
            for group, value, least, most, uses, checked, few in zip(
                rows["group"], values, low, high, rows["uses"], rows["checked"], thin, strict=True
            )
        ]
        name = plain_lines(rows["label"].iloc[0])
        look = {"color": colour, "symbol": symbol, "size": 10}
        behind.append(
            shared | {"x": [None], "y": [None], "mode": "markers", "marker": look, "name": name, "showlegend": True}
        )
        marker = {"symbol": np.where(thin, f"{symbol}-open", symbol).tolist(), "size": np.where(thin, 7, 11).tolist()}
        points.append(
            shared
            | {"x": places, "y": values, "mode": "markers", "marker": look | marker | {"opacity": 1, "line_width": 1}}
            | {"hoverinfo": "text", "hovertext": [f"<b>{name}</b><br>{hover}" for hover in hovers], "cliponaxis": False}
            | {"customdata": rows[["group", "id"]].astype(str).to_numpy().tolist()}
            | {"error_y": bars | {"color": translucent(colour, 0.55)}}
        )
    labels = [plain_lines(label, 22) for label in table["group"].unique()]
    step = -(-len(labels) // _MOST_TICKS)
    xaxis = {"tickvals": list(range(len(labels)))[::step], "ticktext": labels[::step], "zeroline": False}
    yaxis = {
        "title": axis_title(table, measure).replace("\n", "<br>"),
        "tickformat": ".0%" if measure == "share" else ",",
        "range": [0, 1.02 * axis_top(table, measure)],
    }
    fixed = {"fixedrange": True}
    xaxis |= {"range": [-0.5, len(labels) - 0.5]}
    return new_figure(behind + points, 390, xaxis=xaxis | fixed, yaxis=yaxis | fixed, hovermode="closest")
