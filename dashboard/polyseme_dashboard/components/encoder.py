"""What a page says of the encoder, shows while it reads or is downloaded, and does without it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from polyseme.contents import Contents
from polyseme.encoders.pretrained.checkpoint import ENGLISH, short_name
from polyseme.progress import Update
from polyseme_dashboard.components.text import escape
from polyseme_dashboard.components.word.close_reading import CloseReading


def describe_encoder(model: Contents) -> str:
    """Says what the senses by uses owe to other text than the corpus."""
    if (encoder := model.senses_part.encoder_id) != ENGLISH.id:
        return f"This model's uses are read by {escape(short_name(encoder))}."
    return (
        "The papers' methods learn from the corpus alone, and senses by uses do not. Uses are read by three layers of "
        f"a **pretrained** model, {short_name(encoder)}, with an adapter that was taught on SemCor's and WordNet's "
        "labelled senses. Bi-RAE adds each use's subject. The groups themselves come from this corpus."
    )


@contextmanager
def show_progress(label: str, total: int) -> Iterator[Update]:
    """A bar at the place that the page has come to. A click elsewhere stops the work at the next update."""
    if isinstance(reading := threading.current_thread(), CloseReading):
        with reading.display(label, total) as update:
            yield update
    elif get_script_run_ctx(suppress_warning=True):
        place, shown = st.progress(0, escape(label)), 0

        def draw(done: int) -> None:
            nonlocal shown
            if (percent := min(100 * done // max(total, 1), 100)) > shown:
                place.progress(shown := percent, escape(label))

        try:
            yield draw
        finally:
            place.empty()
    else:
        yield lambda done: None


def able_to_tag(model: Contents) -> Contents:
    """The model itself or, if its encoder would need a download, the model with senses by topics, and a note."""
    if model.by == "topics" or "topics" not in model.kinds or model.senses_part.encoder().is_at_hand:
        return model
    st.info(
        "Sentences are judged by their topics here, since the encoder that reads uses is not on this machine. "
        "`polyseme download` fetches it."
    )
    return model.using("topics")
