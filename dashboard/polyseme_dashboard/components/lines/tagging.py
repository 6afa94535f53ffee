"""A button for each sense beside each line. One click confirms or changes the line's sense."""

import html
from collections.abc import Sequence

import streamlit as st

from polyseme.analysis.lines.concordance import Shown
from polyseme.contents import Contents
from polyseme.senses.entries.entry import NONE_OF_THESE, Answer
from polyseme.senses.sense import Sense
from polyseme_dashboard.components.display import read_asset
from polyseme_dashboard.components.word.changing import save_answer
from polyseme_pipelines.export.looks import sense_colour

_KEY, _DONE = "tag-clicks", "tag-clicks-done"


def tag_buttons(shown: Shown, senses: Sequence[Sense]) -> str:
    offered = [(str(n + 1), one.id, one.label, n) for n, one in enumerate(senses)]
    buttons = []
    for text, answer, label, place in [*offered, ("–", NONE_OF_THESE, NONE_OF_THESE, -1)]:
        given, tagged = shown.annotation == label, place == shown.sense >= 0
        action = html.escape(f"{'Annotated as' if given else 'Confirm' if tagged else 'Change to'} {label}")
        kind = "ps-given" if given else "ps-tagged" if tagged else ""
        buttons.append(
            f'<button class="{kind}" style="--colour:{sense_colour(place)}" '
            f'data-answer="{answer}" title="{action}" aria-label="{action}">{text}</button>'
        )
    return f'<span class="ps-tags" data-code="{shown.code}">{"".join(buttons)}</span>'


def listen_for_tags(model: Contents, word: str) -> None:
    """The browser sends its recent clicks each time, since Streamlit drops a value that a newer one overtakes."""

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
    """A newer click can stop this at any call to Streamlit, so a click counts as done only once it is saved."""
    done = st.session_state.setdefault(_DONE, set())
    for click in _unsaved():
        save_answer(click["word"], Answer(int(click["code"]), click["answer"], "corrected"), click["corpus"])
        done.add(click["id"])
