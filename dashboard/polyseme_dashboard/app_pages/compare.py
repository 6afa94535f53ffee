"""Which words changed their meaning, or mean different things to different groups?"""

import html
from collections.abc import Hashable, Sequence

import numpy as np
import streamlit as st

from polyseme.analysis.change.changes import FINDING, LEAST_CHANGE, Changes, count_findings, find_changes
from polyseme.analysis.change.evidence import Evidence, gather_evidence
from polyseme.analysis.change.word_change import parts_meaning
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.change.compare_choices import choose_grouping, chosen_parameters, show_obstacle
from polyseme_dashboard.components.display import dot, offer_download, offer_figure, offer_table, show_html
from polyseme_dashboard.components.text import escape, html_link, html_marked, page_url
from polyseme_pipelines.export.looks import GREY, PALETTE, percent
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import ChangedWords, Study

ROWS_A_PAGE = 15
KINDS = {"meaning": "Meaning", "subject": "Subject alone"}
SCORES = {
    "meaning": "The score is about the share of the uses that went to another meaning, and a finding needs "
    f"{LEAST_CHANGE}. Fixed phrases and names count for less.",
    "subject": "The score is the distance between the two sides' subjects.",
    None: "The score is the distance between the two sides' uses. This encoder cannot tell meaning from subject.",
}
_END = (
    f'<p class="ps-findings-end">Findings end here. Below, a difference is slight, or over {FINDING:.0%} of the words '
    "would show as much with the texts shuffled.</p>"
)
# These are unlike the first senses' colours, since they stand for what fell and what rose, whichever senses those are.
SIDE_COLOURS = PALETTE[6], PALETTE[7]

_MOST_BARS = 50
_THIN = 8


@visitor.cached(32, "Finding their lines…", visitor.WITH_ENTRIES)
def evidence_of(model: Contents, key: Hashable, _shown: ChangedWords) -> list[Evidence]:
    return _shown.evidence


def show_head(changes: Changes, left: int) -> None:
    so_far = study.ranked(changes)
    head = ChangedWords(study, so_far.head(ROWS_A_PAGE), 0)
    evidence = gather_evidence(model, study.grouping, head.rows, subjects=study.subjects, definitions=False)
    with waiting.container():
        st.caption(
            f"**So far, among the {len(changes.words):,} commonest words.** {left:,} more are being compared, and "
            "may come first. This is done once for each comparison."
        )
        show_rows(head, evidence, count_findings(so_far))


def show_rows(shown: ChangedWords, evidence: list[Evidence], findings: int) -> None:
    """A row has a word, its course, and for each side what moved, its collocations and a line."""
    rows, grouping = [], shown.study.grouping
    for place, (row, one) in enumerate(zip(shown.rows.to_dict("records"), evidence, strict=True), shown.start):
        if place == findings:
            rows.append(_END)
        link = html_link(one.word, page_url("word", word=one.word, section="timeline", **chosen_parameters()))
        facts = f"{row['uses']:,} uses; false-discovery rate {percent(row['false_discovery_rate'])}"
        mark = "name · " if row["name"] else ""
        score = f'<small>{mark}<abbr title="{html.escape(facts)}">{row["score"]:.2f}</abbr></small>'
        course = _course(one, grouping.labels, ordered=grouping.ordered)
        head = f"<div><header><b>{link}</b>{score}</header>{course}</div>"
        sides = _side(one, 0, row["first_uses"]) + _side(one, 1, row["second_uses"])
        rows.append(f'<div class="ps-change{"" if place < findings else " ps-chance"}">{head}{sides}</div>')
    show_html("".join(rows))


def _side(evidence: Evidence, side: int, uses: int) -> str:
    sentence, document, span = evidence.examples[side]
    start, end = span or (0, 0)
    example = html_marked(sentence[:start], sentence[start:end], sentence[end:], document)
    phrases = " · ".join(f"<bdi>{html.escape(phrase)}</bdi>" for phrase in evidence.phrases[side])
    move, label = evidence.moves[side], html.escape(evidence.sides[side])
    definition = f" <small><bdi>{html.escape(move.definition)}</bdi></small>" if move.definition else ""
    return (
        f'<div style="--colour:{SIDE_COLOURS[side]}">'
        f'<p class="ps-move">{dot(SIDE_COLOURS[side])}<b><bdi>{html.escape(move.label)}</bdi></b> '
        f"<span>{move.change}</span>{definition}</p>"
        f'<p dir="auto">{example}</p>'
        f"<p><small><b><bdi>{label}</bdi></b> · {uses:,} uses{' · ' if phrases else ''}{phrases}</small></p></div>"
    )


def _course(evidence: Evidence, labels: Sequence[str], *, ordered: bool) -> str:
    """A small bar for each group, with the uses that fell at its top, and those that rose at its foot."""
    groups = np.arange(len(labels))
    if not ordered:
        groups = np.sort(np.argsort(-evidence.sampled, kind="stable")[:_MOST_BARS])
    bars = []
    for group in groups.tolist():
        (fallen, risen), said, style = evidence.course[group], f"{labels[group]}: no uses", ""
        if evidence.sampled[group]:
            said = f"{labels[group]}: {evidence.moves[0].label} {fallen:.0%}; {evidence.moves[1].label} {risen:.0%}"
            stops = f"{SIDE_COLOURS[1]} {risen:.0%},{GREY}44 0 {1 - fallen:.0%},{SIDE_COLOURS[0]} 0"
            faint = ";opacity:0.35" if evidence.sampled[group] < _THIN else ""
            style = f"background:linear-gradient(to top,{stops}){faint}"
        bars.append(f'<i title="{html.escape(said)}" style="{style}"></i>')
    said = html.escape(f"{evidence.word}, from {labels[groups[0]]} to {labels[groups[-1]]}")
    gap = 1 if len(groups) <= _MOST_BARS else 0
    return f'<div class="ps-course" role="img" aria-label="{said}" style="gap:{gap}px">{"".join(bars)}</div>'


st.title("Words that changed", anchor=False)
model = visitor.model()
if not model.has_text:
    st.markdown("Find the words whose uses changed most over time, or differ most between groups of documents.")
    show_lack_of_text(model, "compare")
    st.stop()
with st.container(horizontal=True, vertical_alignment="bottom"):
    if not (grouping := choose_grouping(model)):
        st.stop()
    kind = None
    if parts_meaning(model.senses_part.encoder()):
        kind = url.choice("What moved", "moved", KINDS, "meaning", st.segmented_control, resets=["page"])
    capitals = "Leaves out words that mostly have a capital on either side, such as *white* in *White House*."
    no_names = url.toggle("Leave out names", "no-names", resets=["page"], help=capitals)

study = Study(model, grouping, names=not no_names, subjects=kind == "subject")
bar, waiting = st.container(), st.empty()
try:
    with bar:
        find_changes(model, grouping, head=show_head)
except PolysemeError as error:
    show_obstacle(error)
    st.stop()
waiting.empty()
table = study.ranking
if table.empty:
    st.info("No word that could be compared is of this kind.")
    st.stop()
st.caption(
    f"{escape(study.documents)}. **{study.findings:,} of {len(table):,} words** {escape(study.claim)}, the largest "
    "difference first. Each has the uses that fell and those that rose, with their shares of a sample on the two "
    "sides. The bars show these group by group, and are faint where uses are few. Click a word for its senses.  \n"
    + escape(study.caveats),
    help=f"{SCORES[kind]} Chance is found by shuffling what counts as one, and findings have a false-discovery rate "
    f"of {FINDING:.0%}.",
)
rows = st.container()
shown = study.changed(ROWS_A_PAGE, url.pages(len(table), ROWS_A_PAGE).start)
with rows:
    evidence = evidence_of(model, (repr(chosen_parameters()), kind, tuple(shown.words)), shown)
    show_rows(shown, evidence, study.findings)
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption("This page, with its collocations and lines:", width="content")
    offer_download("Report", lambda: report_html(model, shown.words, study, shown), shown.title, "html")
    offer_figure(shown.draw, shown.title, "Figure")
    offer_table("CSV", lambda: shown.table, shown.title)
    offer_table("LaTeX", lambda: shown.table, shown.title, "tex")
    st.space("stretch")
    offer_table(f"The scores of all {len(table):,} words", lambda: table, study.ranking_title)
