"""What a download shows, in words. Every file of one view gets the same title."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from polyseme.analysis.overview import describe_alignment, describe_centring
from polyseme.contents import Contents

# In bytes, well below the 255 that file systems allow.
_LONGEST_FILE_NAME = 150


class Title(NamedTuple):
    """The `heading` has the subject and its filters. `notes` say what else decided the numbers."""

    heading: str
    notes: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "Title":
        return Title(self.heading, (*self.notes, *filter(None, notes)))

    @property
    def file_name(self) -> str:
        name = re.sub(r"\W+", "-", self.heading).encode()[:_LONGEST_FILE_NAME].decode(errors="ignore")
        return name.strip("-") or "polyseme"

    def __str__(self) -> str:
        return " ".join(" · ".join([self.heading, *self.notes]).split())


def senses_note(model: Contents) -> str:
    """Names the kind of sense and, if the senses depend on an alignment that is not the saved one, that too."""
    realigned = model.method.follows_alignment and model.saved is not model
    return f"Senses by {model.by}" + (f", under {describe_alignment(model)}" if realigned else "")


def centring_note(model: Contents) -> str:
    return describe_centring(model.space.anchoring.centre).capitalize()


def alignment_note(model: Contents) -> str:
    return f"Alignment: {describe_alignment(model)}"


def pairs_title(model: Contents, words: Sequence[str]) -> Title:
    return Title(f"{', '.join(words)}: each in two topics", (alignment_note(model),))
