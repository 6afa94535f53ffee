"""Which words changed their meaning, or mean different things to different groups?"""

from collections.abc import Hashable

import streamlit as st

from polyseme.analysis.change.changes import FINDING, LEAST_CHANGE, Changes, count_findings, find_changes
from polyseme.analysis.change.evidence import Evidence, gather_evidence
from polyseme.analysis.change.word_change import parts_meaning
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.build.example import show_lack_of_text
from polyseme_dashboard.components.change.compare_choices import choose_grouping, chosen_parameters, show_obstacle
from polyseme_dashboard.components.change.rows import show_rows
from polyseme_dashboard.components.display import offer_download, offer_figure, offer_table
from polyseme_dashboard.components.text import escape
from polyseme_pipelines.export.report import report_html
from polyseme_pipelines.export.study import ChangedWords, Study

ROWS_A_PAGE = 15
KINDS = {"meaning": "Meaning", "subject": "Subject alone"}
SCORES = {
    "meaning": "The score is about the share of the uses that went to another meaning, and a finding needs "
    f"{LEAST_CHANGE}. Fixed phrases and names count for less.",
    "subject": "The score is the distance between the two sides' subjects.",
    None: "The score is the distance between the two sides' uses. This encoder cannot tell meaning from subject.",
}


@visitor.cached(32, "Finding their lines…")
def evidence_of(model: Contents, key: Hashable, _shown: ChangedWords) -> list[Evidence]:
    return _shown.evidence


def show_head(changes: Changes, left: int) -> None:
    so_far = study.ranked(changes)
    head = ChangedWords(study, so_far.head(ROWS_A_PAGE), 0)
    evidence = gather_evidence(model, study.grouping, head.rows, subjects=study.subjects, definitions=False)
    with waiting.container():
        st.caption(
            f"**So far, among the {len(changes.words):,} commonest words.** {left:,} more are being compared, and "
            "may come first. This is done once for each comparison."
        )
        show_rows(head, evidence, count_findings(so_far))


st.title("Words that changed", anchor=False)
model = visitor.model()
if not model.has_text:
    st.markdown("Find the words whose uses changed most over time, or differ most between groups of documents.")
    show_lack_of_text(model, "compare")
    st.stop()
with st.container(horizontal=True, vertical_alignment="bottom"):
    if not (grouping := choose_grouping(model)):
        st.stop()
    kind = None
    if parts_meaning(model.senses_part.encoder()):
        kind = url.choice("What moved", "moved", KINDS, "meaning", st.segmented_control, resets=["page"])
    capitals = "Leaves out words that mostly have a capital on either side, such as *white* in *White House*."
    no_names = url.toggle("Leave out names", "no-names", resets=["page"], help=capitals)

study = Study(model, grouping, names=not no_names, subjects=kind == "subject")
bar, waiting = st.container(), st.empty()
try:
    with bar:
        find_changes(model, grouping, head=show_head)
except PolysemeError as error:
    show_obstacle(error)
    st.stop()
waiting.empty()
table = study.ranking
if table.empty:
    st.info("No word that could be compared is of this kind.")
    st.stop()
st.caption(
    f"{escape(study.documents)}. **{study.findings:,} of {len(table):,} words** {escape(study.claim)}, the largest "
    "difference first. Each has the uses that fell and those that rose, with their shares of a sample on the two "
    "sides. The bars show these group by group, and are faint where uses are few. Click a word for its senses.  \n"
    + escape(study.caveats),
    help=f"{SCORES[kind]} Chance is found by shuffling what counts as one, and findings have a false-discovery rate "
    f"of {FINDING:.0%}.",
)
rows = st.container()
shown = study.changed(ROWS_A_PAGE, url.pages(len(table), ROWS_A_PAGE).start)
entries = tuple((word, model.using("uses").version_of(word)) for word in shown.words)
with rows:
    evidence = evidence_of(model, (repr(chosen_parameters()), kind, entries), shown)
    show_rows(shown, evidence, study.findings)
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption("This page, with its collocations and lines:", width="content")
    offer_download("Report", lambda: report_html(model, shown.words, study, shown), shown.title, "html")
    offer_figure(shown.draw, shown.title, "Figure")
    offer_table("CSV", lambda: shown.table, shown.title)
    offer_table("LaTeX", lambda: shown.table, shown.title, "tex")
    st.space("stretch")
    offer_table(f"The scores of all {len(table):,} words", lambda: table, study.ranking_title)
