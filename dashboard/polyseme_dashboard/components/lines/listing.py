"""A page of a word's lines, with the keyword aligned. A click on a line opens its paragraph."""

import html
import unicodedata
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from polyseme.analysis.lines import concordance
from polyseme.analysis.lines.concordance import UNSURE, TaggedLine, View
from polyseme.analysis.lines.conditions import as_written
from polyseme.analysis.lines.uses import with_columns
from polyseme.contents import Contents
from polyseme.corpus.stream import Line
from polyseme.errors import counted
from polyseme.senses.entries.entry import NONE_OF_THESE, Answer
from polyseme.senses.sense import Sense
from polyseme.spaces.trained import Citation
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.display import dot, offer_download, read_asset, show_html
from polyseme_dashboard.components.text import action_button, html_document, html_link, html_marked, page_url
from polyseme_dashboard.components.word.changing import save_answer
from polyseme_dashboard.components.word.correcting import move_lines
from polyseme_pipelines.export.looks import colour_of, percent, shortened
from polyseme_pipelines.export.tables import to_csv
from polyseme_pipelines.export.title import Title, senses_note

LINES_A_PAGE = 25
# The parameters that say where a reader is in a list.
PLACE = ["page", "line"]

_WORDS_A_SIDE = 16
_PAGES_SOUGHT_AT_ONCE = 20
_LONGEST_VALUE = 300
_KEY, _DONE = "tag-clicks", "tag-clicks-done"

_find = visitor.cached(8, "Reading the lines…", {**visitor.WITH_ENTRIES, View: repr})(concordance.find_lines)


def show_lines(model: Contents, word: str, view: View) -> None:
    needed = (url.page_asked() // _PAGES_SOUGHT_AT_ONCE + 1) * _PAGES_SOUGHT_AT_ONCE * LINES_A_PAGE
    matches = _find(model, word, view, needed if view.sense is not None else 0)
    if not matches.total:
        st.info("No line passes these filters.")
        return
    bar, listing = st.container(horizontal=True, vertical_alignment="center", gap="medium"), st.container()
    uses = matches.uses.take(url.pages(matches.total, LINES_A_PAGE, resets=["line"]))
    lines, senses = concordance.spell_lines(model, word, uses, _WORDS_A_SIDE), model.senses(word)
    metadata, rows = concordance.metadata_of(model, lines), []
    for number, shown in enumerate(lines):
        about, name = metadata.iloc[[number]], f"{shown.line.document}.{shown.line.start}"
        is_open = url.get("line") == name
        address = url.with_changes({"line": None if is_open else name})
        row = _row(shown, senses, source_of(about, view.column, shown.line), address)
        rows.append(f'<div class="ps-row">{row}{_tag_buttons(shown, senses)}</div>' if model.has_lines else row)
        if is_open:
            (whole,) = concordance.spell_lines(
                model, word, uses.take(slice(number, number + 1)), concordance.PARAGRAPH_REACH
            )
            alike = page_url("annotate", word=word, step="teach", like=str(shown.code)) if model.has_lines else ""
            rows.append(_paragraph(whole, senses, about, alike))
    with listing:
        show_html("".join(rows), "ps-lines")
        if model.has_lines:
            _listen_for_tags(model, word)
    with bar:
        count = ("About " if matches.estimated else "") + counted(matches.total, "line")
        how = " Click a number to confirm or change it." if model.has_lines else ""
        st.caption(f"**{count}.** Click one to read on. Its colour is its sense, or grey for none.{how}")
        if model.has_lines and action_button("Move lines", "move_down"):
            move_lines(word, senses, lines, matches, model.corpus.id)
        title = Title(f"{word}: lines{_filters(view, senses)}", (senses_note(model),))
        offer_download("CSV", lambda: _as_csv(model, word, view, title), title, "csv")


def _as_csv(model: Contents, word: str, view: View, title: Title) -> bytes:
    table = concordance.lines_table(model, word, view)
    return to_csv(with_columns(table, pd.DataFrame({"view": str(title)}, table.index)), digits=15).encode("utf-8-sig")


def _filters(view: View, senses: Sequence[Sense]) -> str:
    """The view's filters in words, for the end of a title."""
    said = [
        "" if view.sense is None else "with no sense" if view.sense == UNSURE else f"of “{senses[view.sense].label}”",
        view.source and f"answered by {'the model' if view.source == 'model' else 'people'}",
        view.near and f"near {view.near}",
        view.rows is not None and "chosen in the picture",
        (view.before or view.after) and f"in “{' '.join([*view.before, '~', *view.after])}”",
        view.forms and f"form {' or '.join(view.forms)}",
        view.tags and f"tag {' or '.join(view.tags)}",
    ]
    for one in view.conditions:
        said.append(one.values and f"{one.column} {' or '.join(one.values)}")
        said.append((one.low or one.high) and f"{one.column} {one.low}..{one.high}")
    return "".join(f", {one}" for one in said if one)


def source_of(about: pd.DataFrame, column: str, line: Line) -> str:
    """Names a line's document, by its value in the `column`, and by its title or else its first column."""
    names = dict.fromkeys(
        name for name in (column, "title" if "title" in about else next(iter(about), "")) if name in about
    )
    return " · ".join(filter(None, (as_written(about[name].iloc[0]) for name in names))) or f"Document {line.document}"


def _row(shown: TaggedLine, senses: Sequence[Sense], source: str, address: str) -> str:
    line, source = shown.line, html.escape(shortened(source, _LONGEST_VALUE))
    return (
        f'<a class="ps-line ps-stay" href="{html.escape(address)}" style="--colour:{colour_of(shown.sense)}">'
        f'<small dir="auto" title="{source}">{source}</small><span class="ps-kwic" dir="{direction_of(line)}">'
        f'<span class="ps-before"><span>{_on_one_line(line.before)}</span></span>'
        f'<mark title="{html.escape(_verdict(shown, senses))}">{_on_one_line(line.word)}</mark>'
        f'<span class="ps-after">{_on_one_line(line.after)}</span></span>'
        f"<small>{'?' if shown.sense == UNSURE else shown.sense + 1}</small></a>"
    )


def _paragraph(shown: TaggedLine, senses: Sequence[Sense], about: pd.DataFrame, alike: str) -> str:
    """An opened line's paragraph and metadata, as HTML. `alike` is the address of similar lines, or is empty."""
    line, colour = shown.line, colour_of(shown.sense)
    values = {str(name): as_written(about[name].iloc[0]) for name in about}
    facts = "".join(_fact(name, value) for name, value in values.items() if value)
    link = f"<div><dt>Annotate</dt><dd>{html_link('More lines like this', alike)}</dd></div>" if alike else ""
    text, verdict = html_marked(line.before, line.word, line.after), html.escape(_verdict(shown, senses))
    return (
        f'<div class="ps-paragraph" style="--colour:{colour}"><p dir="{direction_of(line)}">{text}</p>'
        f"<dl><div><dt>Sense</dt><dd>{dot(colour)}{verdict}</dd></div>{link}{facts}</dl></div>"
    )


def _fact(name: str, value: str) -> str:
    shown = html_document(Citation("", value)) if name == "url" else html.escape(shortened(value, _LONGEST_VALUE))
    return f'<div><dt dir="auto">{html.escape(name)}</dt><dd dir="auto">{shown}</dd></div>'


def _verdict(shown: TaggedLine, senses: Sequence[Sense]) -> str:
    tag = "No sense" if shown.sense == UNSURE else senses[shown.sense].label
    if shown.annotation:
        return f"Annotated: {shown.annotation}"
    return tag if shown.sense == UNSURE else f"{tag} ({percent(shown.probability)})"


def _on_one_line(text: str) -> str:
    return html.escape(" ".join(f"x{text}x".split())[1:-1])


def direction_of(line: Line) -> str:
    """The direction of most of a line's letters. A browser would go by the first, which may be a foreign name's."""
    kinds = list(map(unicodedata.bidirectional, line.before + line.word + line.after))
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def _tag_buttons(shown: TaggedLine, senses: Sequence[Sense]) -> str:
    """A button for each sense, which confirms or changes the line's sense."""
    offered = [(str(n + 1), one.id, one.label, n) for n, one in enumerate(senses)]
    buttons = []
    for text, answer, label, place in [*offered, ("–", NONE_OF_THESE, NONE_OF_THESE, -1)]:
        given, tagged = shown.annotation == label, place == shown.sense >= 0
        action = html.escape(f"{'Annotated as' if given else 'Confirm' if tagged else 'Change to'} {label}")
        kind = "ps-given" if given else "ps-tagged" if tagged else ""
        buttons.append(
            f'<button class="{kind}" style="--colour:{colour_of(place)}" '
            f'data-answer="{answer}" title="{action}" aria-label="{action}">{text}</button>'
        )
    return f'<span class="ps-tags" data-code="{shown.code}">{"".join(buttons)}</span>'


def _listen_for_tags(model: Contents, word: str) -> None:
    """Saves clicks on the tag buttons. The browser resends recent ones, since Streamlit may drop an older value."""

    listener = st.components.v2.component("polyseme_tagging", js=read_asset("lines/tagging.js"))
    listener(key=_KEY, data={"word": word, "corpus": model.corpus.id}, on_clicks_change=_save, height=0)
    # Another control may have cut the callback short.
    if _unsaved():
        _save()
        st.rerun()


def _unsaved() -> list[dict[str, str]]:
    done = st.session_state.setdefault(_DONE, set())
    return [click for click in st.session_state[_KEY].get("clicks") or () if click["id"] not in done]


def _save() -> None:
    """Saves the new clicks. A later click can interrupt this, so each is marked as done only after it is saved."""
    done = st.session_state.setdefault(_DONE, set())
    for click in _unsaved():
        save_answer(click["word"], Answer(int(click["code"]), click["answer"], "corrected"), click["corpus"])
        done.add(click["id"])
