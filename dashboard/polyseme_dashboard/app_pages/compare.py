"""Which words changed, or are used differently by different groups?"""

from collections.abc import Hashable

import pandas as pd
import streamlit as st

from polyseme.analysis.change.changes import FINDING
from polyseme.analysis.change.evidence import Evidence, gather_evidence
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.change.compare_choices import choose_grouping, chosen_parameters, documents_note
from polyseme_dashboard.components.change.progress import changes_with_progress
from polyseme_dashboard.components.change.rows import show_rows
from polyseme_dashboard.components.display import offer_download, show_caption, show_downloads
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.export.report import CHANGED_WORDS, report_html
from polyseme_pipelines.export.study import Study

ROWS_A_PAGE = 15
BARS = 30


@st.cache_resource(max_entries=32, show_spinner="Finding their lines…")
def evidence_of(key: Hashable, _model: Contents, _grouping: Grouping, _rows: pd.DataFrame) -> list[Evidence]:
    return gather_evidence(_model, _grouping, _rows)


st.title("Words that changed", anchor=False)
model = visitor.model()
with st.container(horizontal=True, vertical_alignment="bottom"):
    if not (grouping := choose_grouping(model)):
        st.stop()
    capitals = "Leaves out words that mostly have a capital on either side, such as *white* in *White House*."
    no_names = url.toggle("Leave out names", "no-names", resets=["page"], help=capitals)
changes_with_progress(model, grouping)

study, name = Study(model, grouping, names=not no_names), f"changes by {grouping.column}"
table = study.ranking
if table.empty:
    st.info("Every word that could be compared is a name.")
    st.stop()
st.caption(
    f"{documents_note(grouping)} **{study.findings:,} of {len(table):,} words** differ {escape(grouping.description)} "
    "beyond chance, the largest difference first. A bar for each group divides its uses by the side that they are more "
    "like, and is faint if they are few. Click a word for its senses.",
    help=f"Chance is found by shuffling whole documents, and findings have a false-discovery rate of {FINDING:.0%}. "
    "The score is the distance between the word's mean contexts. It can follow subject as well as meaning.",
)
rows = st.container()
page = url.pages(-(-len(table) // ROWS_A_PAGE))
shown = table.iloc[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]
with rows:
    key = visitor.cache_key(model), repr(chosen_parameters()), tuple(shown["word"])
    show_rows(shown, evidence_of(key, model, grouping, shown), grouping)
with st.container(horizontal=True, vertical_alignment="center"):
    words = table["word"].head(CHANGED_WORDS).tolist()
    offer_download("Report", lambda: report_html(model, words, study, ranking=True), name, "html")
    show_caption(f"A figure of the first {BARS}, or a table of all:", name, study.ranking_figure(BARS))
    show_downloads(table, name)
