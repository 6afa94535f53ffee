"""The message for a view that needs text. On the demo, a button builds the example and opens the view on it."""

from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from polyseme.analysis.word.queries import known_form
from polyseme.contents import Contents
from polyseme_dashboard import access, url
from polyseme_dashboard.components.build.fields import in_page_terms
from polyseme_dashboard.components.build.jobs import attempt, show_step
from polyseme_dashboard.components.choosing import MAX_TYPED
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.build.example import is_example
from polyseme_pipelines.jobs.job import Job, example_job, start_example
from polyseme_pipelines.running.serving import models_folder

_NO_TEXT = "This needs the corpus's text, which this model does not keep. `polyseme reread INPUT --model DIR` adds it."
_NO_TEXT_IN_THE_DEMO = (
    "This needs the corpus's text, and the demo holds none. The example, a model of the US State of the Union "
    "addresses, has it."
)
_BUILDING = "It takes a few minutes on this computer, and fetches the encoder if that is not here yet."
# These parameters name things that only the demo has.
_LEFT_BEHIND = ("alignment", "by", "sense", "topic", "beside", "page", "line", "points")


def show_lack_of_text(model: Contents, page: str) -> None:
    """Says that the model has no text, and offers a way on. `page` is the open one, such as "annotate"."""
    if not model.is_demo:
        st.info(_NO_TEXT)
        return
    if not access.can_write():
        st.info(f"{_NO_TEXT_IN_THE_DEMO} Run `polyseme example` on your own computer to build it.")
        return
    st.info(_NO_TEXT_IN_THE_DEMO)
    job = example_job(models_folder())
    if built := next(filter(is_example, access.offered_models().values()), None):
        if st.button("Open this on the example", type="primary", icon=":material/menu_book:"):
            _open(page, built)
    elif job.is_example and job.is_running:
        _follow(job, page)
    else:
        if job.is_example and job.error:
            st.error(in_page_terms(job.error))
        if st.button("Build the example and open this on it", type="primary", icon=":material/build:", help=_BUILDING):
            attempt(lambda: start_example(job.models))


@st.fragment(run_every=1)
def _follow(job: Job, page: str) -> None:
    # A job that has just ended is seen to have its model, since that is asked second.
    running = job.is_running
    if job.has_model:
        _open(page, job.out)
    if not running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        show_step(job)
        st.button("Cancel", on_click=job.cancel, disabled=job.state == "cancelling")
    st.caption("This view opens on the example when that is built. The build goes on if you leave the page.")


def _open(page: str, folder: Path) -> None:
    parameters = url.changed(dict.fromkeys(_LEFT_BEHIND) | {"model": access.name_of(folder)})
    if (word := url.get("word")[:MAX_TYPED]) and known_form(Contents.open(folder), word) is None:
        st.toast(f"The addresses never use “{escape(word)}”, so another word is shown.", duration="long")
        del parameters["word"]
    url.go(f"./{page}?{urlencode(parameters, doseq=True)}")
