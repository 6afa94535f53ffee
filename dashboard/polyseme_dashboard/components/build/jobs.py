"""The builds that are running, stopped or finished, with what can be done about each."""

from collections.abc import Callable

import streamlit as st

from polyseme.errors import PolysemeError
from polyseme_dashboard.components.build.fields import has_field, in_page_terms
from polyseme_dashboard.components.text import action_button, escape, model_url, page_link
from polyseme_pipelines.jobs.job import Job, State, list_jobs
from polyseme_pipelines.running.serving import models_folder

_BADGES = {
    "running": ":blue-badge[Building]",
    "cancelling": ":orange-badge[Cancelling…]",
    "finished": ":green-badge[Finished]",
    "failed": ":red-badge[Failed]",
    "stopped": ":orange-badge[Stopped]",
}
_KEPT_WITH_A_MODEL = "The model stays, without Discover or its map."


def show_jobs() -> None:
    for job in list_jobs(models_folder()):
        with st.container(border=True):
            if (state := job.state) in ("running", "cancelling"):
                _follow(job, job.has_model)
            else:
                _show_ended(job, state)


def attempt(action: Callable[[], object]) -> None:
    """Does the action and draws the page again, or says why it failed."""
    try:
        action()
    except PolysemeError as error:
        st.warning(in_page_terms(error.message))
    except OSError as error:
        st.warning(escape(str(error)))
    else:
        st.rerun()


@st.dialog("Are you sure?")
def confirm(question: str, verb: str, action: Callable[[], object]) -> None:
    st.markdown(f"{question} This cannot be undone.")
    with st.container(horizontal=True):
        keep, destroy = st.button("Keep it", type="primary"), st.button(verb)
    if keep or destroy:
        attempt(action if destroy else lambda: None)


def show_step(job: Job) -> None:
    step = job.progress
    st.progress(min(max(step.share, 0.0), 1.0), escape(str(step)))


def settings_at_fault(job: Job) -> list[str]:
    """The settings that the job's error mentions, and that the page has a field for."""
    return [] if job.is_example else [name for name in PolysemeError(*job.error or ()).settings if has_field(name)]


@st.fragment(run_every=1)
def _follow(job: Job, had_model: bool) -> None:
    if (state := job.state) not in ("running", "cancelling") or job.has_model != had_model:
        # The whole page, so that the model switcher gains a new model.
        st.rerun()
    with _heading(job, state):
        if had_model:
            _link_to_model(job)
        tip = _KEPT_WITH_A_MODEL if had_model else "What is finished is kept, so that you can resume."
        st.button("Cancel", f"cancel-{job.name}", tip, on_click=job.cancel, disabled=state == "cancelling")
    show_step(job)
    st.caption("The model can be opened already." if had_model else "You can close this tab: the build goes on.")
    _show_remarks(job, expanded=True)


def _show_ended(job: Job, state: State) -> None:
    action: Callable[[], object] | None = None
    with _heading(job, state):
        if state == "finished":
            _link_to_model(job)
            if st.button("Dismiss", f"dismiss-{job.name}", "Takes it off this list. The model stays.", type="tertiary"):
                action = job.discard
        else:
            if not job.is_example:
                page_link("Change the settings", "tune", "build", job=job.name)
            # The same settings would fail in the same way.
            if not settings_at_fault(job) and st.button("Resume", f"resume-{job.name}", type="primary"):
                action = job.start
    if action:
        attempt(action)
    _show_remarks(job, expanded=False)
    if state == "finished":
        return
    st.caption("The unfinished work holds the whole corpus until you resume or remove it.")
    # On a line of its own, away from where Cancel was.
    if action_button("Remove…", "delete", f"remove-{job.name}"):
        question = f"Remove the unfinished work on **{escape(job.name)}**, and the copy of any upload?"
        confirm(question, "Remove the build", job.discard)


def _heading(job: Job, state: State) -> st.delta_generator.DeltaGenerator:
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    row.markdown(f"**{escape(job.name)}** {_BADGES[state]}", width="stretch")
    return row


def _link_to_model(job: Job) -> None:
    st.markdown(f"**[Open the model]({model_url(job.out)})**", width="content")


def _show_remarks(job: Job, *, expanded: bool) -> None:
    notes = []
    for kind, message in job.remarks:
        text = in_page_terms(message, job.uploads)
        if kind == "note":
            notes.append(text)
        else:
            (st.error if kind == "error" else st.warning)(text)
    if notes:
        st.expander("About the corpus", expanded=expanded).markdown("  \n".join(notes))
