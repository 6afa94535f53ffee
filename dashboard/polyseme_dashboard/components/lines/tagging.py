"""A button for each sense beside each line. One click confirms or changes the line's sense."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import streamlit as st

from polyseme.analysis.lines.concordance import Shown
from polyseme.contents import Contents
from polyseme.senses.entries.entry import NONE_OF_THESE, Answer
from polyseme.senses.sense import Sense
from polyseme_dashboard import visitor
from polyseme_dashboard.components.word.changing import make_change
from polyseme_pipelines.export.looks import sense_colour

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_KEY, _DONE = "tag-clicks", "tag-clicks-done"


def tag_buttons(shown: Shown, senses: Sequence[Sense]) -> str:
    offered = [(str(n + 1), one.id, one.label, n) for n, one in enumerate(senses)]
    buttons = []
    for text, answer, label, place in [*offered, ("–", NONE_OF_THESE, NONE_OF_THESE, -1)]:
        given, tagged = shown.annotation == label, place == shown.sense >= 0
        action = escape(f"{'Annotated as' if given else 'Confirm' if tagged else 'Change to'} {label}")
        buttons.append(
            f'<button class="{"ps-given" if given else "ps-tagged" * tagged}" style="--colour:{sense_colour(place)}" '
            f'data-answer="{answer}" title="{action}" aria-label="{action}">{text}</button>'
        )
    return f'<span class="ps-tags" data-code="{shown.code}">{"".join(buttons)}</span>'


def listen_for_tags(model: Contents, word: str) -> None:
    """The browser sends its recent clicks each time, since Streamlit drops a value that a newer one overtakes."""

    about = {"word": word, "corpus": model.corpus.id}
    st.components.v2.component("polyseme_tagging", js=_SCRIPT)(key=_KEY, data=about, on_clicks_change=_save, height=0)
    # Another control may have cut the callback short.
    if _unsaved():
        _save()
        st.rerun()


def _unsaved() -> list[dict[str, str]]:
    done = st.session_state.setdefault(_DONE, set())
    return [click for click in st.session_state[_KEY].get("clicks") or () if click["id"] not in done]


def _save() -> None:
    """A newer click can stop this at any call to Streamlit, so a click counts as done only once it is saved."""
    done = st.session_state.setdefault(_DONE, set())
    for click in _unsaved():
        _save_one(click["word"], click["corpus"], Answer(int(click["code"]), click["answer"], "corrected"))
        done.add(click["id"])


def _save_one(word: str, corpus: str, answer: Answer) -> None:
    make_change(lambda now: now.line_editor(visitor.annotator()).annotate(now.query(word), [answer]), lines_of=corpus)
