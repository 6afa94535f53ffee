"""What has been done to a word's entry, and what could not follow a new build?"""

from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

from polyseme.contents import Contents
from polyseme.maths.deferred import pd
from polyseme.senses.editing.editor import Change, history_of
from polyseme.senses.editing.line_editor import answering_told
from polyseme.senses.entries.steps import Step, with_dependents


class EntryStatus(NamedTuple):
    """How one entry fares in this model. Of its `annotated` lines, so many are `unplaced`."""

    word: str
    by: str
    follows: bool
    annotated: int
    unplaced: int


class Stretch(NamedTuple):
    """One change or, since each answer is a step, one person's run of answers."""

    steps: list[str]
    change: Change
    annotator: str
    time: str
    undone: bool


def stretches_of(model: Contents, word: str) -> list[Stretch]:
    """The changes to the word's entry, oldest first."""
    return _stretches(model, _steps(model, word))


def resting_on(model: Contents, word: str, steps: Sequence[str]) -> list[Stretch]:
    """The later changes that would be undone with these."""
    live = [step for step in _steps(model, word) if step.id not in model.book.undone]
    return _stretches(model, [step for step in with_dependents(set(steps), live) if step.id not in steps])


def _stretches(model: Contents, steps: Sequence[Step]) -> list[Stretch]:
    def run_of(step: Step) -> Hashable:
        single = step.action == "annotate" and len(step.lines) == 1 and not step.shapes
        return (step.lines[0][2], step.annotator, model.book.undone.get(step.id)) if single else step.id

    stretches = []
    for _, own in groupby(steps, run_of):
        first, *others = run = list(own)
        change = Change(first.effect["told"], first.effect.get("changed"))
        if others:
            change = Change(answering_told([step.lines[0][2] for step in run]))
        ids = [step.id for step in run]
        stretches.append(Stretch(ids, change, first.annotator, run[-1].time, first.id in model.book.undone))
    return stretches


def _steps(model: Contents, word: str) -> list[Step]:
    return [step for step in history_of(model.method, model.book, model.query(word)) if step.action != "start"]


def history_table(model: Contents, word: str) -> "pd.DataFrame":
    rows = [
        (step.id, step.time, step.annotator, step.action, step.effect["told"], step.effect.get("changed"))
        for step in _steps(model, word)
    ]
    table = pd.DataFrame(rows, columns=["step", "time", "annotator", "action", "change", "other_lines"])
    return table.astype({"other_lines": "Int64"}).assign(undone=table["step"].isin(list(model.book.undone)))


def following(model: Contents, word: str | None = None) -> list[EntryStatus]:
    """How each entry fares in this model, or only this word's."""
    found = []
    for by in ("uses", "topics"):
        for name in model.book.words(by):
            if (entry := model.book.entry(name, by)) and word in (None, name):
                follows = by in model.kinds and model.using(by).method.follows(entry)
                lines, placed = {one.line.id for one in entry.annotations}, {}
                if lines and follows:
                    placed = dict((model.located(entry) if model.has_text else model.word(name).located).codes)
                annotated = len({placed.get(line, line) for line in lines})
                found.append(EntryStatus(name, by, follows, annotated, len(lines - placed.keys())))
    return found


def losses(model: Contents, word: str | None = None) -> list[str]:
    """A sentence for each thing of a user's that this model cannot show. All of it is kept."""
    said = []
    for one in following(model, word):
        if not one.follows:
            said.append(f"Nothing in this model stands for the senses by {one.by} of the entry for “{one.word}”.")
        elif one.unplaced:
            said.append(
                f"{one.unplaced:,} of the {one.annotated:,} annotated lines of “{one.word}” could not be found."
            )
    named = sum(count for trained, count in model.book.named_topics().items() if trained != model.trained.id)
    if named and not word:
        said.append(f"The names of {named:,} of an earlier build's topics do not fit this one's.")
    return said
