"""Whose answers are these? Puts a name to those that have none, and tells which of them new answers would replace."""

from collections import Counter
from collections.abc import Sequence

from polyseme.analysis.annotation.agreement import UNNAMED
from polyseme.contents import Contents
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.editing.editor import Change, Plan
from polyseme.senses.entries.entry import Answer, Entry
from polyseme.senses.entries.verdicts import OVERRULING


def unnamed_lines(entry: Entry | None, since: str = "") -> int:
    """The number of lines that were answered with no name, from that time on."""
    return len({one.line.id for one in entry.annotations if not one.annotator and one.time >= since}) if entry else 0


def sign_answers(model: Contents, word: str, name: str, since: str = "") -> Change:
    """Makes the word's unnamed answers this person's, in one step that can be undone."""

    def plan(method: ByUses, entry: Entry) -> Plan | None:
        count, known = unnamed_lines(entry, since), entry.annotator(name)
        told = f"Put the name {known} to the answers to {count:,} {'line' if count == 1 else 'lines'}"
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
