"""What every control that changes an entry does: make the change, and say what came of it."""

from collections.abc import Callable

import streamlit as st

from polyseme.analysis.annotation.accuracy import accuracy_sentence
from polyseme.analysis.annotation.checked import checked_lines
from polyseme.analysis.word.history import losses
from polyseme.analysis.word.method import COUNTS_OF_TAGS, who_answers
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.editing.editor import Change
from polyseme.senses.entries.entry import Answer
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import escape, page_url, with_commands

_TOLD, _FAILED = "change-told", "change-failed"


def begin_changes() -> None:
    """Starts each run. A change is made before its page is drawn again, so what came of it waits here."""
    with st.container(key="change-message"):
        if told := st.session_state.pop(_TOLD, ""):
            st.toast(escape(told))
        show_failure()


def show_failure() -> None:
    """A fragment calls this itself, since the rest of its page is not drawn again."""
    if failed := st.session_state.pop(_FAILED, ""):
        st.error(with_commands(failed))


def make_change(change: Callable[[Contents], Change | None], *, tell: bool = True, lines_of: str | None = None) -> bool:
    """Makes a change from a callback, and says if it could. `lines_of` is the corpus whose lines it names, if any."""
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


def save_answer(word: str, answer: Answer, corpus: str, *, tell: bool = True) -> bool:
    """The name is read only now, since the click that gives an answer may also have left the field with a new one."""
    by = visitor.annotator()
    return make_change(lambda now: now.line_editor(by).annotate(now.query(word), [answer]), tell=tell, lines_of=corpus)


def submit_change(change: Callable[[Contents], Change | None], lines_of: str | None = None) -> None:
    """From a dialog, which closes if the change is made, and otherwise says why not."""
    if make_change(change, lines_of=lines_of):
        st.rerun()
    st.warning(with_commands(st.session_state.pop(_FAILED)))


def say_where_kept() -> None:
    saved = visitor.changes_are_saved()
    st.caption("Changes are saved with the model." if saved else "Changes are yours alone, and last until you reload.")


def show_entry_notes(model: Contents, word: str) -> None:
    """Says whose entry gives the word its senses, with which encoder and accuracy, and what of it no longer applies."""
    name, entry = model.query(word).name, model.method.entry(model.query(word))
    if lost := losses(model, entry.word if entry else name):
        listed = page_url("annotate", word=word, step="record")
        st.warning(f"{escape(' '.join(lost))} All of it is kept, and [the record]({listed}) lists the lines.")
    if entry and model.has_lines:
        borrowed = f"These are the senses of [{escape(entry.word)}]({page_url('word', word=entry.word)}), and changes "
        notes = [
            f"{borrowed}here are made to that entry." if entry.word != name else "",
            escape(who_answers(model, word)) if entry.encoder else "",
            escape(accuracy_sentence(model, word)),
            COUNTS_OF_TAGS if checked_lines(model, word) else "",
        ]
        if any(notes):
            st.caption(" ".join(filter(None, notes)))
