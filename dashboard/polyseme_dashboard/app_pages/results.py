"""How good is this model? Its saved benchmark figures, beside the published ones."""

import shlex
from functools import partial
from typing import NamedTuple

import streamlit as st

from polyseme_dashboard import access, url, visitor
from polyseme_dashboard.components.display import show_caption, show_panels, show_table, side_by_side
from polyseme_dashboard.components.encoder import describe_encoder
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.text import escape
from polyseme_dashboard.figures.results import results_figures
from polyseme_pipelines.evaluation import published
from polyseme_pipelines.evaluation.dot_plots import DotPlot, dot_plot
from polyseme_pipelines.evaluation.printing import as_frame, cell, describe_model
from polyseme_pipelines.evaluation.report import CONTROLS, OURS, PAPER, PARTS, Report, ScoreTable, saved_reports
from polyseme_pipelines.export.figures.results import draw_results
from polyseme_pipelines.export.title import Title


class Blurb(NamedTuple):
    name: str
    measure: str
    question: str


BENCHMARKS = {
    "scws": Blurb(
        "SCWS", "Spearman × 100", "Does it rank pairs of words in context as people do? 100 is full agreement, 0 none."
    ),
    "wic": Blurb("WiC", "Accuracy, %", "Can it tell whether a word means the same in two sentences? Chance is 50."),
    "coarsewsd": Blurb(
        "CoarseWSD",
        "Purity, %",
        "Does each sense that it found hold just one labelled sense? Polyseme was tuned on five of this benchmark's "
        "twenty words, so it may do worse on others.",
    ),
    "20news": Blurb("Newsgroups", "Accuracy, %", "Can its vectors sort posts into their twenty newsgroups?"),
    "mrpc": Blurb(
        "MRPC",
        "Accuracy, %",
        "Can its vectors tell whether two sentences say the same? Unlike the paper's rows, ours give the classifier "
        "the difference between the sentences.",
    ),
}
TERMS = (
    "**Global space**: one vector a word, whatever its context. **AvgSimC**, **AvgC**: a word's topic vectors, "
    "weighted by the text's topics. **MaxSimC**, **MaxC**: the likeliest topic's. **Avg**: all alike. **Mixture**: "
    "the topic vectors merged into that many. **LDA**: the text's topics, and no vectors. **Default**: what Polyseme "
    "uses unless told otherwise. **300d**, **500d**: the dimensions of the paper's vectors."
)
RIVALS = ("birae", "weighted-global", "topics", "one-sense")
MOST_ACROSS = 5
ARI = "ari"
DOTS = "Further right is better. A line through a dot is its 95% interval."
DIFFERENCES = "A gain holds if its whole line, the 95% interval, lies right of zero, and is reversed if it lies left."


def show_command(benchmarks: list[str]) -> None:
    # A visitor from another machine is not told where the server keeps its files.
    folder = shlex.quote(str(model.folder)) if access.can_write() else "MODEL"
    lines = [f"polyseme evaluate {benchmark} PATH --model {folder} --save" for benchmark in benchmarks]
    st.code("\n".join(lines), language=None, wrap_lines=True)
    st.caption("PATH is your copy of the benchmark, as its authors distribute it.")


def about(report: Report) -> Blurb:
    """A benchmark's name, measure and question, from `BENCHMARKS` or else from its own report."""
    name, _, question = report.title.partition(": ")
    measure = next(iter(main_table(report).columns.values()))
    return BENCHMARKS.get(report.benchmark) or Blurb(name, measure, escape(question[:1].upper() + question[1:]))


def main_table(report: Report) -> ScoreTable:
    return report.tables.get("scores") or next(iter(report.tables.values()))


def show_headline(report: Report) -> None:
    name, measure, question = about(report)
    table = main_table(report)
    column, row = next(iter(table.columns)), table.rows.get("default") or next(iter(table.rows.values()))
    value = row.figures[column].value if column in row.figures else None
    lines = [measure]
    for other in filter(None, map(table.rows.get, RIVALS)):
        lines.append(f"{other.label}: {cell(other.figures.get(column)).partition(' ')[0]}")
    if classes := [row for key, row in table.rows.items() if key.endswith("-default") and ARI in row.figures]:
        lines.append(f"{table.columns[ARI]}: {', '.join(f'{row.group} {cell(row.figures[ARI])}' for row in classes)}")
    best = published.BEST.get(report.benchmark)
    lines.append(f"Paper's best: {best}" if best else "Not in the papers")
    with st.container(border=True, gap=None, height="stretch"):
        st.metric(escape(name), "–" if value is None else f"{value:.1f}", help=question)
        st.caption("  \n".join(map(escape, lines)))
        if model.is_stale(PARTS[report.benchmark]):
            st.badge("Stale", color="orange")


def show_rival(report: Report) -> None:
    gains = report.tables.get("gains")
    if gains and (gain := gains.rows.get("birae")):
        difference = escape(cell(gain.figures[next(iter(gains.columns))]))
        st.markdown(f"The default's gain over Bi-RAE alone is {difference}: {gain.remark}.")
    if published.BIRAE_NOTE in report.notes:
        st.caption(published.BIRAE_NOTE)


def title_of(report: Report, subject: str) -> Title:
    stale = "Stale: the model has changed since" if model.is_stale(PARTS[report.benchmark]) else ""
    return Title(f"{about(report).name}: {subject}").noting(describe_model(report.model).rstrip("."), stale)


def show_plot(plot: DotPlot, caption: str, title: Title, help: str | None = None) -> None:
    figures = {f"{title.heading}-{number}": figure for number, figure in enumerate(results_figures(plot))}
    show_panels(side_by_side(title.heading, [1] * len(figures)), figures)
    show_caption(caption, title, partial(draw_results, plot), help)


def show_charts(report: Report) -> None:
    benchmark, measure = report.benchmark, about(report).measure
    table = report.tables["words"] if benchmark == "coarsewsd" else main_table(report)
    # Controls can score so low that on a shared axis the other rows would look alike.
    controls = [row for row in table.rows.values() if row.group == CONTROLS and benchmark == "scws"]
    rows = [row for row in table.rows.values() if row not in controls]
    rows.sort(key=lambda row: (row.group != OURS, row.group != PAPER))
    if benchmark == "coarsewsd":
        caption = "The further a dot lies right of its square, the more the word's senses tell its uses apart."
        show_plot(dot_plot(table, rows, measure), caption, title_of(report, "each word"))
    else:
        terms = TERMS if benchmark in BENCHMARKS else None
        show_plot(dot_plot(table, rows, measure), DOTS, title_of(report, measure), terms)
    for key in ("claims", "gains"):
        if gains := report.tables.get(key):
            st.subheader(escape(gains.title), anchor=False)
            plot = dot_plot(gains, list(gains.rows.values()), f"Gain: {measure}", differences=True)
            show_plot(plot, DIFFERENCES, title_of(report, gains.title))
    if controls:
        st.subheader("With a part taken away", anchor=False)
        caption = "The lower a control scores than the figures above, the more the part that it lacks matters."
        show_plot(dot_plot(table, controls, measure), caption, title_of(report, "with a part taken away"))


model = visitor.saved_model()
saved = saved_reports(model)
reports = {benchmark: saved[benchmark] for benchmark in (*BENCHMARKS, *saved) if benchmark in saved}

st.title("How good is this model?", anchor=False)
if not reports:
    st.info("This model has no benchmark figures yet. Each of these commands adds some:")
    show_command(list(BENCHMARKS))
    st.stop()

st.caption(f"{escape(describe_model(next(iter(reports.values())).model))} {published.CORPUS}")
note_saved_alignment("Every figure")
across = max(len(reports), 3) if len(reports) <= MOST_ACROSS else -(-len(reports) // 2)
columns = [column for _ in range(0, len(reports), across) for column in st.columns(across)]
for column, report in zip(columns, reports.values(), strict=False):
    with column:
        show_headline(report)

names = {benchmark: about(report).name for benchmark, report in reports.items()}
chosen = url.choice(
    "Benchmark", "benchmark", names, next(iter(names)), st.radio, horizontal=True, label_visibility="collapsed"
)
report = reports[chosen]
report.tables = {key: published.credited(table) for key, table in report.tables.items()}
st.markdown(about(report).question)
show_rival(report)
if chosen in ("coarsewsd", "senses") and model.by == "uses":
    st.caption(describe_encoder(model))
if model.is_stale(PARTS[chosen]):
    st.warning("These figures are stale: the model has changed since. To measure them again:")
    show_command([chosen])
show_charts(report)

with st.expander("All the figures, and how they were measured"):
    for table in report.tables.values():
        shown, download = as_frame(table, numbers=False), as_frame(table, numbers=True)
        show_table(shown, title_of(report, table.title), caption=escape(table.title), download=download)
    st.markdown("\n".join(f"- {escape(note)}" for note in report.notes))

if missing := [benchmark for benchmark in BENCHMARKS if benchmark not in reports]:
    with st.expander(f"Not measured yet: {', '.join(BENCHMARKS[benchmark].name for benchmark in missing)}"):
        show_command(missing)
