"""The wait for a comparison that has not been made before."""

import streamlit as st

from polyseme.analysis.change.changes import Changes, find_changes
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping

_LABEL = "Comparing every word's uses. This is done once for each comparison."


def changes_with_progress(model: Contents, grouping: Grouping) -> Changes:
    place, shown = st.empty(), -1

    def update(share: float) -> None:
        nonlocal shown
        if (percent := int(100 * share)) > shown:
            place.progress(shown := percent, _LABEL)

    try:
        return find_changes(model, grouping, update)
    finally:
        place.empty()
