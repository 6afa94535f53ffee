"""Makes the visitor's own alignment a model's saved one."""

import streamlit as st

from polyseme.analysis.anchors.choices import alignment_has_dependants, describe_alignment
from polyseme.analysis.anchors.differences import most_changed_word
from polyseme.analysis.starters import starting_word
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import access, visitor
from polyseme_dashboard.components.text import escape, page_url
from polyseme_pipelines.anchors.saving import save_alignment, save_alignment_in_copy

_SAVED = "anchors-saved"

_most_changed = visitor.cached(32, "Finding what it changes…")(most_changed_word)


def show_saving() -> None:
    if message := st.session_state.pop(_SAVED, None):
        st.success(message)
    if not visitor.uses_own_alignment():
        return
    model = visitor.model().using("topics")
    word = _most_changed(model)
    figure = page_url("word", word=word or starting_word(model), by="topics", section="alignment")
    senses = (
        f"[the senses of *{escape(word)}*]({page_url('word', word=word, by='topics')}), which change most, or "
        if word
        else ""
    )
    st.markdown(
        f"You alone now see this alignment: {describe_alignment(model)}. It changes topic vectors and senses by "
        f"topics, but not senses by uses. See {senses}[Figure 3 under it]({figure})."
    )
    if access.can_write() and st.button("Save in a copy of the demo…" if model.is_demo else "Save in the model…"):
        _confirm(model)


@st.dialog("Save this alignment")
def _confirm(model: Contents) -> None:
    if model.is_demo:
        st.markdown(f"The demo stays as it is. Its copy goes into {escape(str(access.models_folder()))}.")
    else:
        st.markdown(f"This replaces the saved alignment of {escape(str(model.folder))}, and keeps your names.")
    st.markdown("The senses, the ranking and the map are computed again, which can take a minute or two.")
    if alignment_has_dependants(model):
        st.markdown("False-discovery rates and benchmark figures from the old alignment will no longer apply.")
    if not (st.button("Save", type="primary") and access.can_write()):
        return
    try:
        with st.spinner("Refreshing the model…", show_time=True):
            folder = _save(model)
    except PolysemeError as error:
        st.error(escape(str(error)))
        return
    st.session_state[_SAVED] = f"Saved in {escape(folder)}."
    st.rerun()


def _save(model: Contents) -> str:
    if not model.is_demo:
        save_alignment(model, model.folder)
        return str(model.folder)
    copy = save_alignment_in_copy(model, access.models_folder())
    visitor.use_model(copy, **visitor.choices_left()["anchors"])
    return str(copy)
