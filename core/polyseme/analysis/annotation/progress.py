"""How have the shares moved as lines were taught, and do more lines still help?"""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.senses.editing.editor import shares_of
from polyseme.senses.entries.steps import Step

# Teaching has settled when the last so many answers each changed less than this share of the other lines.
RECENT_LINES = 10
SETTLED = 0.01


class Teaching(NamedTuple):
    """`shares` (steps, senses) stood after so many `lines` had been taught.

    `moving` is the share of the other lines that one recent answer changed; None until there are enough.
    """

    taught: int
    checked: int
    lines: np.ndarray
    shares: np.ndarray
    moving: float | None

    @property
    def settled(self) -> bool:
        """The first answers only cover the word's variety, and can agree by chance."""
        return self.moving is not None and self.moving < SETTLED and self.taught >= 2 * RECENT_LINES


def teaching_of(model: Contents, word: str) -> Teaching:
    ids = [heading.id for heading in model.inventory(word).headings]
    if not (model.has_text and (opened := model.word(word)).edited):
        return Teaching(0, 0, np.zeros(0, np.int64), np.zeros((0, len(ids))), None)
    entry, verdicts = opened.entry, opened.located.verdicts.values()
    fresh = max(n for n, step in enumerate(entry.steps) if step.action in ("start", "draft", "define", "read"))
    steps = [step for step in entry.steps[fresh:] if _lessons(step)]
    shares = np.zeros((len(steps), len(ids)))
    for row, step in enumerate(steps):
        for sense, share in step.effect["shares"].items():
            if (heir := entry.heir(sense)) in ids:
                shares[row, ids.index(heir)] += share
    if steps:
        # A step recorded the shares as it left them, and a later merge, split or undoing may have changed them.
        present = shares_of(model.method, opened.query)
        shares[-1] = [present.get(sense, 0) for sense in ids]
    lessons, checked = np.array([_lessons(step) for step in steps], np.int64), sum(bool(one.check) for one in verdicts)
    moving, recent = None, int(np.searchsorted(lessons[::-1].cumsum(), RECENT_LINES)) + 1
    if recent <= len(steps):
        changed = sum(step.effect["changed"] for step in steps[-recent:])
        moving = changed / lessons[-recent:].sum() / opened.lines.uses.size
    return Teaching(len(verdicts) - checked, checked, lessons.cumsum(), shares, moving)


def _lessons(step: Step) -> int:
    return sum(asked != "check" for _, _, asked, *_ in step.lines) if step.action == "annotate" else 0
