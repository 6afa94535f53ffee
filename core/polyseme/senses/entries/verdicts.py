"""Which answer stands for each line of a corpus that has been answered, by one person or several."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from polyseme.senses.entries.entry import CANNOT_TELL, NONE_OF_THESE, Annotation, Entry
from polyseme.storage.recent import lazy

OVERRULING = ("corrected", "settled")


class Verdict(NamedTuple):
    """The annotation that stands, and each annotator's last blind answer. A line is a `check` if it was first drawn so.

    `disputed` lines have blind answers that differ, and nobody has settled them since.
    """

    standing: Annotation
    blind: dict[str, Annotation]
    check: Annotation | None
    disputed: bool

    @property
    def answer(self) -> str:
        return self.standing.answer


class Answers(NamedTuple):
    """One line's annotations, oldest first. The `replaced` name a sense that is gone. Only a check is `outdated`."""

    current: list[Annotation]
    outdated: list[Annotation]
    replaced: list[Annotation]
    check: Annotation | None

    @classmethod
    def of(cls, annotations: Sequence[Annotation], senses: Collection[str]) -> "Answers":
        valid = [one for one in annotations if one.answer in senses or one.answer in (NONE_OF_THESE, CANNOT_TELL)]
        replaced = [one for one in annotations if one not in valid] if len(valid) < len(annotations) else []
        # A line whose answers have all been replaced can be drawn for a check like any other.
        first = annotations[: annotations.index(valid[0]) + 1] if valid else annotations
        check = next((one for one in first if one.asked == "check"), None)
        outdated = [one for one in valid if one.outdated and check]
        return cls([one for one in valid if not (one.outdated and check)], outdated, replaced, check)

    @property
    def verdict(self) -> Verdict | None:
        """An outdated answer stands until there is a newer one."""
        return verdict_of(valid, self.check) if (valid := self.current or self.outdated) else None


def verdict_of(annotations: Sequence[Annotation], check: Annotation | None) -> Verdict:
    """Oldest first. A second person's blind answer changes nothing: the first stands until the line is settled."""
    standing, blind, disputed = annotations[0], {}, False
    for one in annotations:
        if one.asked in OVERRULING:
            standing, disputed = one, False
            continue
        blind[one.annotator] = one
        own = one.annotator == standing.annotator and standing.asked != "settled"
        standing = one if own or standing.answer == CANNOT_TELL else standing
        disputed = len({other.answer for other in (standing, *blind.values())} - {CANNOT_TELL}) > 1
    return Verdict(standing, blind, check, disputed)


class LocatedEntry:
    """An entry in one corpus. `codes` has those of its lines that were found, by their keys' ids.

    `verdicts` are by rising code, and leave out answers with a sense that has been replaced. `to_check_again` has the
    checked lines that nobody has answered since the senses changed. An `earlier` one must lack only the last answers.
    """

    def __init__(self, entry: Entry, codes: Mapping[str, int], earlier: "LocatedEntry | None" = None) -> None:
        self.entry, self.codes, changed = entry, codes, set()
        self._annotations: dict[int, tuple[Annotation, ...]] = dict(earlier._annotations) if earlier else {}
        for one in entry.annotations[len(earlier.entry.annotations) if earlier else 0 :]:
            if (code := codes.get(one.line.id)) is not None:
                self._annotations[code] = (*self._annotations.get(code, ()), one)
                changed.add(code)
        verdicts: dict[int, Verdict] = dict(earlier.verdicts) if earlier else {}
        self.to_check_again: set[int] = earlier.to_check_again - changed if earlier else set()
        for code in changed:
            answers = Answers.of(self._annotations[code], entry.senses)
            if verdict := answers.verdict:
                verdicts[code] = verdict
            if answers.check and not answers.current:
                self.to_check_again.add(code)
        self.verdicts: dict[int, Verdict] = {code: verdicts[code] for code in sorted(verdicts)}

    @lazy
    def answers(self) -> dict[int, str]:
        """The answer that stands, by rising code."""
        return {code: one.standing.answer for code, one in self.verdicts.items()}

    @lazy
    def taught(self) -> dict[int, Annotation]:
        """By code, in the order in which they were answered. A line that was drawn for a check never teaches."""
        teaching = [(code, one.standing) for code, one in self.verdicts.items() if not one.check]
        return dict(sorted((one for one in teaching if one[1].answer != CANNOT_TELL), key=lambda one: one[1].turn))
