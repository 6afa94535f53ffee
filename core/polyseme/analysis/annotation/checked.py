"""Which of a word's lines were checked, and how many lines does each stand for?"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping, group_documents
from polyseme.corpus.stream import Uses
from polyseme.errors import PolysemeError
from polyseme.maths.vectors import rows_among
from polyseme.senses.by_uses.word import Word
from polyseme.senses.entries.entry import CANNOT_TELL


class Checked(NamedTuple):
    """For each checked line: its row among the word's uses, the tagger's class, the person's, and its weight.

    A class is a sense's place, or one past the last for "no sense". `covered` says which of all the uses a check could
    have drawn. `undecided` lines were answered "cannot tell", and are left out.
    """

    rows: np.ndarray
    tags: np.ndarray
    answers: np.ndarray
    weights: np.ndarray
    covered: np.ndarray
    undecided: int


def within_text(by: str | None, choices: Mapping[str, Any]) -> str:
    """How a check's groups are recorded: the arguments of `group_documents`, as JSON. Empty if there are none."""
    given = {name: value for name, value in choices.items() if value is not None}
    if by is None and given:
        raise PolysemeError(f"`{next(iter(given))}` goes with `by`, the column within whose groups lines are drawn.")
    return json.dumps({"by": by, **given}, ensure_ascii=False, default=_plain) if by is not None else ""


def within_groups(grouping: Grouping, dates: str | None) -> str:
    """The same, for groups that have been made already. A group's label selects exactly that group."""
    groups = list(grouping.labels) if len(grouping.labels) > 1 else None
    return within_text(grouping.column, {"groups": groups, "where": dict(grouping.where) or None, "dates": dates})


def groups_within(model: Contents, within: str) -> Grouping | None:
    try:
        return group_documents(model.corpus.metadata, **json.loads(within)) if within else None
    except (ValueError, TypeError) as error:
        raise PolysemeError(f"{within!r} does not say within which groups a check was drawn.") from error


def strata_of(model: Contents, codes: np.ndarray, within: str) -> np.ndarray:
    """Each line's group; -1 for one in none. The documents with no value are a group too."""
    if not (grouping := groups_within(model, within)):
        return np.zeros(len(codes), np.int64)
    groups = np.where(grouping.missing, len(grouping.labels), grouping.groups)
    return groups[model.corpus.documents_of(Uses.of_codes(codes).places)]


def to_check_again(model: Contents, word: str) -> np.ndarray:
    """The codes of the checked lines that were answered before the senses changed."""
    return model.word(word).to_check_again if model.has_lines else np.zeros(0, np.int64)


def checked_lines(model: Contents, word: str) -> Checked | None:
    """None if there are none, or while some must be checked again, since the others are then no random sample.

    The tags are the present tagger's, so later teaching leaves no stale figure.
    """
    if not model.has_lines or not (opened := model.word(word)).edited or len(opened.to_check_again):
        return None
    checks = {code: verdict for code, verdict in opened.located.verdicts.items() if verdict.check}
    rows = rows_among(np.fromiter(checks, np.int64), opened.lines.codes)
    found = [(row, one) for row, one in zip(rows.tolist(), checks.values(), strict=True) if row >= 0]
    decided = [(row, one) for row, one in found if one.answer != CANNOT_TELL]
    draws = [(one.check.line.query, one.check.within) for _, one in decided if one.check]
    rows = np.array([row for row, _ in decided], np.int64)
    rates = _drawing_rates(model, opened, rows, draws)
    if not (usable := rates[rows] > 0).any():
        return None
    places = {sense: place for place, sense in enumerate(opened.ids)}
    tags, answers = (
        np.array([places.get(sense, len(places)) for sense in senses])[usable]
        for senses in (opened.guesses(opened.lines.uses.take(rows)).tolist(), [one.answer for _, one in decided])
    )
    return Checked(rows[usable], tags, answers, 1 / rates[rows[usable]], rates > 0, len(found) - len(decided))


def _drawing_rates(model: Contents, opened: Word, rows: np.ndarray, draws: Sequence[tuple[str, str]]) -> np.ndarray:
    """Each use's chance of being among the checks, added up over the ways in which they were drawn."""
    codes = opened.lines.codes
    rates, own_answers = np.zeros(len(codes)), [code for code, one in opened.located.verdicts.items() if not one.check]
    open_lines = ~np.isin(codes, own_answers)
    for query, within in set(draws):
        try:
            strata = np.where(open_lines, strata_of(model, codes, within), -1)
        except PolysemeError:
            # The column is gone, and with it what these checks stood for.
            continue
        if query != opened.query.name:
            strata[~np.isin(codes, model.corpus.find(model.query(query)).codes)] = -1
        sizes = np.bincount(strata + 1)
        drawn = np.bincount(strata[rows[[one == (query, within) for one in draws]]] + 1, minlength=len(sizes))
        rates += np.where(strata >= 0, (drawn / sizes.clip(1))[strata + 1], 0)
    return rates


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range | set) else str(value)
