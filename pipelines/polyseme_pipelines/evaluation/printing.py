"""A report as plain text, and its tables as data frames."""

import textwrap

import pandas as pd

from polyseme_pipelines.evaluation import published
from polyseme_pipelines.evaluation.report import Figure, Report, ScoreTable

_WIDTH = 120


def as_text(report: Report) -> str:
    paragraphs = [f"{report.title}\n{describe_model(report.model)}"]
    paragraphs += [as_text_table(table) for table in report.tables.values()]
    notes = [*report.notes, *([published.CORPUS] if report.benchmark in published.BEST else [])]
    paragraphs.append("\n".join(textwrap.fill(f"- {note}", _WIDTH, subsequent_indent="  ") for note in notes))
    return "\n\n".join(paragraphs)


def as_frame(table: ScoreTable, *, numbers: bool) -> pd.DataFrame:
    """The table as a frame. With `numbers`, a value, its spread and its interval's ends each have a column."""
    rows = table.rows.values()
    columns: dict[str, list] = {"Group": [row.group for row in rows], "Row": [row.label for row in rows]}
    for key, heading in table.columns.items():
        figures = [row.figures.get(key) for row in rows]
        if not numbers:
            columns[heading] = list(map(cell, figures))
            continue
        for field in ("value", "spread", "low", "high"):
            name = heading if field == "value" else f"{heading}, {field}"
            columns[name] = [getattr(figure, field, None) for figure in figures]
    columns["Remark"] = [row.remark for row in rows]
    return pd.DataFrame({name: cells for name, cells in columns.items() if set(cells) - {None, ""}})


def describe_model(sizes: dict[str, int]) -> str:
    return "This model: {documents:,} documents, {words:,} words, {topics} topics, {dim} dimensions.".format(**sizes)


def cell(figure: Figure | None) -> str:
    """The figure in the form `61.4 ±0.2 [58.5, 64.2]`, or a dash where it is undefined."""
    if figure is None:
        return ""
    if figure.value is None:
        return "-"
    spread = "" if figure.spread is None else f" ±{figure.spread:.1f}"
    interval = "" if figure.low is None else f" [{figure.low:z.1f}, {figure.high:z.1f}]"
    return f"{figure.value:z.1f}{spread}{interval}"


def as_text_table(table: ScoreTable) -> str:
    """The table as text. Columns that do not fit go on in a block below, each with its published figures."""
    rows = list(table.rows.values())
    labels = ["", *(f"  {row.label}" if row.group else row.label for row in rows)]
    runs: list[list[list[str]]] = []
    for key, heading in table.columns.items():
        if not key.startswith("paper"):
            runs.append([])
        if any(column := [cell(row.figures.get(key)) for row in rows]):
            runs[-1].append([heading, *column])
    if any(remarks := [row.remark for row in rows]):
        runs[0].append(["", *remarks])
    blocks = [[labels]]
    for run in runs:
        if len(blocks[-1]) > 1 and sum(max(map(len, column)) + 2 for column in blocks[-1] + run) > _WIDTH + 2:
            blocks.append([labels])
        blocks[-1] += run
    groups = ["", *(row.group for row in rows)]
    return textwrap.fill(table.title, _WIDTH) + "\n" + "\n\n".join(_block(block, groups) for block in blocks)


def _block(columns: list[list[str]], groups: list[str]) -> str:
    widths, lines = [max(map(len, column)) for column in columns], []
    for number, cells in enumerate(zip(*columns, strict=True)):
        if number and groups[number] != groups[number - 1]:
            lines.append(groups[number])
        lines.append("  ".join(map(str.ljust, cells, widths)).rstrip())
    return "\n".join(lines)
