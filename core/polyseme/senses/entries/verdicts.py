"""What stands for a line that has been answered once or more, by one person or several."""

from collections.abc import Sequence
from typing import NamedTuple

from polyseme.senses.entries.entry import CANNOT_TELL, Annotation

_OVERRULING = ("corrected", "settled")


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


def verdict_of(annotations: Sequence[Annotation]) -> Verdict:
    """Oldest first. A second person's blind answer changes nothing: the first stands until the line is settled."""
    standing, blind, disputed = annotations[0], {}, False
    for one in annotations:
        if one.asked in _OVERRULING:
            standing, disputed = one, False
            continue
        blind[one.annotator] = one
        own = one.annotator == standing.annotator and standing.asked != "settled"
        standing = one if own or standing.answer == CANNOT_TELL else standing
        disputed = len({other.answer for other in (standing, *blind.values())} - {CANNOT_TELL}) > 1
    return Verdict(standing, blind, annotations[0] if annotations[0].asked == "check" else None, disputed)
