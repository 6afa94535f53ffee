"""An entry in one corpus: where its lines are, and what stands for each that people have answered."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from polyseme.senses.entries.entry import CANNOT_TELL, Annotation, Entry
from polyseme.senses.entries.verdicts import Answers, Verdict


@dataclass(frozen=True, eq=False)
class LocatedEntry:
    """`codes` has those of its lines that were found, by their keys' ids."""

    entry: Entry
    codes: Mapping[str, int]

    @cached_property
    def _answers(self) -> dict[int, Answers]:
        lines: dict[int, list[Annotation]] = {}
        for one in self.entry.annotations:
            if one.line.id in self.codes:
                lines.setdefault(self.codes[one.line.id], []).append(one)
        return {code: Answers.of(lines[code], self.entry.senses) for code in sorted(lines)}

    @cached_property
    def verdicts(self) -> dict[int, Verdict]:
        """By code. Answers with a sense that has been replaced do not count."""
        return {code: verdict for code, answers in self._answers.items() if (verdict := answers.verdict)}

    @cached_property
    def to_check_again(self) -> set[int]:
        """The checked lines that nobody has answered since the senses changed."""
        return {code for code, answers in self._answers.items() if answers.check and not answers.current}

    @cached_property
    def taught(self) -> dict[int, Annotation]:
        """By code, in the order in which they were answered. A line that was drawn for a check never teaches."""
        teaching = {code: one for code, one in self.verdicts.items() if not one.check and one.answer != CANNOT_TELL}
        return {
            code: teaching[code].standing for code in sorted(teaching, key=lambda code: teaching[code].standing.turn)
        }
