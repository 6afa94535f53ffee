"""Figures and tables, each with its caption and its downloads.

A `title` names the subject and every choice that shaped it. It stands in each file, and gives the file its name.
"""

import html
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from polyseme.analysis.topics.contrasts import Contrast
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import html_link, html_words, page_url
from polyseme_pipelines.export.figures.canvas import SUFFIXES, Draw, to_bytes
from polyseme_pipelines.export.looks import sense_colour
from polyseme_pipelines.export.tables import table_bytes
from polyseme_pipelines.export.title import Title

_ROWS_SHOWN = 300
_UNUSED_TOOLS = ["toImage", "select2d", "lasso2d", "autoScale2d"]


def show_html(content: str, kind: str = "") -> None:
    """`content` is HTML in which every word, title and name has been escaped; `kind` is a class in style.css."""
    st.html(f'<div class="ps {kind}">{content}</div>')


def show_figure(
    figure: go.Figure,
    caption: str,
    title: Title | str,
    *,
    draw: Draw | None = None,
    help: str | None = None,
    **options: Any,
) -> Any:
    """`draw` makes the same figure for print. `options` go to `st.plotly_chart`."""
    config = {"displaylogo": False, "displayModeBar": False, "modeBarButtonsToRemove": _UNUSED_TOOLS}
    options = {"key": f"figure-{_whole(title).heading}"} | options | {"config": config | options.get("config", {})}
    selection = st.plotly_chart(figure, **options)
    show_caption(caption, title, draw, help)
    return selection


def show_caption(caption: str, title: Title | str, draw: Draw | None, help: str | None = None) -> None:
    """Under a figure, or under several that download as one."""
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        st.caption(caption, help=help)
        if draw:
            offer_figure(draw, title)


def offer_figure(draw: Draw, title: Title | str, label: str = "Download") -> None:
    with st.popover(label, type="tertiary", icon=":material/download:"):
        for suffix in SUFFIXES:
            offer_download(suffix.upper(), partial(to_bytes, draw, suffix, _whole(title)), title, suffix)


def show_table(
    table: pd.DataFrame,
    title: Title | str,
    *,
    caption: str = "",
    words: Sequence[str] = (),
    formats: Mapping[str, str] | None = None,
    colours: Sequence[str] = (),
    links: Mapping[str, Sequence[str]] | None = None,
    drawn: Mapping[str, Sequence[str]] | None = None,
    marked: Collection[int] = (),
    download: pd.DataFrame | None = None,
) -> None:
    """Cells in the columns `words` hold a word or a list of words, and become links.

    `formats` has a format such as ".0%" for a column of numbers, `colours` a dot for each row, and `links` a
    `page_url` for each cell of a column. `drawn` has HTML to stand in a column's cells. The `marked` rows stand out.
    `download` is the table for files, where that differs.
    """
    kinds = {column: ' class="ps-number"' * pd.api.types.is_numeric_dtype(table[column]) for column in table}
    head = "".join(f"<th{kinds[column]}>{html.escape(str(column))}</th>" for column in table)
    rows = []
    for number, row in enumerate(table.head(_ROWS_SHOWN).to_dict("records")):
        cells = [_cell(value, column in words, (formats or {}).get(column)) for column, value in row.items()]
        for column, urls in (links or {}).items():
            cells[list(row).index(column)] = html_link(row[column], urls[number])
        for column, contents in (drawn or {}).items():
            cells[list(row).index(column)] = contents[number]
        if colours:
            cells[0] = dot(colours[number]) + cells[0]
        rows.append("".join(f"<td{kind}>{cell}</td>" for kind, cell in zip(kinds.values(), cells, strict=True)))
    body = "".join(f"<tr{' class=ps-marked' * (number in marked)}>{row}</tr>" for number, row in enumerate(rows))
    show_html(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>", "ps-table")
    if len(table) > _ROWS_SHOWN:
        caption += f" These are the first {_ROWS_SHOWN} rows; the downloads have all {len(table):,}."
    show_downloads(table if download is None else download, title, caption)


def show_contrasts(
    contrasts: Sequence[Contrast], sides: list[str], topics: list[int], title: Title, caption: str
) -> None:
    """`sides` head the two lists of neighbours. A word opens on its rows for these `topics`."""
    table = pd.DataFrame(contrasts, columns=["Word", "Cosine", *sides])[["Word", *sides, "Cosine"]]
    links = [page_url("word", word=word, section="topics", topic=list(map(str, topics))) for word in table["Word"]]
    show_table(table, title, caption=caption, words=sides, links={"Word": links})


def show_downloads(table: pd.DataFrame, title: Title | str, caption: str = "") -> None:
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if caption:
            st.caption(caption)
        offer_table("CSV", lambda: table, title, "csv")
        offer_table("LaTeX", lambda: table, title, "tex")


def offer_table(label: str, table: Callable[[], pd.DataFrame], title: Title | str, suffix: str = "csv") -> None:
    whole = _whole(title)
    offer_download(label, lambda: table_bytes(table(), suffix, whole), title, suffix)


def offer_download(label: str, write: Callable[[], str | bytes], title: Title | str, suffix: str) -> None:
    """The file is made only when asked for."""
    st.download_button(
        label,
        write,
        f"{_whole(title).file_name}.{suffix}",
        key=f"{suffix}-{label}-{title}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def side_by_side(name: str, widths: Sequence[float] = (1, 1)) -> Sequence[Any]:
    """Columns that stack in a narrow window, where Streamlit's own would be squeezed."""
    return st.container(key=f"side-by-side-{name}").columns(widths, gap="medium")


def share_bar(shares: Sequence[float], labels: Sequence[str]) -> str:
    """In the senses' colours."""
    said = html.escape("; ".join(f"{label}: {share:.0%}" for label, share in zip(labels, shares, strict=True) if share))
    parts = (f'<i style="--colour:{sense_colour(n)};flex:{100 * s:.1f}"></i>' for n, s in enumerate(shares) if s)
    return f'<div class="ps-bar" role="img" aria-label="{said}" title="{said}">{"".join(parts)}</div>'


def dot(colour: str) -> str:
    return f'<i class="ps-dot" style="--colour:{colour}"></i>'


def _whole(title: Title | str) -> Title:
    return (Title(title) if isinstance(title, str) else title).noting(f"Model: {visitor.model_name()}")


def _cell(value: Any, linked: bool, number_format: str | None) -> str:
    if isinstance(value, list):
        return html_words(value) if linked else html.escape(", ".join(value))
    if pd.isna(value):
        return ""
    if isinstance(value, str):
        return html_words([value]) if linked else html.escape(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return format(value, number_format or ("," if isinstance(value, int) else "z.2f"))
