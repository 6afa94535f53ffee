"""The builds that are running, stopped or finished, with what can be done about each."""

import streamlit as st

from polyseme.errors import PolysemeError, worded
from polyseme_dashboard import access, visitor
from polyseme_dashboard.components.build_input import in_page_terms
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.jobs.job import Job, State, list_jobs
from polyseme_pipelines.progress import duration

_TOO_SMALL = "too small for senses"
_BADGES = {
    "running": ":blue-badge[Building]",
    "finished": ":green-badge[Finished]",
    "failed": ":red-badge[Failed]",
    "stopped": ":orange-badge[Stopped]",
}


def show_jobs() -> None:
    states = _states()
    st.fragment(_show_all, run_every=1 if "running" in states.values() else None)(states)


def _states() -> dict[Job, State]:
    return {job: job.state for job in list_jobs(access.models_folder())}


def _show_all(states: dict[Job, State]) -> None:
    if _states() != states:
        # The whole page, so that the model switcher gains a finished model.
        st.rerun()
    for job, state in states.items():
        with st.container(border=True):
            try:
                _show_job(job, state)
            except (PolysemeError, OSError) as error:
                st.warning(escape(str(error)))


def _show_job(job: Job, state: State) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{escape(job.name)}** {_BADGES[state]}", width="stretch")
        pressed = _show_buttons(job, state)
    if state == "running":
        step, share, left = job.progress
        st.progress(min(max(share, 0.0), 1.0), escape(step + (f", {duration(left)} left" if left else "")))
        st.caption("You can close this tab: the build goes on.")
    elif state == "failed":
        st.error(escape(in_page_terms(worded(job.error or ()))))
    for line in []:
        if _TOO_SMALL in line and state != "failed":
            st.warning(escape(line))
    if report := [line for line in [] if _TOO_SMALL not in line]:
        with st.expander("About the corpus", expanded=state == "running"):
            st.text(in_page_terms("\n".join(report)))

    if pressed == "Open the model":
        visitor.use_model(job.out)
        st.switch_page("app_pages/word.py")
    elif pressed:
        {"Cancel": job.cancel, "Resume": job.start, "Remove": job.discard, "Dismiss": job.discard}[pressed]()
        st.rerun()


def _show_buttons(job: Job, state: State) -> str | None:
    """The label of the one that was pressed."""
    if state == "running":
        buttons = {"Cancel": "What is finished is kept, so that you can resume."}
    elif state == "finished":
        buttons = {"Open the model": "", "Dismiss": "Takes it off this list. The model stays."}
    else:
        buttons = {"Resume": "", "Remove": "Deletes the unfinished work, and the copy of any upload."}
    pressed = [
        label
        for label, tip in buttons.items()
        if st.button(label, f"{label}-{job.name}", tip or None, type="secondary" if tip else "primary")
    ]
    return next(iter(pressed), None)
