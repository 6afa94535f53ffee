"""Which words changed, or are used differently by different groups?"""

from collections.abc import Hashable

import streamlit as st

from polyseme.analysis.change.changes import FINDING
from polyseme.analysis.change.evidence import Evidence
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.change.compare_choices import choose_grouping, chosen_parameters
from polyseme_dashboard.components.change.progress import changes_with_progress
from polyseme_dashboard.components.change.rows import show_rows
from polyseme_dashboard.components.display import offer_download, offer_figure, offer_table
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import ChangedWords, Study

ROWS_A_PAGE = 15


@st.cache_resource(max_entries=32, show_spinner="Finding their lines…")
def evidence_of(key: Hashable, _shown: ChangedWords) -> list[Evidence]:
    return _shown.evidence


st.title("Words that changed", anchor=False)
model = visitor.model()
if not model.has_text:
    st.markdown("Find the words whose uses changed most over time, or differ most between groups of documents.")
    show_lack_of_text(model, "compare")
    st.stop()
with st.container(horizontal=True, vertical_alignment="bottom"):
    if not (grouping := choose_grouping(model)):
        st.stop()
    capitals = "Leaves out words that mostly have a capital on either side, such as *white* in *White House*."
    no_names = url.toggle("Leave out names", "no-names", resets=["page"], help=capitals)
changes_with_progress(model, grouping)

study = Study(model, grouping, names=not no_names)
table = study.ranking
if table.empty:
    st.info("Every word that could be compared is a name.")
    st.stop()
st.caption(
    f"{escape(study.documents)}. **{study.findings:,} of {len(table):,} words** differ {escape(grouping.description)} "
    "beyond chance, the largest difference first. A bar for each group divides its uses by the side that they are more "
    "like, and is faint if they are few. Click a word for its senses.  \n" + escape(study.caveats),
    help=f"Chance is found by shuffling what counts as one, and findings have a false-discovery rate of {FINDING:.0%}. "
    "The score is the distance between the two sides' uses: their mean and their spread. "
    "It can follow subject as well as meaning.",
)
rows = st.container()
page = url.pages(-(-len(table) // ROWS_A_PAGE))
shown = study.changed(ROWS_A_PAGE, (page - 1) * ROWS_A_PAGE)
with rows:
    show_rows(shown, evidence_of((visitor.cache_key(model), repr(chosen_parameters()), tuple(shown.words)), shown))
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption("This page, with its collocations and lines:", width="content")
    offer_download("Report", lambda: report_html(model, shown.words, study, shown), shown.title, "html")
    offer_figure(shown.draw, shown.title, "Figure")
    offer_table("CSV", lambda: shown.table, shown.title)
    offer_table("LaTeX", lambda: shown.table, shown.title, "tex")
    st.space("stretch")
    offer_table(f"The scores of all {len(table):,} words", lambda: table, study.ranking_title)
