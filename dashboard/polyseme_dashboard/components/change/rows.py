"""The ranking's rows: a word, its course, and for each side what moved, its collocations and a line."""

import html

from polyseme.analysis.change.changes import FINDING
from polyseme.analysis.change.evidence import Evidence
from polyseme_dashboard.components.change.compare_choices import chosen_parameters
from polyseme_dashboard.components.display import dot, show_html
from polyseme_dashboard.components.text import html_link, html_marked, page_url
from polyseme_dashboard.figures.change_course import SIDE_COLOURS, course_html
from polyseme_pipelines.export.looks import percent
from polyseme_pipelines.export.study import ChangedWords

_END = (
    f'<p class="ps-findings-end">Findings end here. Below, a difference is slight, or over {FINDING:.0%} of the words '
    "would show as much with the texts shuffled.</p>"
)


def show_rows(shown: ChangedWords, evidence: list[Evidence], findings: int) -> None:
    rows, grouping = [], shown.study.grouping
    for place, (row, one) in enumerate(zip(shown.rows.to_dict("records"), evidence, strict=True), shown.start):
        if place == findings:
            rows.append(_END)
        link = html_link(one.word, page_url("word", word=one.word, section="timeline", **chosen_parameters()))
        facts = f"{row['uses']:,} uses; false-discovery rate {percent(row['false_discovery_rate'])}"
        mark = "name · " if row["name"] else ""
        score = f'<small>{mark}<abbr title="{html.escape(facts)}">{row["score"]:.2f}</abbr></small>'
        course = course_html(one, grouping.labels, ordered=grouping.ordered)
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
