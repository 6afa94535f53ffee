"""From the user's own texts to a model."""

from dataclasses import asdict

import streamlit as st

from polyseme.errors import PolysemeError
from polyseme.settings import MAX_DIM, MAX_TOPICS
from polyseme_dashboard import access
from polyseme_dashboard.components import build_input
from polyseme_dashboard.components.build_input import FIELDS
from polyseme_dashboard.components.build_jobs import show_jobs
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.jobs.job import start_job
from polyseme_pipelines.jobs.models import MAX_NAME_LENGTH

if not access.can_write():
    raise PolysemeError("Models can be built here only when the server listens on this computer alone.")

st.title("Build a model of your own texts", anchor=False)
st.markdown("In any language. Senses need a million words or more, on varied subjects. Nothing leaves this computer.")
with st.container():
    show_jobs()

st.subheader("1. Choose the texts", anchor=False)
source, uploaded = build_input.choose_source()
if source is None:
    st.stop()

st.subheader("2. Check how they are read", anchor=False)
reading = build_input.choose_reading(source)
if reading is None:
    st.stop()

st.subheader("3. Build", anchor=False)
with st.form("build", border=False, enter_to_submit=False):
    suggested = "" if uploaded and source.is_dir() else source.name.partition(".")[0][:MAX_NAME_LENGTH]
    with st.container(horizontal=True):
        name = st.text_input("Model name", suggested or "My texts", max_chars=MAX_NAME_LENGTH)
        suited = "Suited to the corpus"
        topics = (
            None if reading.group_by else st.number_input(FIELDS["topics"], 2, MAX_TOPICS, None, placeholder=suited)
        )
        dim = st.number_input(FIELDS["dim"], 2, MAX_DIM, None, placeholder=suited)
    with st.container(horizontal=True, gap="medium"):
        with_map = st.checkbox("Draw the map", True, help="The Map page needs it. It adds a minute or two.")
        control = st.checkbox(
            "Estimate false discoveries",
            help="Also trains on shuffled topics, to tell how many senses are chance. Training takes longer.",
        )
        tokenised = st.checkbox(
            "Already tokenised", help="Takes whatever stands between spaces as a word, and each line as a sentence."
        )
    started = st.form_submit_button("Start the build", type="primary")
st.caption(f"One build runs at a time. Models are kept in {escape(str(access.models_folder()))}.")

if started:
    options = asdict(reading) | {"topics": topics, "dim": dim, "no_map": not with_map, "control": control}
    options["tokeniser"] = "whitespace" if tokenised else None
    start_job(access.models_folder(), name, source, options, uploaded=uploaded)
    build_input.start_afresh()
    st.rerun()
