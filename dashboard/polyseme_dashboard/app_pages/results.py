"""How good is this model? Its saved benchmark figures, beside the published ones."""

import shlex
from typing import NamedTuple

import pandas as pd
import streamlit as st

from polyseme_dashboard import access, visitor
from polyseme_dashboard.components.display import show_figure, show_table
from polyseme_dashboard.components.masthead import note_saved_alignment
from polyseme_dashboard.components.text import escape
from polyseme_dashboard.figures.results import results_figure
from polyseme_pipelines.evaluation import published
from polyseme_pipelines.evaluation.printing import cell, describe_model
from polyseme_pipelines.evaluation.recipe import CONTROLS, OURS, PAPER
from polyseme_pipelines.evaluation.report import PARTS, Report, Table, saved_reports


class Benchmark(NamedTuple):
    name: str
    measure: str
    question: str


BENCHMARKS = {
    "scws": Benchmark(
        "SCWS", "Spearman × 100", "Does it rank pairs of words in context as people do? 100 is full agreement, 0 none."
    ),
    "wic": Benchmark("WiC", "Accuracy, %", "Can it tell whether a word means the same in two sentences? Chance is 50."),
    "coarsewsd": Benchmark(
        "CoarseWSD",
        "Purity, %",
        "Does each sense that it found hold just one labelled sense? Polyseme was tuned on ten of this benchmark's "
        "twenty words, so it may do worse on others.",
    ),
    "20news": Benchmark("Newsgroups", "Accuracy, %", "Can its vectors sort posts into their twenty newsgroups?"),
    "mrpc": Benchmark(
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
DOTS = "Further right is better. A line through a dot is its 95% interval."
DIFFERENCES = "A gain holds if its whole line, the 95% interval, lies right of zero, and is reversed if it lies left."


def show_command(benchmarks: list[str]) -> None:
    # A visitor from another machine is not told where the server keeps its files.
    folder = shlex.quote(str(model.folder)) if access.can_write() else "MODEL"
    lines = [f"polyseme evaluate {benchmark} PATH --model {folder} --save" for benchmark in benchmarks]
    st.code("\n".join(lines), language=None, wrap_lines=True)
    st.caption("PATH is your copy of the benchmark, as its authors distribute it.")


def show_headline(benchmark: str, report: Report) -> None:
    name, measure, question = BENCHMARKS[benchmark]
    scores = report.tables["scores"]
    value = report.value("default", next(iter(scores.columns)))
    with st.container(border=True, gap=None):
        st.metric(name, "–" if value is None else f"{value:.1f}", help=question)
        beside = f"Paper's best: {published.BEST[benchmark]}" if benchmark in published.BEST else "Not in the papers"
        st.caption(f"{measure}  \n{beside}")
        if model.is_stale(PARTS[benchmark]):
            st.badge("Stale", color="orange")


def show_charts(benchmark: str, report: Report) -> None:
    measure = BENCHMARKS[benchmark].measure
    table = report.tables.get("words", report.tables["scores"])
    # Controls can score so low that on a shared axis the other rows would look alike.
    controls = [row for row in table.rows.values() if row.group == CONTROLS and benchmark == "scws"]
    rows = [row for row in table.rows.values() if row not in controls]
    rows.sort(key=lambda row: (row.group != OURS, row.group != PAPER))
    if benchmark == "coarsewsd":
        caption = "The further a dot lies right of its square, the more the word's senses tell its uses apart."
        show_figure(results_figure(table, rows, measure), caption, benchmark)
    else:
        show_figure(results_figure(table, rows, measure), DOTS, benchmark, help=TERMS)
    for key in ("claims", "gains"):
        if gains := report.tables.get(key):
            st.subheader(escape(gains.title), anchor=False)
            figure = results_figure(gains, list(gains.rows.values()), f"Gain: {measure}", differences=True)
            show_figure(figure, DIFFERENCES, f"{benchmark}-{key}")
    if controls:
        st.subheader("With a part taken away", anchor=False)
        caption = "The lower a control scores than the figures above, the more the part that it lacks matters."
        show_figure(results_figure(table, controls, measure), caption, f"{benchmark}-controls")


def as_frame(table: Table) -> pd.DataFrame:
    rows = table.rows.values()
    columns = {"Group": [row.group for row in rows], "Row": [row.label for row in rows]}
    columns |= {heading: [cell(row.figures.get(key)) for row in rows] for key, heading in table.columns.items()}
    columns["Remark"] = [row.remark for row in rows]
    return pd.DataFrame({heading: cells for heading, cells in columns.items() if any(cells)})


model = visitor.saved_model()
saved = saved_reports(model)
reports = {benchmark: saved[benchmark] for benchmark in BENCHMARKS if benchmark in saved}

st.title("How good is this model?", anchor=False)
if not reports:
    st.info("This model has no benchmark figures yet. Each of these commands adds some:")
    show_command(list(BENCHMARKS))
    st.stop()

st.caption(f"{escape(describe_model(next(iter(reports.values())).model))} {published.CORPUS}")
note_saved_alignment("Every figure")
for column, (benchmark, report) in zip(st.columns(max(len(reports), 3)), reports.items(), strict=False):
    with column:
        show_headline(benchmark, report)

names = {BENCHMARKS[benchmark].name: benchmark for benchmark in reports}
name = st.radio(
    "Benchmark", list(names), key="benchmark", bind="query-params", horizontal=True, label_visibility="collapsed"
)
chosen = names[name]
st.markdown(BENCHMARKS[chosen].question)
if model.is_stale(PARTS[chosen]):
    st.warning("These figures are stale: the model's alignment or senses have changed since. To measure them again:")
    show_command([chosen])
show_charts(chosen, reports[chosen])

with st.expander("All the figures, and how they were measured"):
    for key, table in reports[chosen].tables.items():
        show_table(as_frame(table), f"{chosen}-{key}-table", caption=escape(table.title))
    st.markdown("\n".join(f"- {escape(note)}" for note in reports[chosen].notes))

if missing := [benchmark for benchmark in BENCHMARKS if benchmark not in reports]:
    with st.expander(f"Not measured yet: {', '.join(BENCHMARKS[benchmark].name for benchmark in missing)}"):
        show_command(missing)
