"""Making a change to an entry, saying what came of it, and the history in which it can be undone and redone."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from polyseme.analysis.annotation.accuracy import accuracy_sentence
from polyseme.analysis.annotation.checked import checked_lines
from polyseme.analysis.word.history import Stretch, losses, resting_on, stretches_of
from polyseme.analysis.word.method import COUNTS_OF_TAGS, who_answers
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.editing.editor import Change
from polyseme.senses.entries.entry import Answer
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import action_button, escape, page_url, with_commands

_TOLD, _FAILED = "change-told", "change-failed"
_MOST_LISTED = 30


def begin_changes() -> None:
    """Shows the outcome of a change that a callback made before this run."""
    with st.container(key="change-message"):
        if told := st.session_state.pop(_TOLD, ""):
            st.toast(escape(told))
        show_failure()


def show_failure() -> None:
    """Shows why the last change failed, if it did. A fragment must call this itself, since it reruns alone."""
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
    """Saves an answer. The annotator's name is read only now, since the same click may have submitted a new one."""
    by = visitor.annotator()
    return make_change(lambda now: now.line_editor(by).annotate(now.query(word), [answer]), tell=tell, lines_of=corpus)


def submit_change(change: Callable[[Contents], Change | None], lines_of: str | None = None) -> None:
    """Makes a change from a dialog, which closes if the change is made, and otherwise says why not."""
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


def show_history(model: Contents, word: str) -> None:
    if not (stretches := stretches_of(model, word)):
        return
    with st.expander("History, with undo and redo", icon=":material/history:", key="history"):
        with st.container(gap=None, height=260 if len(stretches) > 5 else "content", border=False):
            for stretch in stretches[::-1][:_MOST_LISTED]:
                _show_stretch(model, word, stretch)
        if len(live := [one for one in stretches if not one.undone]) > 1 and st.button("Undo all", type="tertiary"):
            _confirm_undoing(word, [step for one in live for step in one.steps], "All of these will be undone:", live)


def _show_stretch(model: Contents, word: str, stretch: Stretch) -> None:
    first, told = stretch.steps[0], escape(repr(stretch.change))
    about = " · ".join(filter(None, [escape(stretch.annotator), stretch.time[:10]]))
    with st.container(horizontal=True, vertical_alignment="center", key=f"edit-{first}"):
        st.markdown(f":gray[~~{told}~~]" if stretch.undone else f"{told} :gray[:small[{about}]]")
        if stretch.undone:
            action_button("Redo", "redo", f"redo-{first}", on_click=_redo, args=(word, first))
        elif action_button("Undo", "undo", f"undo-{first}"):
            if later := resting_on(model, word, stretch.steps):
                steps = [*stretch.steps, *(step for one in later for step in one.steps)]
                _confirm_undoing(word, steps, "These later changes rest on it, and will be undone too:", later)
            else:
                submit_change(partial(_undo, word, stretch.steps))


@st.dialog("Undo these changes?")
def _confirm_undoing(word: str, steps: Sequence[str], question: str, listed: Sequence[Stretch]) -> None:
    st.markdown(question + "".join(f"\n- {escape(one.change.told)}" for one in listed[:_MOST_LISTED]))
    st.caption("They stay in the history, where Redo brings them back.")
    with st.container(horizontal=True):
        undo, keep = st.button("Undo them", type="primary"), st.button("Keep them")
    if undo:
        submit_change(partial(_undo, word, steps))
    elif keep:
        st.rerun()


def _redo(word: str, step: str) -> None:
    make_change(lambda model: model.editor().redo(model.query(word), step))


def _undo(word: str, steps: Sequence[str], model: Contents) -> Change:
    """Undoes only the steps that this visitor has seen, and fails if another tab has built on them since."""
    return model.editor().undo(model.query(word), steps)
