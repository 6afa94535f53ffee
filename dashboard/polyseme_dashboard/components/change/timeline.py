"""One word's senses over time or among groups, with the collocations that rose and fell."""

import html
from functools import partial
from typing import Any

import streamlit as st

from polyseme.analysis.change import shares
from polyseme.analysis.lines.conditions import as_written
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.change.compare_choices import choose_grouping, chosen_parameters
from polyseme_dashboard.components.display import offer_download, show_downloads, show_figure, show_html, side_by_side
from polyseme_dashboard.components.text import escape, html_link, lines_url, page_link, page_url
from polyseme_dashboard.figures.timeline import timeline_figure
from polyseme_pipelines.export.looks import percent
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import Study, Timelines, usual_measure

_MEASURES: dict[shares.Measure, str] = {"share": "Share", "rate": "Per million"}
_HELP = (
    "A sense that never reaches 15% has no band; point at it for its interval. "
    "The intervals allow for wrong tags, and for one document's uses being alike. Uses with no sense are left out. "
    f"A hollow point rests on fewer than {shares.THIN_USES} uses of the word, or fewer than {shares.THIN_DOCUMENTS} "
    "documents."
)

_counts = visitor.cached(32, "Reading every use…", visitor.WITH_ENTRIES)(shares.count_senses)


def show_timeline(model: Contents, word: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not (grouping := choose_grouping(model)):
            return
        counts = _counts(model, word)
        measure = url.choice("Show", "measure", _MEASURES, usual_measure(counts), st.segmented_control)
    if not (counts.classes < len(counts.headings)).any() and not counts.annotated.any() and model.has_lines:
        teach = page_url("annotate", word=word, step="teach")
        st.info(f"No line has one of these senses yet. [Teach them]({teach}) first.")
        return
    view = Timelines(Study(model, grouping, measure=measure), {word: counts})
    chart, phrases = side_by_side("timeline", (5, 3))
    with chart:
        _show_chart(view, word)
    with phrases:
        _show_phrases(view, word)
    if counts.checked and (advice := shares.further_checks(view.tables[word])):
        st.caption(escape(advice))
    with st.container(horizontal=True, vertical_alignment="center"):
        if model.has_lines and shares.basis_of(view.tables[word]) != shares.ANNOTATED:
            what = "more lines" if counts.checked else "these tags"
            label = f"Check {what}, {'period by period' if grouping.ordered else 'in each group'}"
            chosen = chosen_parameters() | {"over": [grouping.column]}
            page_link(label, "fact_check", "annotate", word=word, step="check", **chosen)
        page_link("Which words differ most?", "leaderboard", "compare", **chosen_parameters())
        offer_download("Report with this chart", partial(report_html, model, [word], view.study), view.title, "html")
        show_downloads(view.table, view.title)


def _show_chart(view: Timelines, word: str) -> None:
    grouping, table = view.study.grouping, view.tables[word]
    unchecked = ", or are unchecked" if shares.basis_of(table) == shares.CHECKED_IN_PART else ""
    corrected = (table["basis"] == shares.CHECKED).any()
    listed = "the lines that are tagged so, before the correction" if corrected else "its lines"
    caption = f"**{escape(view.basis)}** {escape(view.study.documents)}. {escape(view.study.caveats)} "
    caption += f"Hollow points have few uses{unchecked}. Click a point for {listed}."
    if not grouping.ordered and len(grouping.labels) > shares.MOST_CHARTED:
        caption += f" These {shares.MOST_CHARTED} groups use the word most; the table has all."
    # A selection would outlive the click, and open the lines again on the way back.
    key = f"figure-timeline-{st.session_state.setdefault('timeline-clicks', 0)}"
    figure = timeline_figure(table, ordered=grouping.ordered, measure=view.measure)
    clicked = show_figure(
        figure, caption, view.title, view.draw, help=_HELP, key=key, on_select="rerun", selection_mode="points"
    )
    if points := [point["customdata"] for point in clicked.selection.points if "customdata" in point]:
        st.session_state["timeline-clicks"] += 1
        url.go(_lines_url(word, grouping, [points[0][0]], sense=points[0][1]))


def _show_phrases(view: Timelines, word: str) -> None:
    grouping, rows = view.study.grouping, []
    named = list(grouping.labels) if url.get("between") or url.get("periods") else []
    note, sides = view.collocations(word)
    for heading, shifts in sides.items():
        rows.append(f'<tr><th colspan="2">{html.escape(heading)}</th></tr>')
        for phrase, before, after, both in shifts:
            link = html_link(phrase, _lines_url(word, grouping, named, before=" ".join(before), after=" ".join(after)))
            change = html.escape(" → ".join(map(percent, both)))
            rows.append(f'<tr><td>{link}</td><td class="ps-number">{change}</td></tr>')
        if not shifts:
            rows.append('<tr><td colspan="2"><small>None, beyond chance.</small></td></tr>')
    show_html(f"<table>{''.join(rows)}</table><small>{html.escape(note)}</small>", "ps-table")


def _lines_url(word: str, grouping: Grouping, labels: list[str], **more: Any) -> str:
    """The address of these groups' lines. It has the comparison's filter, so they are exactly those counted."""
    held = {f"is.{name}": list(values) for name, values in grouping.where}
    more |= {f"is.{grouping.column}": list(map(as_written, labels))} | held | chosen_parameters()
    return lines_url(word, **more)
