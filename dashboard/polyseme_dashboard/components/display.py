"""Figures and tables, each with its caption and its downloads.

A `title` names the subject and every choice that shaped it. It stands in each file, and gives the file its name.
"""

import html
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from polyseme.analysis.topics.contrasts import Contrast
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import html_link, html_words, page_url
from polyseme_pipelines.export.figures.canvas import SUFFIXES, Drawing, to_bytes
from polyseme_pipelines.export.looks import colour_of, percent
from polyseme_pipelines.export.tables import table_bytes
from polyseme_pipelines.export.title import Title

_ROWS_SHOWN = 300
_NO_TOOLBAR = {"displaylogo": False, "displayModeBar": False}


def show_html(content: str, kind: str = "") -> None:
    """Shows HTML, in which every word, title and name must be escaped already. `kind` is a class in style.css."""
    st.html(f'<div class="ps {kind}">{content}</div>')


def run_script(name: str, markup: str = "") -> None:
    """Runs one of the scripts in the folder of components. `markup` is HTML that the script reads."""
    st.html(f"{markup}<script>{read_asset(name)}</script>", unsafe_allow_javascript=True)


@cache
def read_asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def show_figure(
    figure: go.Figure, caption: str, title: Title | str, draw: Drawing, help: str | None = None, **options: Any
) -> Any:
    """Shows a figure and its caption. `draw` makes it for print, and `options` go to `st.plotly_chart`."""
    options.setdefault("key", f"figure-{_whole(title).heading}")
    selection = st.plotly_chart(figure, **options | {"config": _NO_TOOLBAR | options.get("config", {})})
    show_caption(caption, title, draw, help)
    return selection


def show_panels(columns: Iterable[Any], figures: Mapping[str, go.Figure], **options: Any) -> None:
    """Puts each figure into a column, under its key. They share the `show_caption` that follows."""
    for column, (key, figure) in zip(columns, figures.items(), strict=False):
        column.plotly_chart(figure, key=key, config=_NO_TOOLBAR, **options)


def show_caption(caption: str, title: Title | str, draw: Drawing, help: str | None = None) -> None:
    with footer(caption, help):
        offer_figure(draw, title)


def footer(caption: str, help: str | None = None) -> Any:
    """The row under a figure or a table. It has the caption, and is returned for the downloads."""
    row = st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center")
    if caption:
        row.caption(caption, help=help)
    return row


def offer_figure(draw: Drawing, title: Title | str, label: str = "Download") -> None:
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
    """Shows a table and its downloads. The columns `words` hold words or lists of words, which become links.

    `formats` has a format such as ".0%" for a column of numbers, `colours` a dot for each row, and `links` a
    `page_url` for each cell of a column. `drawn` has HTML to stand in a column's cells. The `marked` rows stand out.
    `download` is the table for files, where that differs.
    """
    shown = table.head(_ROWS_SHOWN).to_dict("list")
    cells = {name: [_cell(one, name in words, (formats or {}).get(name)) for one in shown[name]] for name in shown}
    cells |= {name: list(map(html_link, shown[name], urls)) for name, urls in (links or {}).items()}
    cells |= {name: list(contents) for name, contents in (drawn or {}).items()}
    kinds = {name: ' class="ps-number"' if pd.api.types.is_numeric_dtype(table[name]) else "" for name in table}
    head = "".join(f"<th{kind}>{html.escape(str(name))}</th>" for name, kind in kinds.items())
    rows = []
    for number, (first, *others) in enumerate(zip(*cells.values(), strict=False)):
        own = [dot(colours[number]) + first if colours else first, *others]
        row = "".join(f"<td{kind}>{cell}</td>" for kind, cell in zip(kinds.values(), own, strict=True))
        rows.append(f"<tr class=ps-marked>{row}</tr>" if number in marked else f"<tr>{row}</tr>")
    show_html(f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>", "ps-table")
    if len(table) > _ROWS_SHOWN:
        caption += f" These are the first {_ROWS_SHOWN} rows; the downloads have all {len(table):,}."
    show_downloads(table if download is None else download, title, caption)


def show_contrasts(
    contrasts: Sequence[Contrast], sides: list[str], topics: list[int], title: Title, caption: str
) -> None:
    """Shows words with two lists of neighbours, headed by `sides`. A word links to its rows for these `topics`."""
    table = pd.DataFrame(contrasts, columns=["Word", "Cosine", *sides])[["Word", *sides, "Cosine"]]
    links = [page_url("word", word=word, section="topics", topic=list(map(str, topics))) for word in table["Word"]]
    show_table(table, title, caption=caption, words=sides, links={"Word": links})


def show_downloads(table: pd.DataFrame, title: Title | str, caption: str = "") -> None:
    with footer(caption):
        offer_table("CSV", lambda: table, title)
        offer_table("LaTeX", lambda: table, title, "tex")


def offer_table(label: str, table: Callable[[], pd.DataFrame], title: Title | str, suffix: str = "csv") -> None:
    whole = _whole(title)
    offer_download(label, lambda: table_bytes(table(), suffix, whole), title, suffix)


def offer_download(label: str, write: Callable[[], str | bytes], title: Title | str, suffix: str) -> None:
    """Shows a download button, which makes the file only when it is clicked."""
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
    """A bar that is divided among a word's senses, in their colours."""
    said = html.escape("; ".join(f"{label}: {share:.0%}" for label, share in zip(labels, shares, strict=True) if share))
    return f'<div class="ps-bar" role="img" aria-label="{said}" title="{said}">{share_segments(shares)}</div>'


def share_segments(shares: Iterable[float]) -> str:
    return "".join(f'<i style="--colour:{colour_of(n)};flex:{100 * s:.1f}"></i>' for n, s in enumerate(shares) if s)


def share_list(names: Iterable[str], shares: Iterable[float]) -> str:
    """A row for each of a word's senses, with its colour, its name in HTML, and its share."""
    rows = (
        f"<li>{dot(colour_of(number))}<span>{name}</span><small>{html.escape(percent(share))}</small></li>"
        for number, (name, share) in enumerate(zip(names, shares, strict=True))
    )
    return f"<ul>{''.join(rows)}</ul>"


def length_bar(*segments: tuple[str, float]) -> str:
    """A bar that is filled from the left. Each segment is a colour, and a length from 0 to 1."""
    filled = "".join(f'<i style="--colour:{colour};width:{length:.1%}"></i>' for colour, length in segments)
    return f'<div class="ps-bar">{filled}</div>'


def coloured_card(colour: str, content: str, kind: str = "") -> str:
    return f'<article class="ps-card ps-sense{kind}" style="--colour:{colour}">{content}</article>'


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
