"""What a user asks for, as edits that name lines, so that they outlive any regrouping. Senses count from 0."""

from collections.abc import Sequence

import numpy as np

from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.by_uses.method import UseInventory
from polyseme.senses.corrections import Edit, Line, SenseKey, checked_name
from polyseme.senses.finding.finder import Finder
from polyseme.senses.inventory import holders

MOST_MOVED = 2000

_LINES_OF_A_KEY = 15
# A split that takes less of a sense than this is passed over, if a finer one takes more.
_LEAST_PART = 0.1
_NO_SPLIT = "This sense has too few kinds of use to be split; move some of its lines to a new sense instead."


def can_regroup(model: Contents) -> bool:
    """Whether senses can be split, and lines moved. Renaming and merging need no text."""
    return model.by == "uses" and model.has_text


def renaming(model: Contents, word: str, sense: int, name: str) -> Edit:
    return Edit("rename", _name(model, word), model.by, (_key(model, word, sense),), name=checked_name(name))


def merging(model: Contents, word: str, senses: Sequence[int]) -> Edit:
    if len(set(senses)) < 2:
        raise PolysemeError("Choose two senses or more to merge.")
    return Edit("merge", _name(model, word), model.by, tuple(_key(model, word, sense) for sense in senses))


def moving(model: Contents, word: str, lines: Sequence[Line], sense: int | None, name: str = "") -> Edit:
    """`lines` are (document, start). With no `sense` they start a new one, which may have a `name`."""
    finder, lines = finder_of(model, word), [(int(document), int(start)) for document, start in lines]
    if len(lines) > MOST_MOVED:
        raise PolysemeError(f"At most {MOST_MOVED:,} lines are moved at once, not {len(lines):,}.")
    if not lines or (finder.corpus.rows_of(lines, finder.uses) < 0).any():
        raise PolysemeError(f"Choose some lines of “{word}” to move.")
    keys = () if sense is None else (_key(model, word, sense),)
    return Edit("move", _name(model, word), model.by, keys, tuple(lines), name="" if keys else checked_name(name))


def splitting(model: Contents, word: str, sense: int) -> Edit:
    """In two, where the hierarchy of its uses first parts it."""
    finder, inventory = finder_of(model, word), model.inventory(word)
    sample, tree = finder.sample, finder.tree
    own = inventory.tag(finder.corpus, finder.uses.take(sample.rows)).probabilities.argmax(axis=1) == sense
    clusters = np.flatnonzero(np.bincount(tree.clusters, own) > np.bincount(tree.clusters) / 2)
    if len(clusters) < 2:
        raise PolysemeError(_NO_SPLIT)
    sizes = np.bincount(tree.clusters)[clusters]
    levels = [tree.cut(groups)[clusters] for groups in range(2, len(tree.joins) + 2)]
    labels = max(levels, key=lambda level: min(np.sort(np.bincount(level, sizes, 2))[-2], _LEAST_PART * sizes.sum()))
    first, second = np.argsort(-np.bincount(labels, sizes), kind="stable")[:2]
    cosines = finder.groups.cosines(sample.readings)
    typical = np.array([np.where(own & (tree.clusters == one), cosines[:, one], -2).argmax() for one in clusters])
    member = inventory.senses[sense].members[0]
    keys = [SenseKey(member, _lines(finder, sample.rows[typical[labels == side]])) for side in (first, second)]
    edit = Edit("split", _name(model, word), model.by, tuple(keys))
    if len(model.corrected(model.corrections.adding(edit)).inventory(word).senses) <= len(inventory.senses):
        raise PolysemeError(_NO_SPLIT)
    return edit


def describe_edits(model: Contents, word: str) -> list[tuple[Edit, str]]:
    """The word's edits, oldest first, each in a sentence that calls the senses what they are called now."""
    described = []
    for edit in model.corrections.of(_name(model, word), model.by):
        labels, count = [f"“{_label(model, word, key)}”" for key in edit.senses], len(edit.lines)
        if edit.action == "rename":
            text = f"Named a sense “{edit.name}”" if edit.name else f"Gave {labels[0]} its automatic name again"
        elif edit.action == "merge":
            text = f"Merged {len(labels)} senses into {labels[0]}"
        elif edit.action == "split":
            text = f"Split a sense into {' and '.join(labels)}"
        else:
            target = labels[0] if labels else f"a new sense, “{edit.name}”" if edit.name else "a new sense"
            text = f"Moved {count:,} line{'s' * (count > 1)} to {target}"
        described.append((edit, text))
    return described


def _label(model: Contents, word: str, key: SenseKey) -> str:
    inventory = model.inventory(word)
    number = holders(inventory.senses).get(key.member, 0)
    if key.lines and can_regroup(model):
        finder = finder_of(model, word)
        rows = finder.corpus.rows_of(list(key.lines), finder.uses)
        if (rows >= 0).any():
            number = int(inventory.tag(finder.corpus, finder.uses.take(rows[rows >= 0])).probabilities.sum(0).argmax())
    return inventory.senses[number].label


def _name(model: Contents, word: str) -> str:
    return model.inventory(word).senses[0].word


def finder_of(model: Contents, word: str) -> Finder:
    inventory = model.inventory(word)
    if not (isinstance(inventory, UseInventory) and inventory.finder):
        raise PolysemeError("Only senses by uses, in a model that keeps its text, can be split or have lines moved.")
    return inventory.finder


def _key(model: Contents, word: str, sense: int) -> SenseKey:
    inventory = model.inventory(word)
    member = inventory.senses[sense].members[0]
    if not (isinstance(inventory, UseInventory) and (finder := inventory.finder)):
        return SenseKey(member)
    rows = np.union1d(finder.sample.rows, inventory.moved_rows)
    tags = inventory.tag(finder.corpus, finder.uses.take(rows))
    own = np.flatnonzero(tags.probabilities.argmax(axis=1) == sense)
    surest = own[np.argsort(-tags.probabilities[own, sense], kind="stable")[: -(-len(own) // 2)]]
    return SenseKey(member, _lines(finder, rows[surest[:: len(surest) // _LINES_OF_A_KEY + 1]]))


def _lines(finder: Finder, rows: np.ndarray) -> tuple[Line, ...]:
    return tuple(finder.corpus.keys(finder.uses.take(rows)))
