"""From the user's own texts to a model."""

from functools import partial
from pathlib import Path
from secrets import token_hex

import streamlit as st

from polyseme.errors import PolysemeError
from polyseme.settings import WORDS_FOR_SENSES
from polyseme_dashboard import access, url, visitor
from polyseme_dashboard.components.build.fields import ask_training, in_page_terms
from polyseme_dashboard.components.build.inputs import choose_reading, choose_source, drop_uploads
from polyseme_dashboard.components.build.jobs import attempt, confirm, settings_at_fault, show_jobs
from polyseme_dashboard.components.text import action_button, escape, model_url, page_link, page_url
from polyseme_pipelines.jobs.job import Job, delete_model, list_jobs, rename_model, start_job
from polyseme_pipelines.jobs.models import MAX_NAME_LENGTH, list_models
from polyseme_pipelines.running.serving import models_folder


def field_key(form: str, name: str) -> str:
    """A field's widget key. It has the URL's `round`, so a new build empties the fields and a restart does not."""
    return f"build-{form}-{name}-{url.get('round')}"


def show_the_new_build() -> None:
    drop_uploads()
    url.go(page_url("build", round=token_hex(3)))


def show_new_build() -> None:
    key = partial(field_key, "")
    st.subheader("1. Choose the texts", anchor=False)
    source, uploads = choose_source(key)
    if source is None:
        return
    st.subheader("2. Check how they are read", anchor=False)
    if (reading := choose_reading(source, uploads, {}, key, [])) is None:
        return
    st.subheader("3. Build", anchor=False)
    with st.form("build", border=False, enter_to_submit=False):
        suggested = "" if source == uploads else source.name.partition(".")[0][:MAX_NAME_LENGTH]
        name = st.text_input("Model name", suggested or "My texts", max_chars=MAX_NAME_LENGTH, width=456)
        training = ask_training({}, key, grouped=bool(reading["group_by"]))
        started = st.form_submit_button("Start the build", type="primary")
    if started:
        start_job(models_folder(), name, source, reading | training, uploaded=uploads is not None)
        show_the_new_build()
    st.caption(f"One build runs at a time. Models are kept in {escape(str(models_folder()))}.")


def show_settings_of(job: Job) -> None:
    key, source, saved = partial(field_key, job.name), Path(job.request["inputs"][0]), job.request["options"]
    st.subheader(f"The settings of {escape(job.name)}", anchor=False)
    page_link("All builds", "arrow_back", "build")
    if job.error:
        st.error(in_page_terms(job.error, job.uploads))
    if (reading := choose_reading(source, job.uploads, saved, key, settings_at_fault(job))) is None:
        return
    with st.form("settings", border=False, enter_to_submit=False):
        training = ask_training(saved, key, grouped=bool(reading["group_by"]))
        resumed = st.form_submit_button("Go on with these settings", type="primary")
    if resumed:
        job.start(saved | {"topics": None} | reading | training)
        show_the_new_build()


def show_models() -> None:
    if not (folders := list_models(models_folder())):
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
    """Closes the model's files, and says whether it was this visitor's model."""
    visitor.close_models()
    return access.name_of(folder) == visitor.model_name()


if not access.can_write():
    raise PolysemeError("Models can be built here only when the server listens on this computer alone.")

st.title("Build a model of your own texts", anchor=False)
st.markdown(f"In any language, from about {WORDS_FOR_SENSES:,} words; more is better. Nothing leaves this computer.")
named = next((job for job in list_jobs(models_folder()) if job.name == url.get("job")), None)
builds, form, models = st.container(), st.container(), st.container()
correcting = named if named and not named.is_example and named.state in ("failed", "stopped") else None
if not correcting:
    with builds:
        show_jobs()
    with models:
        show_models()
with form:
    try:
        if correcting:
            show_settings_of(correcting)
        else:
            show_new_build()
    except PolysemeError as error:
        st.warning(in_page_terms(error.message))
