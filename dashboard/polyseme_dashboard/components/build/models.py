"""The models that were made here, to open, rename or delete."""

from functools import partial
from pathlib import Path

import streamlit as st

from polyseme_dashboard import access, visitor
from polyseme_dashboard.components.build.jobs import attempt, confirm
from polyseme_dashboard.components.text import action_button, escape, model_url
from polyseme_pipelines.jobs.job import delete_model, rename_model
from polyseme_pipelines.jobs.models import MAX_NAME_LENGTH, list_models


def show_models() -> None:
    if not (folders := list_models(access.models_folder())):
        return
    st.subheader("Your models", anchor=False)
    for folder in folders:
        name = escape(folder.name)
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.markdown(f"[{name}]({model_url(folder)})", width="stretch")
            with st.popover("Show to colleagues", type="tertiary", icon=":material/group:"):
                _explain_sharing(folder)
            if folder.resolve() == next(iter(access.offered_models().values())):
                st.caption("The server was started with it.", width="content")
                continue
            if action_button("Rename…", "edit", f"rename-{folder.name}"):
                _ask_name(folder)
            if action_button("Delete…", "delete", f"delete-{folder.name}"):
                question = f"Delete **{name}**, with your corrections and all else in its folder?"
                confirm(question, "Delete the model", partial(_delete, folder))


def _explain_sharing(folder: Path) -> None:
    st.markdown("To open it to your network, where visitors can look but change nothing:")
    st.code(f'polyseme app "{folder.name}" --host 0.0.0.0 --port 8502', language=None)
    st.markdown(
        "Colleagues then open `http://NAME:8502`, with this computer's name or address. Or give them a copy of its "
        f"folder, {escape(str(folder))}, for their own `polyseme app`."
    )
    st.caption("Either way they can read the corpus's whole text, if the model keeps it. There is no login.")


@st.dialog("Rename this model")
def _ask_name(folder: Path) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", folder.name, max_chars=MAX_NAME_LENGTH)
        st.caption("Links to the old name work until the server is restarted.")
        if st.form_submit_button("Save", type="primary"):
            attempt(partial(_rename, folder, name.strip()))


def _rename(folder: Path, name: str) -> None:
    if name != folder.name:
        in_use = _let_go_of(folder)
        moved = rename_model(folder.parent, folder.name, name)
        access.note_renaming(folder, moved)
        if in_use:
            visitor.use_model(moved)


def _delete(folder: Path) -> None:
    in_use = _let_go_of(folder)
    delete_model(folder.parent, folder.name)
    if in_use:
        visitor.use_model(next(iter(access.offered_models().values())))


def _let_go_of(folder: Path) -> bool:
    """Whether it was this visitor's model."""
    visitor.close_models()
    return access.name_of(folder) == visitor.model_name()
