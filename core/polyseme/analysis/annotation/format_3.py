"""Format 3 kept no record of its draws. But it took lines in one seeded order, so they can be replayed."""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.annotation.within import document_groups, groups_within
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.by_uses.word import Word

# It recorded no tags either, which lines that were answered after the checks would need.
_MOST_ANSWERED_LATER = 0.05


class Replayed(NamedTuple):
    """Each line's part or -1, and whether it was `open`; and the rows that were `taken`, with the skipped first."""

    parts: np.ndarray
    open: np.ndarray
    taken: np.ndarray


def replayed_draw(model: Contents, word: Word) -> Replayed | None:
    """None unless the word's checks are at the head of that order, in the corpus that they were drawn from."""
    codes, verdicts = word.lines.codes, word.located.verdicts
    checks = [one for one in word.entry.annotations if one.asked == "check"]
    if {(one.line.corpus, one.line.query) for one in checks} != {(model.corpus.id, word.query.name)}:
        return None
    try:
        groupings = [groups_within(model, within) for within in sorted({one.within for one in checks})]
    except PolysemeError:
        return None
    documents = model.corpus.documents_of(word.lines.uses.places)
    groups = np.column_stack([document_groups(model, grouping)[documents] for grouping in groupings])
    parts = np.where((groups >= 0).any(axis=1), np.unique(groups, axis=0, return_inverse=True)[1].ravel(), -1)
    earlier = [one.line.code for one in word.entry.annotations[: checks[0].turn]]
    is_open, checked = ~np.isin(codes, earlier), np.isin(codes, [one.line.code for one in checks])
    order = np.random.default_rng([model.trained.settings.seed, len(codes)]).permutation(len(codes))
    order, ends = order[(is_open & (parts >= 0))[order]], np.full(parts.max() + 1, -1)
    np.maximum.at(ends, parts[order[checked[order]]], np.flatnonzero(checked[order]))
    taken = order[np.arange(len(order)) <= ends[parts[order]]]
    later = np.count_nonzero(np.isin(codes, list(verdicts)) & is_open & ~checked)
    if len(taken) > 2 * checked.sum() or later > _MOST_ANSWERED_LATER * len(codes):
        return None
    return Replayed(parts, is_open, taken[np.argsort(checked[taken], kind="stable")])
