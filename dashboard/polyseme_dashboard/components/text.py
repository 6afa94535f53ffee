"""Words, titles and names as text that stays text, and links between pages."""

import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from polyseme.analysis.lines.conditions import as_written
from polyseme.spaces.trained import Citation
from polyseme_dashboard import access, visitor

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji codes, icons, arrows and addresses after backslashes are gone. An invisible joiner parts them.
_FOUND_LATER = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def escape(text: str) -> str:
    """For wherever Streamlit reads Markdown: text, labels, captions, tooltips, pills and messages."""
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(text.split())))


def page_url(page: str, **parameters: str | int | list[str]) -> str:
    """Relative, and with this visitor's model and alignment. A click on it stays in the same tab and visit.

    With no `parameters`, a page that keeps its choices opens as it was left.
    """
    parameters = parameters or dict(visitor.choices_left().get(page, {}))
    query = urlencode(parameters | visitor.url_parameters() | parameters, doseq=True)
    return f"./{'' if page == 'discover' else page}?{query}"


def lines_url(
    word: str,
    sense: int | str | None = None,
    column: str | None = None,
    value: Any = None,
    low: Any = None,
    high: Any = None,
    **more: str | list[str],
) -> str:
    """A word's lines. `sense` counts from 1, or is "unsure".

    A `column` of the metadata has one `value` or a list of them, or lies from `low` to `high`, both included.
    """
    values = [] if value is None else value if isinstance(value, list) else [value]
    parameters: dict[str, Any] = {
        "sense": sense,
        f"is.{column}": list(map(as_written, values)),
        f"from.{column}": as_written(low),
        f"to.{column}": as_written(high),
    }
    return page_url("word", word=word, section="lines", **{k: v for k, v in (parameters | more).items() if v})


def with_commands(message: str) -> str:
    """As `escape`, for a message in which commands stand between backticks."""
    return "".join(f" `{part}` " if number % 2 else escape(part) for number, part in enumerate(message.split("`")))


def model_url(folder: Path) -> str:
    """The Word page of one of the offered models."""
    return f"./word?{urlencode({'model': access.name_of(folder)})}"


def page_link(label: str, icon: str, page: str, **parameters: str | int | list[str]) -> None:
    """A link that stands among buttons. `icon` is the name of a Material symbol."""
    st.markdown(f"[:material/{icon}: {label}]({page_url(page, **parameters)})", width="content")


def word_link(word: str) -> str:
    """In Markdown."""
    return f"[{escape(word)}]({page_url('word', word=word)})"


def word_links(words: Iterable[str]) -> str:
    return ", ".join(map(word_link, words))


def html_link(text: str, address: str, *, stay: bool = False) -> str:
    """With `stay`, the page is not scrolled."""
    kind = ' class="ps-stay"' * stay
    return f'<a{kind} href="{html.escape(address)}" dir="auto">{html.escape(text)}</a>'


def html_words(words: Iterable[str]) -> str:
    return ", ".join(html_link(word, page_url("word", word=word)) for word in words)


def html_document(document: Citation) -> str:
    """Its title, linked only to a web address."""
    title = html.escape(document.title or document.url or "Untitled")
    if not document.url.lower().startswith(("http://", "https://")):
        return title
    return f'<a href="{html.escape(document.url)}" target="_blank" rel="noopener noreferrer">{title}</a>'
