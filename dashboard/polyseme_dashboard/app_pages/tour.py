"""What would you show a colleague in five minutes?"""

from typing import Any

import streamlit as st

from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.masthead import has_spaces
from polyseme_dashboard.components.tour.stops import stops_of


def offer_step(label: str, to: int, key: str, **look: Any) -> None:
    """Each step has buttons of its own, so a second click cannot skip a step that nobody has seen."""
    change = {"step": None if to == 1 else to}
    st.button(
        label,
        f"step-{step}-{label}",
        on_click=url.change,
        args=(change,),
        shortcut=key,
        disabled=not 1 <= to <= len(stops),
        **look,
    )


model = visitor.model()
if not has_spaces("The tour"):
    st.stop()
model = model.using("topics")
stops = stops_of(model)
step = min(url.page_asked("step"), len(stops))
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(stops[step - 1].title, anchor=False)
    with st.container(horizontal=True, vertical_alignment="center", width="content", wrap=False, key="tour-steps"):
        offer_step("Back", step - 1, "Left")
        st.caption(f"{step} of {len(stops)}", width="content")
        offer_step("Next", step + 1, "Right", type="primary")
with st.container(key="tour"):
    stops[step - 1].show(model)
