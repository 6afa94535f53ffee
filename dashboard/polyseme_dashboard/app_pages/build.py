"""From the user's own texts to a model."""

from functools import partial
from pathlib import Path
from secrets import token_hex

import streamlit as st

from polyseme.errors import PolysemeError
from polyseme.settings import WORDS_FOR_SENSES
from polyseme_dashboard import access, url
from polyseme_dashboard.components.build.fields import ask_training, in_page_terms
from polyseme_dashboard.components.build.inputs import choose_reading, choose_source, drop_uploads
from polyseme_dashboard.components.build.jobs import settings_at_fault, show_jobs
from polyseme_dashboard.components.build.models import show_models
from polyseme_dashboard.components.text import escape, page_link, page_url
from polyseme_pipelines.jobs.job import Job, list_jobs, start_job
from polyseme_pipelines.jobs.models import MAX_NAME_LENGTH


def field_key(form: str, name: str) -> str:
    """Starting a build empties every field, by a new `round` in the URL, which a restart leaves as it is."""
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
        start_job(access.models_folder(), name, source, reading | training, uploaded=uploads is not None)
        show_the_new_build()
    st.caption(f"One build runs at a time. Models are kept in {escape(str(access.models_folder()))}.")


def show_settings_of(job: Job, source: Path, saved: dict[str, object]) -> None:
    key = partial(field_key, job.name)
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


if not access.can_write():
    raise PolysemeError("Models can be built here only when the server listens on this computer alone.")

st.title("Build a model of your own texts", anchor=False)
st.markdown(f"In any language, from about {WORDS_FOR_SENSES:,} words; more is better. Nothing leaves this computer.")
named = next((job for job in list_jobs(access.models_folder()) if job.name == url.get("job")), None)
builds, form, models = st.container(), st.container(), st.container()
if named and not named.is_example and named.state in ("failed", "stopped"):
    request = named.request
    show_form = partial(show_settings_of, named, Path(request["inputs"][0]), request["options"])
else:
    with builds:
        show_jobs()
    with models:
        show_models()
    show_form = partial(show_new_build)
with form:
    try:
        show_form()
    except PolysemeError as error:
        st.warning(in_page_terms(error.message))
