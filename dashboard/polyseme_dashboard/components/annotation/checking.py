"""How often the tags are right: checking lines that are drawn at random, and the record to take away."""

from functools import partial

import pandas as pd
import streamlit as st

from polyseme.analysis.annotation.accuracy import accuracy_sentence, accuracy_table, confusion_table
from polyseme.analysis.annotation.checked import checked_grouping, checked_lines, groups_within, within_text
from polyseme.analysis.annotation.drawing import draw_checks
from polyseme.analysis.annotation.record import annotations_table
from polyseme.analysis.change.shares import count_senses, further_checks, shares_table
from polyseme.contents import Contents
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.annotation.answering import show_next_line
from polyseme_dashboard.components.change.compare_choices import choose_grouping, chosen_parameters
from polyseme_dashboard.components.display import offer_download, show_table, side_by_side
from polyseme_dashboard.components.text import escape, page_link
from polyseme_pipelines.annotation.archive import method_paragraph, word_archive
from polyseme_pipelines.export.study import Study
from polyseme_pipelines.export.title import Title

_WHY = (
    "These lines are drawn at random, and never teach the tagger. Thirty give a rough figure and a hundred a good one. "
    "A line that you skip widens the intervals; one that you cannot judge is “Cannot tell”."
)
_CHARACTERS_A_SIDE = 45


@st.fragment
def show_checking(word: str) -> None:
    """Asks about lines with the model's tag hidden."""
    model = visitor.model()
    asking, standing = side_by_side("check", (5, 3))
    with standing:
        said = accuracy_sentence(model, word)
        st.markdown(f"**{escape(said)}**" if said else "**No line has been checked yet.**")
        st.caption(_WHY)
        within = ask_within(model)
        advice = st.container()
        page_link("See the timeline", "timeline", "word", word=word, section="timeline", **chosen_parameters())
    with asking:
        if within is not None:
            # The draw is recorded where this visitor's changes go.
            choose = partial(draw_checks, visitor.model_to_change(), word)
            show_next_line(model, word, "check", lambda count, skipped: choose(count, within, skipped), within)
    # The advice takes longer than the next line, which should not wait for it.
    if within and (grouping := groups_within(model, within)):
        further = further_checks(shares_table(model, count_senses(model, word), grouping))
        advice.markdown(escape(further or "Each of the timeline's intervals is within ±10 points."))
    if checked_lines(model, word) and url.toggle("Show each sense's figures", "figures"):
        _show_figures(model, word)


def show_record(word: str) -> None:
    """Shows the word's method, its figures and its annotations, and offers all of it in one download."""
    model = visitor.model()
    st.markdown(
        "One file has the entry, every line with its sense and who gave it, the annotations, the accuracy, this "
        "timeline, a report, and a paragraph of method."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        grouping = choose_grouping(model)
    if not chosen_parameters() and (checked := checked_grouping(model, word)):
        grouping = checked
        st.caption(
            escape(f"Unless you choose others, it has the groups that were checked: {Study(model, checked).documents}.")
        )
    study = Study(model, grouping) if grouping else None
    offer_download("**Download everything**", partial(word_archive, model, word, study), word, "zip")
    with st.container(border=True):
        st.markdown(escape(method_paragraph(model, word)))
    if checked_lines(model, word):
        _show_figures(model, word)
    if len(table := annotations_table(model, word)):
        before = table["before"].str.replace(rf"(?s)^.*\s(?=.{{{_CHARACTERS_A_SIDE}}})", "…", regex=True)
        after = table["after"].str.replace(rf"(?s)^(.{{{_CHARACTERS_A_SIDE},}}?)\s.*", r"\1…", regex=True)
        line = before.str[-2 * _CHARACTERS_A_SIDE :] + "[" + table["word"] + "]" + after.str[: 2 * _CHARACTERS_A_SIDE]
        shown = table[["annotation", "annotator", "asked", "status"]].rename(columns=str.capitalize)
        shown.insert(0, "Line", line.fillna("Not found; it was in " + table["recorded_at"]))
        shown = shown.sort_values("Status", key=lambda status: status == "stands", kind="stable")
        show_table(
            shown, f"{word}: annotations", caption="Every annotation, and why its line was asked.", download=table
        )


def ask_within(model: Contents) -> str | None:
    """The groups from which to draw evenly, as a check records them. None while the page waits for a choice."""
    tip = "The tagger may err more in one period than in another, so a timeline needs checks in each."
    if not url.toggle("Draw evenly from periods or groups", "evenly", bool(url.get("over")), help=tip):
        return ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        grouping = choose_grouping(model)
    if not grouping:
        return None
    choices = {name: value or None for name, value in grouping.arguments.items() if name != "by"}
    return within_text(grouping.column, choices)


def _show_figures(model: Contents, word: str) -> None:
    table, (left, right) = accuracy_table(model, word), side_by_side("figures")

    def with_interval(value: str, low: str, high: str) -> list[str]:
        rows = table[[value, low, high]].itertuples(index=False)
        return ["" if pd.isna(one) else f"{one:.0%} ({least:.0%} to {most:.0%})" for one, least, most in rows]

    shown = pd.DataFrame({"Sense": table["label"], "Checked": table["checked"]})
    shown["Precision"] = with_interval("precision", "low", "high")
    shown["Recall"] = with_interval("recall", "recall_low", "recall_high")
    with left:
        caption = "Precision: of the lines tagged so, the share that are right. Recall: of the lines that have the "
        caption += "sense, the share tagged so. The intervals are 95%."
        show_table(shown, Title(f"{word}: accuracy"), caption=caption, download=table)
    with right:
        confusion = confusion_table(model, word).rename_axis("Your answer ↓ · the tag →").reset_index()
        show_table(
            confusion, Title(f"{word}: confusion"), caption="The checked lines. Those on the diagonal are right."
        )
