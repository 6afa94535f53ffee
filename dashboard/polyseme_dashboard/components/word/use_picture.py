"""The Word page's picture of the uses, with the hierarchy's levels, and the lines of the chosen points."""

import base64
import zlib
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from polyseme.analysis.lines.concordance import UNSURE, View
from polyseme.analysis.word.use_picture import Level, UsePicture, level_of, picture_uses
from polyseme.contents import Contents
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.display import show_figure, show_table, side_by_side
from polyseme_dashboard.components.lines.listing import PLACE, show_lines
from polyseme_dashboard.components.text import html_link
from polyseme_dashboard.figures.points import uses_figure
from polyseme_pipelines.export.figures.points import draw_uses
from polyseme_pipelines.export.looks import colour_of
from polyseme_pipelines.export.title import Title

_AS_FOUND = "senses"
_LEVELS = (
    "Uses are joined into groups, the likest first, until the senses are left. This shows the groups at any step. To "
    "keep one as a sense, list its lines and move them."
)

_picture = visitor.cached(8, "Reading the uses…", visitor.WITH_ENTRIES)(picture_uses)


def lacks_picture(model: Contents, word: str) -> str | None:
    return None if model.has_lines else "This picture is of senses by uses."


def show_use_picture(model: Contents, word: str) -> None:
    picture = _picture(model, word)
    if not picture.lines:
        st.info("There are too few uses to draw.")
        return
    chosen = _decode(url.get("points"), len(picture.rows))
    left, right = side_by_side("uses", (3, 2))
    with right:
        level = _ask_level(model, word, picture)
        if level:
            groups, names = level.groups, {number: f"Group {number + 1}" for number in range(len(level.words))}
        else:
            groups, names = picture.senses, dict(enumerate(sense.label for sense in model.senses(word)))
            names |= {UNSURE: "No sense"} if UNSURE in groups else {}
        heading = f"{word}: the pictured uses " + (f"in {len(names)} groups" if level else "by sense")
        _show_groups(heading, groups, names, level)

    def record(state: Any) -> None:
        points = [point["customdata"] for point in state["selection"]["points"]]
        url.change({"points": _encode(np.isin(np.arange(len(chosen)), points)), **dict.fromkeys(PLACE)})

    with left:
        # A new figure for each selection, so that Back and a pasted link show the one that the URL holds.
        key = f"uses-{zlib.crc32(chosen.tobytes()):x}"
        sampled = f"{len(chosen):,} of {picture.total:,} uses" if len(chosen) < picture.total else ""
        opacities = np.where(chosen, 0.95, 0.18 if chosen.any() else 0.7)
        show_figure(
            uses_figure(picture, groups, names, opacities),
            "A point is a use: point at it for its line, or drag around some to list theirs."
            + (f" These are {sampled}." if sampled else ""),
            Title(heading).noting(sampled, f"{chosen.sum():,} picked out" if chosen.any() else ""),
            partial(draw_uses, picture.places, groups, names, opacities),
            help="The plane is the one in which the senses differ most, so it shows them at their clearest. Groups "
            "that overlap here may lie apart in the full space.",
            key=key,
            on_select=url.recording(key, record),
            selection_mode=("points", "box", "lasso"),
            config={"displayModeBar": True, "modeBarButtonsToRemove": ["toImage", "autoScale2d"]},
        )
    if chosen.any():
        cleared = dict.fromkeys(["points", *PLACE])
        st.button("Clear the selection", icon=":material/close:", on_click=url.change, args=(cleared,))
        show_lines(model, word, View(rows=tuple(picture.rows[chosen].tolist())))


def _ask_level(model: Contents, word: str, picture: UsePicture) -> Level | None:
    if picture.finest < 2:
        return None
    counts, senses = list(map(str, range(2, picture.finest + 1))), len(model.senses(word))
    levels = [*counts[: senses - 1], _AS_FOUND, *counts[senses - 1 :]]
    labels = {level: "The senses" if level == _AS_FOUND else f"{level} groups" for level in levels}
    count = url.choice("Coarser or finer", "groups", labels, _AS_FOUND, st.select_slider, help=_LEVELS)
    return None if count == _AS_FOUND else level_of(model, word, int(count))


def _show_groups(heading: str, groups: np.ndarray, names: dict[int, str], level: Level | None) -> None:
    table = pd.DataFrame({"Group" if level else "Sense": names.values()})
    if level:
        table["Nearby words"] = level.words
    table["Points"] = [int((groups == number).sum()) for number in names]
    links = [
        html_link(name, url.with_changes({"points": _encode(groups == number)} | dict.fromkeys(PLACE)), stay=True)
        for number, name in names.items()
    ]
    caption, colours, drawn = "Click one to list its lines.", list(map(colour_of, names)), {table.columns[0]: links}
    with st.container(height=360 if len(names) > 8 else "content", border=False):
        show_table(table, heading, caption=caption, words=["Nearby words"], colours=colours, drawn=drawn)


def _encode(chosen: np.ndarray) -> str | None:
    """A bit for each point, which keeps any selection short enough for a URL."""
    return base64.urlsafe_b64encode(np.packbits(chosen).tobytes()).decode() if chosen.any() else None


def _decode(text: str, count: int) -> np.ndarray:
    try:
        bits = np.unpackbits(np.frombuffer(base64.urlsafe_b64decode(text), np.uint8))
    except ValueError:
        bits = np.zeros(0, np.uint8)
    if 0 <= len(bits) - count < 8:
        return bits[:count].astype(bool)
    if text:
        st.warning("The link's selection is not one of this picture, so it is left out.")
    return np.zeros(count, bool)
