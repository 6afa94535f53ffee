"""How have the shares moved as lines were taught, and do more lines still help?"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.senses.by_uses.word import Word
from polyseme.senses.editing.editor import shares_of
from polyseme.senses.entries.entry import CANNOT_TELL
from polyseme.senses.entries.steps import Step

# Teaching has settled when the last so many answers each changed less than this share of the other lines.
RECENT_LINES = 10
SETTLED = 0.01


class Teaching(NamedTuple):
    """`shares` (steps, senses) stood after so many `lines` had been taught.

    `moving` is the share of the other lines that one recent answer changed; None until there are enough.
    """

    taught: int
    lines: np.ndarray
    shares: np.ndarray
    moving: float | None

    @property
    def settled(self) -> bool:
        """Whether answers have stopped changing other lines. It takes a second round, since the first can be lucky."""
        return self.moving is not None and self.moving < SETTLED and self.lines[-1] >= 2 * RECENT_LINES


def teaching_of(model: Contents, word: str) -> Teaching:
    ids = [heading.id for heading in model.inventory(word).headings]
    if not (model.has_text and (opened := model.word(word)).edited):
        return Teaching(0, np.zeros(0, np.int64), np.zeros((0, len(ids))), None)
    entry, verdicts = opened.entry, opened.located.verdicts.values()
    fresh = max(n for n, step in enumerate(entry.steps) if step.action in ("start", "draft", "define", "read"))
    steps, lessons = _lessons(opened, entry.steps[fresh:])
    shares = np.zeros((len(steps), len(ids)))
    for row, step in enumerate(steps):
        for sense, share in step.effect["shares"].items():
            if (heir := entry.heir(sense)) in ids:
                shares[row, ids.index(heir)] += share
    if steps:
        # A step recorded the shares as it left them, and a later merge, split or undoing may have changed them.
        present = shares_of(model.method, opened.query)
        shares[-1] = [present.get(sense, 0) for sense in ids]
    taught = sum(not one.check for one in verdicts)
    moving, recent = None, int(np.searchsorted(lessons[::-1].cumsum(), RECENT_LINES)) + 1
    if recent <= len(steps):
        changed = sum(step.effect["changed"] for step in steps[-recent:])
        moving = changed / lessons[-recent:].sum() / opened.lines.uses.size
    return Teaching(taught, lessons.cumsum(), shares, moving)


def _lessons(word: Word, steps: Sequence[Step]) -> tuple[list[Step], np.ndarray]:
    """Those of the entry's last steps that taught something, and how many lines each taught.

    A line teaches once, when it first gets a sense. A check, a second opinion and “cannot tell” teach nothing, and so
    do not show that teaching has settled.
    """
    codes, lessons, later = word.located.codes, dict[Step, int](), set(steps)
    untaught = set(word.located.taught)
    for step in word.entry.steps:
        if step.action == "annotate":
            new = untaught.intersection(codes.get(line.id) for line, answer, *_ in step.lines if answer != CANNOT_TELL)
            if new and step in later:
                lessons[step] = len(new)
            if step in later or any(word.entry.heir(sense) in word.entry.senses for sense in step.needs):
                untaught -= new
    return list(lessons), np.array(list(lessons.values()), np.int64)
