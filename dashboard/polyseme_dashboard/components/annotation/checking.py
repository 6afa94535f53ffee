"""The third step: answer lines drawn at random, with the model's tag hidden, to learn how often it is right."""

from functools import partial

import pandas as pd
import streamlit as st

from polyseme.analysis.annotation.accuracy import accuracy_sentence, accuracy_table, confusion_table
from polyseme.analysis.annotation.checked import checked_lines
from polyseme.analysis.annotation.drawing import draw_checks
from polyseme.analysis.annotation.within import groups_within, within_text
from polyseme.analysis.change.shares import count_senses, further_checks, shares_table
from polyseme.contents import Contents
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components.annotation.answering import show_next_line
from polyseme_dashboard.components.change import compare_choices
from polyseme_dashboard.components.display import show_table, side_by_side
from polyseme_dashboard.components.text import escape, page_link
from polyseme_pipelines.export.title import Title

_WHY = (
    "These lines are drawn at random, and never teach the tagger. Thirty give a rough figure and a hundred a good one. "
    "A line that you skip widens the intervals; one that you cannot judge is “Cannot tell”."
)


@st.fragment
def show_checking(word: str) -> None:
    model = visitor.model()
    asking, standing = side_by_side("check", (5, 3))
    with standing:
        said = accuracy_sentence(model, word)
        st.markdown(f"**{escape(said)}**" if said else "**No line has been checked yet.**")
        st.caption(_WHY)
        within = ask_within(model)
        advice = st.container()
        page_link(
            "See the timeline", "timeline", "word", word=word, section="timeline", **compare_choices.chosen_parameters()
        )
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
        show_figures(model, word)


def ask_within(model: Contents) -> str | None:
    """The groups from which to draw evenly, as a check records them. None while the page waits for a choice."""
    tip = "The tagger may err more in one period than in another, so a timeline needs checks in each."
    if not url.toggle("Draw evenly from periods or groups", "evenly", bool(url.get("over")), help=tip):
        return ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        grouping = compare_choices.choose_grouping(model)
    if not grouping:
        return None
    choices = {name: value or None for name, value in grouping.arguments.items() if name != "by"}
    return within_text(grouping.column, choices)


def show_figures(model: Contents, word: str) -> None:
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
