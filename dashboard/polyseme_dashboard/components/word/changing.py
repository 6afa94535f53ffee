"""What every control that changes an entry does: make the change, and say what came of it."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from polyseme.analysis.annotation.accuracy import accuracy_sentence
from polyseme.analysis.annotation.checked import checked_lines
from polyseme.analysis.word.history import losses
from polyseme.analysis.word.method import COUNTS_OF_TAGS, who_answers
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.editing.editor import Change
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import escape, page_url, with_commands

_STYLE = Path(__file__).with_name("entries.css").read_text(encoding="utf-8")
_TOLD, _FAILED = "change-told", "change-failed"


def begin_changes() -> None:
    """Starts each run. A change is made before its page is drawn again, so what came of it waits here."""
    st.html(f"<style>{_STYLE}</style>")
    with st.container(key="change-message"):
        if told := st.session_state.pop(_TOLD, ""):
            st.toast(escape(told))
        show_failure()


def show_failure() -> None:
    """A fragment calls this itself, since the rest of its page is not drawn again."""
    if failed := st.session_state.pop(_FAILED, ""):
        st.error(with_commands(failed))


def make_change(change: Callable[[Contents], Change | None], *, tell: bool = True, lines_of: str | None = None) -> bool:
    """From a callback. `lines_of` is the id of the corpus whose lines the change names, if it names any."""
    try:
        model = visitor.model_to_change()
        if lines_of is not None and lines_of != model.corpus.id:
            raise PolysemeError("The model has been built again since this line was shown, so nothing was saved.")
        if (done := change(model)) and tell:
            st.session_state[_TOLD] = repr(done)
    except PolysemeError as error:
        st.session_state[_FAILED] = str(error)
        return False
    return True


def submit_change(change: Callable[[Contents], Change | None], lines_of: str | None = None) -> None:
    """From a dialog, which closes if the change is made, and otherwise says why not."""
    if make_change(change, lines_of=lines_of):
        st.rerun()
    st.warning(with_commands(st.session_state.pop(_FAILED)))


def say_where_kept() -> None:
    saved = visitor.changes_are_saved()
    st.caption("Changes are saved with the model." if saved else "Changes are yours alone, and last until you reload.")


def show_entry_notes(model: Contents, word: str) -> None:
    """Whose entry answers, with which encoder, how well, and what of it is lost."""
    name, entry = model.query(word).name, model.method.entry(model.query(word))
    if lost := losses(model, entry.word if entry else name):
        listed = page_url("annotate", word=word, step="record")
        st.warning(f"{escape(' '.join(lost))} All of it is kept, and [the record]({listed}) lists the lines.")
    if entry and model.has_lines:
        borrowed = f"These are the senses of [{escape(entry.word)}]({page_url('word', word=entry.word)}), and changes "
        notes = [borrowed + "here are made to that entry."] * (entry.word != name)
        notes += [escape(who_answers(model, word))] * bool(entry.encoder) + [escape(accuracy_sentence(model, word))]
        notes += [COUNTS_OF_TAGS] * bool(checked_lines(model, word))
        if any(notes):
            st.caption(" ".join(notes))
