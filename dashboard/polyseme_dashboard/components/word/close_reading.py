"""“Read closely”: drafts a word's senses again with a pretrained encoder, after asking about any download."""

import streamlit as st

from polyseme.analysis.word.method import has_only_bags, is_read_closely, uses_to_read
from polyseme.contents import Contents
from polyseme.encoders.pretrained.checkpoint import PRETRAINED, choose_checkpoint, short_name
from polyseme.encoders.pretrained.hub import needed_download
from polyseme.errors import PolysemeError
from polyseme_dashboard import visitor
from polyseme_dashboard.components.text import action_button, escape, with_commands
from polyseme_pipelines.running.close_reading import CloseReading, forget_reading, reading_of, start_reading

_MOST_SENSES = 12
_LONGEST_NAME = 500
# The button's label, and the end of its tooltip.
_FIRST_TIME = "Read closely", " with a pretrained encoder, which is slower and tells them apart better"
_AGAIN = "Draft again", ", in a number or with an encoder of your choice"


def offer_close_reading(model: Contents, word: str) -> None:
    """Shows the button, but only to a visitor whose changes are saved."""
    if _may_read(model):
        busy = bool((reading := reading_of(model, word)) and reading.is_alive())
        label, about = _AGAIN if is_read_closely(model, word) else _FIRST_TIME
        if action_button(label, "menu_book", disabled=busy, help=f"Finds this word's senses again{about}."):
            _ask(word)


def show_close_reading(model: Contents, word: str) -> None:
    """How a reading of this word is getting on, or why it failed."""
    if not _may_read(model):
        return
    if (reading := reading_of(model, word)) and reading.is_alive():
        _follow(reading)
    elif reading:
        forget_reading(model, word)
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
