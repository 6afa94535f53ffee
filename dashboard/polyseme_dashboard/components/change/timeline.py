"""One word's senses over time or among groups, with the collocations that rose and fell."""

import html
from collections.abc import Hashable
from functools import partial

import streamlit as st

from polyseme.analysis.change.shares import (
    MOST_CHARTED,
    THIN_DOCUMENTS,
    THIN_USES,
    Counts,
    Measure,
    count_senses,
    shares_table,
)
from polyseme.analysis.change.shifting_phrases import Shift, Sides, middle_group, shifting_phrases
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.change import compare_choices
from polyseme_dashboard.components.change.compare_choices import choose_grouping, documents_note
from polyseme_dashboard.components.display import offer_download, show_downloads, show_figure, show_html, side_by_side
from polyseme_dashboard.components.text import html_link, lines_url, page_link
from polyseme_dashboard.figures.timeline import timeline_figure
from polyseme_pipelines.export.figures.timeline import draw_timelines
from polyseme_pipelines.export.looks import percent
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import Study

PARAMETERS = (*compare_choices.PARAMETERS, "measure")

_MEASURES: dict[Measure, str] = {"share": "Share", "rate": "Per million"}
_PHRASES = 5
_HELP = (
    "A sense that never reaches 15% has no band; point at it for its interval. "
    "The intervals allow for the uses in one document being alike. Uses that the model is unsure of are left out. "
    f"A hollow point rests on fewer than {THIN_USES} uses of the word, or fewer than {THIN_DOCUMENTS} documents."
)


def show_timeline(model: Contents, word: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not (grouping := choose_grouping(model)):
            return
        counts = _counts(visitor.cache_key(model), repr(model.corrections), model, word)
        usual: Measure = "share" if len(counts.labels) > 1 else "rate"
        measure = url.choice(
            "Show", "measure", list(_MEASURES), usual, _MEASURES.__getitem__, widget=st.segmented_control
        )
    table = shares_table(model, counts, grouping)
    chart, phrases = side_by_side("timeline", (5, 3))
    with chart:
        caption = f"{documents_note(grouping)} {'Bands' if grouping.ordered else 'Bars'} are 95% intervals, and hollow "
        caption += "points have few uses. Click a point for its lines."
        if not grouping.ordered and len(grouping.labels) > MOST_CHARTED:
            caption += f" These {MOST_CHARTED} groups use the word most; the table has all."
        draw = partial(draw_timelines, {word: table}, grouping.column, ordered=grouping.ordered, measure=measure)
        # A selection would outlive the click, and open the lines again on the way back.
        key = f"figure-timeline-{st.session_state.setdefault('timeline-clicks', 0)}"
        figure, name = timeline_figure(table, ordered=grouping.ordered, measure=measure), f"{word} by {grouping.column}"
        clicked = show_figure(
            figure, caption, name, draw=draw, help=_HELP, key=key, on_select="rerun", selection_mode="points"
        )
    if points := [point["customdata"] for point in clicked.selection.points if "customdata" in point]:
        st.session_state["timeline-clicks"] += 1
        url.go(_lines_url(word, grouping, [points[0][0]], int(points[0][1])))
    with phrases:
        _show_phrases(model, word, grouping)
    with st.container(horizontal=True, vertical_alignment="center"):
        page_link("Which words differ most?", "leaderboard", "compare", **compare_choices.chosen_parameters())
        report = partial(report_html, model, [word], Study(model, grouping))
        offer_download("Report with this chart", report, name, "html")
        show_downloads(table, name)


def _show_phrases(model: Contents, word: str, grouping: Grouping) -> None:
    if len(grouping.labels) < 2:
        return
    sides = Sides.at(grouping, middle_group(model, word, grouping))
    first, second = shifting_phrases(model, word, grouping, sides)
    titles = ("Fell", "Rose") if grouping.ordered else tuple(f"More in {label}" for label in sides.labels)
    lists = _phrases_html(word, titles[1], second) + _phrases_html(word, titles[0], first)
    note = html.escape(f"Each collocation's share of the uses: {sides.labels[0]} → {sides.labels[1]}.")
    show_html(f"<table>{lists}</table><small>{note}</small>", "ps-table")


def _phrases_html(word: str, title: str, shifts: list[Shift]) -> str:
    rows = []
    for shift in shifts[:_PHRASES]:
        link = html_link(shift.phrase, lines_url(word, before=" ".join(shift.before), after=" ".join(shift.after)))
        shares = html.escape(" → ".join(map(percent, shift.shares)))
        rows.append(f'<tr><td>{link}</td><td class="ps-number">{shares}</td></tr>')
    rows = rows or ['<tr><td colspan="2"><small>None, beyond chance.</small></td></tr>']
    return f'<tr><th colspan="2">{html.escape(title)}</th></tr>{"".join(rows)}'


def _lines_url(word: str, grouping: Grouping, labels: list[str], sense: int) -> str:
    """With the comparison's filter, so that the lines are exactly those that were counted."""
    held = {f"is.{name}": list(values) for name, values in grouping.where}
    return lines_url(word, sense, grouping.column, labels, **held, **compare_choices.chosen_parameters())


@st.cache_resource(max_entries=32, show_spinner="Reading every use…")
def _counts(key: Hashable, corrections: str, _model: Contents, word: str) -> Counts:
    return count_senses(_model, word)
