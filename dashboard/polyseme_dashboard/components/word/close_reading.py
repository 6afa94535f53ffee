"""“Read closely”: drafts a word's senses again with a pretrained encoder, after asking about any download.

A reading has a thread of its own, so that it outlasts a reload and holds up no other page.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from polyseme.analysis.word.method import has_only_bags, uses_to_read
from polyseme.contents import Contents
from polyseme.encoders.pretrained.checkpoint import PRETRAINED, choose_checkpoint, short_name
from polyseme.encoders.pretrained.encoder import open_pretrained
from polyseme.encoders.pretrained.hub import needed_download
from polyseme.errors import PolysemeError
from polyseme.progress import Update
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import action_button, escape, with_commands

_MOST_SENSES = 12
_LONGEST_NAME = 500
# The button's label, and the end of its tooltip.
_FIRST_TIME = "Read closely", " with a pretrained encoder, which is slower and tells them apart better"
_AGAIN = "Draft again", ", in a number or with an encoder of your choice"

# By model folder and query.
_readings: dict[tuple[Path, str], "CloseReading"] = {}
_starting = threading.Lock()


class _CancelledError(Exception):
    pass


class CloseReading(threading.Thread):
    """A thread that reads one word. `doing` names its present step, and `done` is the finished share of that step."""

    def __init__(self, model: Contents, word: str, encoder: str, count: int | None, agreed: bool) -> None:
        super().__init__(target=self._read, args=(model, word, encoder, count, agreed), daemon=True)
        self.doing, self.done = "Loading the encoder", 0.0
        self.error = ""
        self.cancelled = threading.Event()

    def _read(self, model: Contents, word: str, encoder: str, count: int | None, agreed: bool) -> None:
        try:
            checkpoint = open_pretrained(encoder, model.language, lambda _: agreed, self.display)
            model.line_editor().redraft(model.query(word), checkpoint.id, count)
        except _CancelledError:
            pass
        except (PolysemeError, OSError) as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"The reading failed: {error!r}."
            raise

    @contextmanager
    def display(self, label: str, total: int) -> Iterator[Update]:
        def update(done: int) -> None:
            if self.cancelled.is_set():
                raise _CancelledError
            self.doing, self.done = label, done / max(total, 1)

        update(0)
        yield update


def start_reading(model: Contents, word: str, encoder: str, count: int | None, *, agreed: bool) -> None:
    """Starts reading the word, unless that is under way. `agreed` says whether the user allows a download."""
    with _starting:
        if not ((earlier := reading_of(model, word)) and earlier.is_alive()):
            reading = CloseReading(model, word, encoder, count, agreed)
            reading.start()
            _readings[model.folder, model.query(word).name] = reading


def reading_of(model: Contents, word: str) -> CloseReading | None:
    """The word's latest reading, until its end has been shown."""
    return _readings.get((model.folder, model.query(word).name))


def offer_close_reading(model: Contents, word: str) -> None:
    """Shows the button, but only to a visitor whose changes are saved."""
    if _may_read(model):
        busy = bool((reading := reading_of(model, word)) and reading.is_alive())
        label, about = _AGAIN if model.word(word).encoder.slow else _FIRST_TIME
        if action_button(label, "menu_book", disabled=busy, help=f"Finds this word's senses again{about}."):
            _ask(word)


def show_close_reading(model: Contents, word: str) -> None:
    """How a reading of this word is getting on, or why it failed."""
    if not _may_read(model):
        return
    if (reading := reading_of(model, word)) and reading.is_alive():
        _follow(reading)
    elif reading:
        _readings.pop((model.folder, model.query(word).name), None)
        if reading.error:
            st.error(with_commands(reading.error))
        elif reading.cancelled.is_set():
            st.info("The reading was cancelled. What was read is kept, so the next one goes on from there.")
    elif has_only_bags(model, word):
        st.caption("These senses rest only on which words are near, and so are rough. **Read closely** does better.")


def _may_read(model: Contents) -> bool:
    return model.has_lines and visitor.changes_are_saved()


@st.dialog("Find the senses again")
def _ask(word: str) -> None:
    model = visitor.model()
    st.write(
        f"A pretrained encoder reads {uses_to_read(model, word):,} uses of “{escape(word)}” on this machine, and "
        "drafts its senses again. Senses that you have named or annotated stay, and the change can be undone."
    )
    with st.expander("Settings"):
        count = st.number_input("Number of senses", 1, _MOST_SENSES, None, placeholder="As many as it finds")
        about = "A BERT-like model's name on the Hugging Face hub, or its folder. Add :9 to read its ninth layer."
        encoder = st.text_input("Encoder", "", _LONGEST_NAME, placeholder=PRETRAINED, help=about).strip() or PRETRAINED
    try:
        checkpoint = choose_checkpoint(encoder, model.language)
        download = needed_download(checkpoint)
    except PolysemeError as error:
        st.warning(with_commands(str(error)))
        return
    if download:
        st.info(escape(str(download)))
    else:
        st.caption(f"The encoder is {escape(short_name(checkpoint.id))}.")
    if st.button("Download and read" if download else "Read", type="primary"):
        start_reading(visitor.model_to_change(), word, encoder, count, agreed=bool(download))
        st.rerun()


@st.fragment(run_every=1)
def _follow(reading: CloseReading) -> None:
    if not reading.is_alive():
        st.rerun()
    stopping = reading.cancelled.is_set()
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        st.progress(reading.done, "Stopping…" if stopping else escape(reading.doing))
        st.button("Cancel", on_click=reading.cancelled.set, disabled=stopping)
