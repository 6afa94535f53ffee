"""One line at a time, with a key for each answer. Each button holds its own line, so no answer can land on another."""

import html
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import streamlit as st

from polyseme.analysis.annotation.asking import answered_by, line_to_show
from polyseme.contents import Contents
from polyseme.senses.entries.entry import CANNOT_TELL, NONE_OF_THESE, Answer, Asked
from polyseme_dashboard import visitor
from polyseme_dashboard.components.display import run_script, show_html
from polyseme_dashboard.components.lines.listing import direction_of, source_of
from polyseme_dashboard.components.text import escape, html_marked
from polyseme_dashboard.components.word.changing import save_answer, show_failure
from polyseme_dashboard.components.word.correcting import add_sense

# Streamlit keeps C and R for itself, and the page uses A, B, N, P, S and U.
_KEYS = "123456789DEFGHIJKLMOQTVWXYZ"
_SHORTEST_ASIDE = 20
_OTHER_ANSWERS = {
    NONE_OF_THESE: ("None of these", "N", "It has another sense. The tagger learns to give such lines no sense."),
    CANNOT_TELL: ("Cannot tell", "U", "The line gets no sense. It teaches nothing, and counts in no figure."),
}


# Gives the codes of up to so many lines, other than these.
Choose = Callable[[int, Collection[int]], np.ndarray]


@dataclass
class _Trail:
    """The lines that this visitor has answered or skipped, and how many steps `back` among them they now stand.

    `coming` has the line to ask and the one after it, which the browser holds ready. `within` is how they were chosen.
    """

    codes: list[int]
    skipped: set[int] = field(default_factory=set)
    back: int = 0
    paragraph: bool = False
    coming: list[int] = field(default_factory=list)
    within: str = ""
    turns: int = 0

    def next_lines(self, choose: Choose, within: str, answered: Collection[int]) -> list[int]:
        if self.back:
            return [self.codes[-self.back]]
        kept = [code for code in self.coming if code not in answered and within == self.within]
        chosen = choose(2, self.skipped).tolist() if len(kept) < 2 else []
        self.coming, self.within = list(dict.fromkeys([*kept, *chosen]))[:2], within
        return self.coming

    def leave(self, code: int) -> None:
        self.coming = [other for other in self.coming if other != code]
        if code not in self.codes:
            self.codes.append(code)
        self.back = len(self.codes) - 1 - self.codes.index(code) if self.back else 0

    def toggle_paragraph(self) -> None:
        self.paragraph = not self.paragraph

    def go_back(self) -> None:
        self.back = min(self.back + 1, len(self.codes))


def show_next_line(
    model: Contents, word: str, asked: Asked, choose: Choose, within: str = "", purpose: str = ""
) -> None:
    """Shows the next line and a button for each answer. A new `purpose` discards the lines that were held ready."""
    corpus, name = model.corpus.id, visitor.annotator()
    given = answered_by(model, word, name, asked)
    trail = st.session_state.setdefault(f"trail-{model.folder}-{corpus}-{word}-{asked}-{name}", _Trail(list(given)))
    if not (codes := trail.next_lines(choose, within + purpose, given)):
        st.info(f"No line is left to ask{', but for those that you skipped' if trail.skipped else ''}.")
        with st.container(horizontal=True):
            st.button("Back", shortcut="B", disabled=not trail.codes, on_click=trail.go_back)
            st.button("Ask the skipped lines again", disabled=not trail.skipped, on_click=trail.skipped.clear)
        return
    code = codes[0]

    def answer(sense: str) -> None:
        trail.turns += 1
        if save_answer(word, Answer(code, sense, asked, within), corpus, tell=False):
            trail.skipped.discard(code)
            trail.leave(code)

    def skip() -> None:
        trail.skipped.add(code)
        trail.leave(code)

    # The next line is hidden until a key is pressed. `turns` has the first drawn anew after an answer that failed.
    lines = (_line_html(model, code, trail, role) for code, role in zip(codes, ("line", "next"), strict=False))
    show_html(f'<div data-turns="{trail.turns}">{"".join(lines)}</div>', "ps-asked")
    _show_answers(model, word, code, given.get(code), answer)
    with st.container(key="turning", horizontal=True, gap="medium"):
        st.button("Back", f"back-{code}", None, trail.go_back, type="tertiary", shortcut="B", disabled=not trail.codes)
        st.button("Skip", f"skip-{code}", None, skip, type="tertiary", shortcut="S")
        toggle = "Less text" if trail.paragraph else "Whole paragraph"
        st.button(toggle, "paragraph", None, trail.toggle_paragraph, type="tertiary", shortcut="P")
        if st.button("Add a sense", type="tertiary", shortcut="A"):
            add_sense(word)
    show_failure()


def _line_html(model: Contents, code: int, trail: _Trail, role: str) -> str:
    around, sentence = line_to_show(model, code, whole_paragraph=trail.paragraph)
    source = source_of(model.corpus.metadata.rows(np.array([around.document])), "", around)
    left, right = around.before.removesuffix(sentence.before), around.after.removeprefix(sentence.after)
    # A word or two of another sentence would only distract.
    left, right = (side if trail.paragraph or len(side.strip()) > _SHORTEST_ASIDE else "" for side in (left, right))
    back = f" · {trail.back} back" if trail.back else ""
    return (
        f'<div data-{role}="{around.document}.{around.start}">'
        f'<small dir="auto">{html.escape(source[:200])}{back}</small>'
        f'<p dir="{direction_of(around)}"><span>{html.escape(left)}</span>'
        f"{html_marked(sentence.before, around.word, sentence.after)}<span>{html.escape(right)}</span></p></div>"
    )


def _show_answers(model: Contents, word: str, code: int, given: str | None, answer: Callable[[str], None]) -> None:
    """Shows a button for each answer. The senses are in the entry's order, so that their keys never change."""
    headings, entry = model.inventory(word).headings, model.method.entry(model.query(word))
    headings = sorted(headings, key=lambda one: list(entry.senses).index(one.id)) if entry else headings

    def button(label: str, sense: str, key: str | None, tip: str | None, width: Any) -> None:
        kind: Any = "primary" if sense == given else "secondary"
        st.button(label, f"answer-{code}-{sense}", tip, answer, (sense,), type=kind, shortcut=key, width=width)

    with st.container(key="answers", gap="xsmall"):
        for number, heading in enumerate(headings):
            label = f"**{escape(heading.label)}**" + (f" · {escape(heading.definition)}" if heading.definition else "")
            button(label, heading.id, _KEYS[number : number + 1] or None, None, "stretch")
        with st.container(horizontal=True, gap="xsmall"):
            for sense, (label, key, tip) in _OTHER_ANSWERS.items():
                button(label, sense, key, tip, "content")
            run_script("annotation/answering.js")
