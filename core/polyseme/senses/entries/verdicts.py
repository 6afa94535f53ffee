"""What stands for a line that has been answered once or more, by one person or several."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from polyseme.senses.entries.entry import CANNOT_TELL, NONE_OF_THESE, Annotation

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
