"""Each sense's share or rate by period or group. A point carries its group's label and its sense's id."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from polyseme.analysis.change.shares import MEASURES, UNCHECKED, Measure, basis_of, charted
from polyseme.errors import counted
from polyseme_dashboard.figures.style import new_figure, plain, plain_lines, topic_symbol, translucent
from polyseme_pipelines.export.figures.timeline import axis_title, axis_top
from polyseme_pipelines.export.looks import PALETTE, colour_of

_MOST_TICKS = 24


def timeline_figure(table: pd.DataFrame, *, ordered: bool, measure: Measure) -> go.Figure:
    """A line of points for each sense of a `shares_table`, with its intervals."""
    table, senses = charted(table, measure, ordered=ordered), int(table["sense"].max())
    dash = "dot" if basis_of(table) == UNCHECKED else "solid"
    behind: list[dict[str, Any]] = []
    points: list[dict[str, Any]] = []
    for number, (sense, rows) in enumerate(table.groupby("sense")):
        values, low, high = (rows[name].to_numpy() for name in MEASURES[measure])
        colour, joined, hollow = colour_of(number), rows["joined"].to_numpy(), rows["hollow"].to_numpy()
        places = np.arange(len(rows)) + ~joined * 0.5 * (number - (senses - 1) / 2) / senses
        shared = {"legendgroup": str(sense), "showlegend": False, "hoverinfo": "skip", "mode": "lines"}
        banded, barred = np.flatnonzero(rows["banded"]), rows["barred"].to_numpy()
        for run in np.split(banded, np.flatnonzero(np.diff(banded) > 1) + 1):
            band = {"x": np.r_[places[run], places[run][::-1]], "y": np.r_[low[run], high[run][::-1]]}
            behind.append(
                shared | band | {"fill": "toself", "fillcolor": translucent(colour, 0.13), "line": {"width": 0}}
            )
        behind.append(
            shared | {"x": places[joined], "y": values[joined], "line": {"color": colour, "width": 2, "dash": dash}}
        )
        bars = {
            "array": np.where(barred, high - values, 0),
            "arrayminus": np.where(barred, values - low, 0),
            "width": 0,
        }
        symbol = topic_symbol(number * len(PALETTE))
        hovers = [_hover(row, measure) for row in rows.to_dict("records")]
        name = plain_lines(rows["label"].iloc[0])
        look = {"color": colour, "symbol": symbol, "size": 10}
        behind.append(
            shared | {"x": [None], "y": [None], "mode": "markers", "marker": look, "name": name, "showlegend": True}
        )
        marker = {
            "symbol": np.where(hollow, f"{symbol}-open", symbol).tolist(),
            "size": np.where(hollow, 7, 11).tolist(),
        }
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


def _hover(row: dict[Any, Any], measure: Measure) -> str:
    value, low, high = (f"{row[name]:{'.0%' if measure == 'share' else ',.1f'}}" for name in MEASURES[measure])
    interval = row["basis"] if np.isnan(row[MEASURES[measure][1]]) else f"{low} to {high}"
    counts = [counted(row["uses"], "use")]
    counts += [f"{row['checked']:,} checked"] if row["checked"] else []
    counts += ["too few to trust"] if row["thin"] else []
    return f"{plain(row['group'])}: {value} ({interval})<br>{', '.join(counts)}. Click for the lines."
