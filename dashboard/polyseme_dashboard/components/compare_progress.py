"""The wait for a comparison that has not been made before."""

import streamlit as st

from polyseme.analysis.changes import Changes, find_changes
from polyseme.analysis.columns import Grouping
from polyseme.model import Model

_LABEL = "Comparing every word's uses. This is done once for each comparison."


def changes_with_progress(model: Model, grouping: Grouping) -> Changes:
    place, shown = st.empty(), -1

    def update(share: float) -> None:
        nonlocal shown
        if (percent := int(100 * share)) > shown:
            place.progress(shown := percent, _LABEL)

    try:
        return find_changes(model, grouping, update)
    finally:
        place.empty()
