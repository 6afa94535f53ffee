"""Whose answers are these, how far do several people agree, and what is left to settle?"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from polyseme.analysis.lines.uses import with_columns
from polyseme.contents import Contents
from polyseme.corpus.stream import Uses
from polyseme.errors import counted
from polyseme.maths.deferred import pd
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.editing.editor import Change, Plan
from polyseme.senses.entries.entry import CANNOT_TELL, Answer, Entry
from polyseme.senses.entries.verdicts import OVERRULING, Verdict

EVERYONE, UNNAMED = "all", "(no name)"


def shared_verdicts(model: Contents, word: str) -> dict[int, Verdict]:
    """The verdicts on the lines that two people or more have answered, by the lines' codes."""
    model.line_editor()
    verdicts = model.word(word).located.verdicts
    return {code: one for code, one in verdicts.items() if len(one.blind) > 1 or one.disputed}


def agreement_table(model: Contents, word: str) -> "pd.DataFrame":
    """A row for each pair of annotators, and with three or more one for all. "Cannot tell" counts as no answer.

    It takes their own answers, so settling a line does not raise it.
    """
    lines = [
        {name or UNNAMED: one.answer for name, one in verdict.blind.items() if one.answer != CANNOT_TELL}
        for verdict in shared_verdicts(model, word).values()
    ]
    names, rows = sorted({name for line in lines for name in line}), []
    for pair in combinations(names, 2):
        if both := [[line[name] for name in pair] for line in lines if line.keys() >= set(pair)]:
            first, second = np.array(both).T
            kappa, alpha = cohens_kappa(first, second), krippendorffs_alpha(both)
            rows.append((*pair, len(both), np.mean(first == second), kappa, alpha))
    if len(names) > 2 and (given := [list(line.values()) for line in lines if len(line) > 1]):
        unanimous = np.mean([len(set(one)) == 1 for one in given])
        rows.append((EVERYONE, "", len(given), unanimous, np.nan, krippendorffs_alpha(given)))
    return pd.DataFrame(rows, columns=["first", "second", "lines", "agreed", "kappa", "alpha"])


def side_by_side(model: Contents, word: str) -> "pd.DataFrame":
    """A row for each shared line, the `disputed` first, with the `annotation` that stands and each annotator's."""
    verdicts = dict(sorted(shared_verdicts(model, word).items(), key=lambda item: not item[1].disputed))
    labels = {heading.id: heading.label for heading in model.inventory(word).headings}
    lines = model.corpus.lines(Uses.of_codes(np.fromiter(verdicts, np.int64)))
    table = pd.DataFrame(lines, columns=["document", "start", "end", "before", "word", "after"])
    table["disputed"] = np.array([one.disputed for one in verdicts.values()], bool)
    table["annotation"] = [labels.get(one.answer, one.answer) for one in verdicts.values()]
    answers = [
        {name or UNNAMED: labels.get(one.answer, one.answer) for name, one in verdict.blind.items()}
        for verdict in verdicts.values()
    ]
    return with_columns(table, pd.DataFrame(answers).sort_index(axis=1))


def cohens_kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Two people's agreement on the same lines. It is NaN if both always give one and the same answer."""
    chance = sum(np.mean(first == answer) * np.mean(second == answer) for answer in np.unique(first))
    return float((np.mean(first == second) - chance) / (1 - chance)) if len(first) and chance < 1 else np.nan


def krippendorffs_alpha(lines: list[list[str]]) -> float:
    """Agreement on nominal answers, of which each line has two or more."""
    answers = sorted({answer for line in lines for answer in line})
    counts = np.array([[line.count(answer) for answer in answers] for line in lines], float)
    people, totals = counts.sum(axis=1), counts.sum(axis=0)
    observed = ((people**2 - np.square(counts).sum(axis=1)) / (people - 1)).sum()
    expected = totals.sum() ** 2 - np.square(totals).sum()
    return float(1 - (totals.sum() - 1) * observed / expected) if expected else np.nan


def unnamed_lines(entry: Entry | None, since: str = "") -> int:
    """The number of lines that were answered with no name, from that time on."""
    return len({one.line.id for one in entry.annotations if not one.annotator and one.time >= since}) if entry else 0


def sign_answers(model: Contents, word: str, name: str, since: str = "") -> Change:
    """Makes the word's unnamed answers this person's, in one step that can be undone."""

    def plan(method: ByUses, entry: Entry) -> Plan | None:
        count, known = unnamed_lines(entry, since), entry.annotator(name)
        told = f"Put the name {known} to the answers to {counted(count, 'line')}"
        return Plan("sign", {"name": known, "since": since}, told) if count and known else None

    return model.line_editor(name).change(model.query(word), plan)


def replacements(model: Contents, word: str, answers: Sequence[Answer]) -> str:
    """A sentence that says whose saved answers these would replace. It is empty if they would replace none."""
    opened, losses = model.word(word), Counter[str]()
    names = {name: opened.entry.annotator(name) for name in {one.annotator for one in answers}}
    for one in answers:
        if not (verdict := opened.located.verdicts.get(one.code)) or one.code in opened.located.to_check_again:
            continue
        earlier = ({verdict.standing.annotator: verdict.standing} | verdict.blind).get(names[one.annotator])
        if (replaced := verdict.standing if one.asked in OVERRULING else earlier) and replaced.answer != one.answer:
            losses[replaced.annotator or UNNAMED] += 1
    whose = ", ".join(f"{count:,} by {name}" for name, count in losses.items())
    return f"This would replace saved answers for “{word}” with different ones: {whose}." if losses else ""
