"""What the readers are told, what they yield, and what they report."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from polyseme.errors import Message, PolysemeError
from polyseme_pipelines.reading.tokens import NO_TOKENS, Tokens

EXAMPLES_SHOWN = 3


class UnusableFileError(PolysemeError):
    """A file holds nothing to read: a reason to skip it in a folder or archive, and to stop if it was named."""


@dataclass(frozen=True)
class Document:
    """One text, or a piece of a long one, with empty strings for whatever is unknown about it."""

    text: str
    title: str = ""
    url: str = ""
    group: str = ""
    metadata: dict[str, str] = field(default_factory=dict, hash=False)  # its other columns, without the empty ones
    tokens: Tokens = NO_TOKENS  # its words' lemmas and tags, where the file is annotated
    offset: int = 0  # where this piece starts in its whole text; above 0, it continues the document before
    skipped_before: int = 0  # the rows of its table, with no text, that lie just before it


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
    delimiter: str | None = None  # a character, "tab" or "none"
    quote: str | None = None  # a character, "double", "single", "loose" or "none"
    element: str | None = None  # of XML or a vertical file, that is one document
    lemma_column: int | None = None  # of a vertical file, counted from 1; 0 for none
    tag_column: int | None = None  # of a vertical or CoNLL-U file, in the same way
    tags: str | None = None  # "keep" leaves `bank_NN` in the text as it is, and "apart" does not
    metadata: str | None = None  # the path of a table with a row for each file or document
    join_column: str | None = None  # that joins it to the documents: a name, or theirs=its
    allow_non_prose: bool = False

    def for_tokeniser(self, name: str) -> "ReadOptions":
        """For the whitespace tokeniser, any text counts as prose, and `bank_NN` keeps its tag by default."""
        return replace(self, tags=self.tags or "keep", allow_non_prose=True) if name == "whitespace" else self


@dataclass
class ReadReport:
    """What was skipped, what was decided, and how far reading has come in bytes on disk."""

    bytes_read: int = 0
    bytes_total: int = 0
    _skips: Counter[str | Message] = field(default_factory=Counter)
    _notes: Counter[str | Message] = field(default_factory=Counter)
    _examples: dict[str | Message, list[str]] = field(default_factory=dict)

    def skip(self, reason: str | Message, place: str) -> None:
        self._count(self._skips, reason, place)

    def note(self, decision: str | Message, place: str) -> None:
        self._count(self._notes, decision, place)

    def reasons(self, most: int) -> list[Message]:
        """The commonest reasons for skipping."""
        return [(f"{count:,} skipped (", *_message(why), ")") for why, count in self._skips.most_common(most)]

    def messages(self) -> list[Message]:
        """One message for each kind of decision and each reason for skipping, with a few examples."""
        notes = [(*_message(decision), self._places(decision, count)) for decision, count in self._notes.items()]
        skips = [
            (f"Skipped {count:,} (", *_message(why), ")", self._places(why, count))
            for why, count in self._skips.items()
        ]
        return [printable(message) for message in notes + skips]

    def _count(self, counter: Counter[str | Message], kind: str | Message, place: str) -> None:
        counter[kind] += 1
        if counter[kind] <= EXAMPLES_SHOWN:
            self._examples.setdefault(kind, []).append(place)

    def _places(self, kind: str | Message, count: int) -> str:
        examples = self._examples.get(kind, [])
        rest = f" and {count - len(examples):,} more" if count > len(examples) else ""
        return f": {'; '.join(examples)}{rest}"


def _message(text: str | Message) -> Message:
    return (text,) if isinstance(text, str) else text


def printable(message: Message) -> Message:
    """The message on one line that is safe to print, whatever a file's name or a library's error holds."""

    def safe(text: str) -> str:
        return "".join(character if character.isprintable() else "?" for character in re.sub(r"\s+", " ", text))

    return tuple(safe(piece) if isinstance(piece, str) else piece for piece in message)
