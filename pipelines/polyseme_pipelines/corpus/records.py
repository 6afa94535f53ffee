"""What the readers are told, what they yield, and what they report."""

from collections import Counter
from dataclasses import dataclass, field

from polyseme.errors import Message

EXAMPLES_SHOWN = 3


class UnusableFileError(Exception):
    """A file holds nothing to read: a reason to skip it in a folder or archive, and to stop if it was named."""


@dataclass(frozen=True)
class Document:
    """One text, with empty strings for whatever is unknown about it."""

    text: str
    title: str = ""
    url: str = ""
    group: str = ""
    metadata: dict[str, str] = field(default_factory=dict, hash=False)  # its other columns, without the empty ones
    lemmas: frozenset[tuple[str, str]] = frozenset()  # (form, lemma), where the file is annotated


@dataclass(frozen=True)
class ReadOptions:
    """How to read the user's files. Each field is a command-line flag, with dashes."""

    encoding: str = "utf-8"
    text_column: str | None = None
    title_column: str | None = None
    url_column: str | None = None
    group_by: str | None = None
    documents: str = "auto"  # or "line" or "file"
    header_row: int | None = None  # counted from 1; 0 for a table with no header
    sheet: str | None = None
    format: str | None = None


@dataclass
class ReadReport:
    """What was skipped, what was decided, and how far reading has come in bytes on disk."""

    skipped: Counter[str] = field(default_factory=Counter)
    bytes_read: int = 0
    bytes_total: int = 0
    _notes: Counter[str] = field(default_factory=Counter)
    _examples: dict[str, list[str]] = field(default_factory=dict)

    def skip(self, reason: str, place: str) -> None:
        self._count(self.skipped, reason, place)

    def note(self, decision: str, place: str) -> None:
        self._count(self._notes, decision, place)

    def lines(self) -> list[str]:
        """One line for each kind of decision and each reason for skipping, with a few examples."""
        notes = [f"{decision}: {self._places(decision, count)}" for decision, count in self._notes.items()]
        skips = [f"Skipped {count:,} ({why}): {self._places(why, count)}" for why, count in self.skipped.items()]
        return notes + skips

    def messages(self) -> list[Message]:
        return [(line,) for line in self.lines()]

    def _count(self, counter: Counter[str], kind: str, place: str) -> None:
        counter[kind] += 1
        if counter[kind] <= EXAMPLES_SHOWN:
            self._examples.setdefault(kind, []).append(one_line(place))

    def _places(self, kind: str, count: int) -> str:
        examples = self._examples.get(kind, [])
        rest = f" and {count - len(examples):,} more" if count > len(examples) else ""
        return "; ".join(examples) + rest


def one_line(text: str) -> str:
    """The text on one line that is safe to print, whatever a file's name or a library's message holds."""
    return "".join(character if character.isprintable() else "?" for character in " ".join(text.split()))
