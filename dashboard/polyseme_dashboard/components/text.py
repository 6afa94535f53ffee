"""Words, titles and names as text that stays text, and links between pages."""

import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from polyseme.contents import Contents
from polyseme.corpus.stream import Line
from polyseme.spaces.trained import Citation
from polyseme_dashboard import access, visitor

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji codes, icons, arrows and addresses after backslashes are gone. An invisible joiner parts them.
_FOUND_LATER = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def escape(text: str) -> str:
    """Escapes text for wherever Streamlit reads Markdown: labels, captions, tooltips, pills and messages too."""
    return _PUNCTUATION.sub(r"\\\g<0>", _FOUND_LATER.sub("\u2060", " ".join(text.split())))


def page_url(page: str, **parameters: str | int | list[str]) -> str:
    """A page's relative address, with this visitor's model and alignment. A click stays in the same tab and visit.

    With no `parameters`, a page that keeps its choices opens as it was left.
    """
    parameters = parameters or dict(visitor.choices_left().get(page, {}))
    query = urlencode(parameters | visitor.url_parameters() | parameters, doseq=True)
    return f"./{'' if page == 'discover' else page}?{query}"


def lines_url(word: str, sense: str | None = None, **filters: Any) -> str:
    """The address of a word's lines. `sense` is an id, a number from 1 or "unsure". Empty filters are left out."""
    given = {name: value for name, value in {"sense": sense, **filters}.items() if value}
    return page_url("word", word=word, section="lines", **given)


def with_commands(message: str) -> str:
    """Escapes a message for Markdown, but keeps the commands between backticks as code."""
    return "".join(f" `{part}` " if number % 2 else escape(part) for number, part in enumerate(message.split("`")))


def model_url(folder: Path) -> str:
    """The Word page of one of the offered models."""
    return f"./word?{urlencode({'model': access.name_of(folder)})}"


def page_link(label: str, icon: str, page: str, **parameters: str | int | list[str]) -> None:
    """A link that stands among buttons. `icon` is the name of a Material symbol."""
    st.markdown(f"[:material/{icon}: {label}]({page_url(page, **parameters)})", width="content")


def action_button(label: str, icon: str, key: str | None = None, **options: Any) -> bool:
    """A button that looks like a `page_link`."""
    return st.button(label, key, type="tertiary", icon=f":material/{icon}:", **options)


def word_link(word: str) -> str:
    """A link to the word's page, in Markdown."""
    return f"[{escape(word)}]({page_url('word', word=word)})"


def word_links(words: Iterable[str]) -> str:
    return ", ".join(map(word_link, words))


def line_excerpt(line: Line, characters: int) -> str:
    """The keyword in bold with so many characters on each side, in Markdown."""
    return f"…{escape(line.before[-characters:])} **{escape(line.word)}** {escape(line.after[:characters])}…"


def html_link(text: str, address: str, *, stay: bool = False) -> str:
    """A link in HTML. With `stay`, a click on it does not scroll the page."""
    kind = ' class="ps-stay"' if stay else ""
    return f'<a{kind} href="{html.escape(address)}" dir="auto">{html.escape(text)}</a>'


def html_words(words: Iterable[str]) -> str:
    """Links to the words' pages. A page has many, so this spares each one a call of `page_url`."""
    carried = visitor.url_parameters()
    return ", ".join(html_link(word, f"./word?{urlencode({'word': word} | carried)}") for word in words)


def html_topic(model: Contents, topic: int) -> str:
    return html_link(model.topic_names[topic], page_url("topics", topic=topic))


def html_marked(before: str, word: str, after: str, source: Citation | None = None) -> str:
    """Text with its keyword highlighted, and then the document that it comes from, if that is known."""
    cited = f" <small>{html_document(source)}</small>" if source and any(source) else ""
    return f"{html.escape(before)}<mark>{html.escape(word)}</mark>{html.escape(after)}{cited}"


def html_document(document: Citation) -> str:
    """The document's title, which is a link only if its address is on the web."""
    title = html.escape(document.title or document.url or "Untitled")
    if not document.url.lower().startswith(("http://", "https://")):
        return title
    return f'<a href="{html.escape(document.url)}" target="_blank" rel="noopener noreferrer">{title}</a>'
