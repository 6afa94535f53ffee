"""With a co-author: a blind sheet out and in, a second opinion on the page, agreement, and what is left to settle."""

from functools import partial
from typing import Any

import streamlit as st

from polyseme.analysis.annotation.agreement import UNNAMED, agreement_table, replacements, shared_verdicts, side_by_side
from polyseme.analysis.annotation.answers import save_answers
from polyseme.analysis.annotation.asking import MOST_ASKED, codes_for_a_second_opinion, line_to_show, lines_to_annotate
from polyseme.contents import Contents
from polyseme.errors import PolysemeError, counted, worded
from polyseme.senses.editing.editor import Change
from polyseme.senses.entries.entry import MAX_NAME_LENGTH, NONE_OF_THESE, Answer
from polyseme.senses.entries.verdicts import Verdict
from polyseme_dashboard import url, visitor
from polyseme_dashboard.components import display
from polyseme_dashboard.components.annotation.answering import show_next_line
from polyseme_dashboard.components.annotation.checking import ask_within
from polyseme_dashboard.components.build.inputs import upload_on_disk
from polyseme_dashboard.components.display import offer_download, offer_table, show_html, show_table
from polyseme_dashboard.components.lines.listing import direction_of
from polyseme_dashboard.components.text import escape, html_marked
from polyseme_dashboard.components.word.changing import make_change, save_answer
from polyseme_pipelines.annotation.returned import answers_in_sheet, read_sheet
from polyseme_pipelines.annotation.sheets import blind_sheet

_SHEETS = {"again": "Lines already answered", "check": "New lines, at random", "teach": "New lines that teach"}
_DISPUTES_SHOWN = 10
_LARGEST_UPLOAD_IN_MB = 20


def show_coauthors(word: str) -> None:
    model = visitor.model()
    tip = "You get the lines that others have answered, and do not see their answers."
    if url.toggle("Give a second opinion here", "second", help=tip):
        if name := visitor.annotator():
            codes = partial(codes_for_a_second_opinion, model, word)
            show_next_line(model, word, "chosen", lambda count, skipped: codes(count, name, skipped))
        else:
            st.info("Write your name above, so that your answers can be told from the others'.")
        return
    sending, receiving = display.side_by_side("sheets")
    with sending:
        _offer_sheet(model, word)
    with receiving:
        _take_sheet(model, word)
    _show_agreement(model, word)


def _offer_sheet(model: Contents, word: str) -> None:
    st.markdown("**Send a blind sheet.** It shows no tag, and nobody's answer.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = url.choice("Which lines", "sheet", _SHEETS, "check", width=230)
        count = url.number("How many", "lines", 1, MOST_ASKED, 60, width=130)
    if (within := ask_within(model) if kind == "check" else "") is None:
        return
    # The draw is recorded where this visitor's changes go.
    own = visitor.model_to_change()

    def sheet(suffix: str) -> bytes:
        again_for = UNNAMED if kind == "again" else None
        lines = lines_to_annotate(
            own.current(), word, count, check=kind == "check", within=within, again_for=again_for, sheet=True
        )
        return blind_sheet(own, word, lines, suffix)

    with st.container(horizontal=True):
        offer_download("Excel", partial(sheet, "xlsx"), f"{word} sheet", "xlsx")
        offer_download("CSV", partial(sheet, "csv"), f"{word} sheet", "csv")


def _take_sheet(model: Contents, word: str) -> None:
    if not visitor.changes_are_saved():
        st.markdown("**Only the model's owner can take a sheet back.** Send it to them once it is filled in.")
        return
    st.markdown("**Take it back, filled in.** It may be sorted, and its columns moved.")
    file = st.file_uploader(
        "A filled-in sheet",
        ["csv", "tsv", "txt", "xlsx", "xls", "ods"],
        max_upload_size=_LARGEST_UPLOAD_IN_MB,
        label_visibility="collapsed",
    )
    if not file:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Whose answers", max_chars=MAX_NAME_LENGTH, placeholder="As the sheet says")
        encoding = st.text_input("Encoding", "utf-8", 30, width=130)
    with upload_on_disk(file, "sheet") as path:
        try:
            sheet = read_sheet(path, encoding=encoding)
            answers = answers_in_sheet(model, word, sheet, name)[word]
        except PolysemeError as error:
            message = worded(error.message, lambda setting: f"“{setting.name.capitalize()}”")
            st.error(escape(message.replace(str(path), file.name).replace(path.name, file.name)))
            return
    for note in sheet.attrs["notes"]:
        st.warning(escape(note.replace(path.name, file.name)))
    if not all(answer.annotator for answer in answers):
        st.info("Say whose answers these are.")
        return
    if replaced := replacements(model, word, answers):
        st.warning(f"{escape(replaced)} If these are another person's, give another name.")
    allowed = not replaced or st.checkbox("Replace them", key=f"replace-{file.file_id}-{replaced}")

    def annotate(now: Contents) -> Change:
        if replacements(now, word, answers) not in ("", replaced):
            raise PolysemeError("Some of these lines have been answered meanwhile, so nothing was saved.")
        return save_answers(now, word, answers, name)

    save: Any = partial(make_change, annotate, lines_of=model.corpus.id)
    st.button(f"Save {counted(len(answers), 'answer')}", type="primary", disabled=not allowed, on_click=save)


def _show_agreement(model: Contents, word: str) -> None:
    if not (shared := shared_verdicts(model, word)):
        return
    st.subheader("How far do you agree?", anchor=False)
    table = agreement_table(model, word)
    names = {"first": "Annotator", "second": "With", "lines": "Lines", "agreed": "Agreed"}
    shown = table.rename(columns=names | {"kappa": "Cohen's κ", "alpha": "Krippendorff's α"})
    caption = "κ and α are 0 for chance agreement, and 1 for full. “Cannot tell” counts as no answer."
    show_table(shown, f"{word}: agreement", caption=caption, formats={"Agreed": ".0%"}, download=table)
    disputed = {code: verdict for code, verdict in shared.items() if verdict.disputed}
    with st.container(horizontal=True, vertical_alignment="center"):
        count = f"**{len(disputed):,} to settle.** Until then, a line's first answer stands."
        st.markdown(count if disputed else "**Nothing is left to settle.**")
        offer_table("Side by side", partial(side_by_side, model, word), f"{word}: answers side by side")
    # A settled line keeps its place for this visit. Otherwise a second click would fall on the next one, unread.
    shown_lines = st.session_state.setdefault(f"disputes-{model.folder}-{model.corpus.id}-{word}", [])
    shown_lines += [code for code in list(disputed)[:_DISPUTES_SHOWN] if code not in shown_lines]
    for code in filter(shared.__contains__, shown_lines):
        _show_dispute(model, word, code, shared[code])


def _show_dispute(model: Contents, word: str, code: int, verdict: Verdict) -> None:
    labels = {heading.id: heading.label for heading in model.inventory(word).headings} | {NONE_OF_THESE: NONE_OF_THESE}
    line = line_to_show(model, code)[0]
    settled_as = verdict.answer if verdict.standing.asked == "settled" and not verdict.disputed else None
    answers = verdict.blind if settled_as else verdict.blind | {verdict.standing.annotator: verdict.standing}
    with st.container(border=True, key=f"dispute-{code}"):
        show_html(f'<p dir="{direction_of(line)}">{html_marked(line.before, line.word, line.after)}</p>', "ps-disputed")
        with st.container(horizontal=True, gap="xsmall"):
            for sense, label in labels.items():
                by = ", ".join(name or UNNAMED for name, one in answers.items() if one.answer == sense)
                text = f"**{escape(label)}** · {escape(by)}" if by else escape(label)
                kind: Any = "primary" if sense == settled_as else "secondary"
                settle: Any = partial(save_answer, word, Answer(code, sense, "settled"), model.corpus.id)
                st.button(text, f"settle-{code}-{sense}", on_click=settle, type=kind)
