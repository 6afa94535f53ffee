"""What a user has said about a model: a list of edits, which is played over the senses that the model finds."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from polyseme.errors import PolysemeError
from polyseme.senses.sense import By
from polyseme.storage.folder import locked, replace_file

MAX_NAME_LENGTH = 80

Action = Literal["name topic", "rename", "merge", "split", "move"]
# A use, by its document and the character at which it starts.
Line = tuple[int, int]


class SenseKey(NamedTuple):
    """How an edit remembers a sense: by one of its members and, so as to outlive any regrouping, by typical lines."""

    member: int
    lines: tuple[Line, ...] = ()


@dataclass(frozen=True)
class Edit:
    """`senses` are those renamed or merged, the two halves of a split, or the one that `lines` move to.

    With none, the lines start a sense of their own. An empty `name` restores the automatic one.
    """

    action: Action
    word: str = ""
    by: By = "topics"
    senses: tuple[SenseKey, ...] = ()
    lines: tuple[Line, ...] = ()
    name: str = ""
    topic: int = 0
    id: str = field(default_factory=lambda: os.urandom(6).hex())

    def __post_init__(self) -> None:
        if self.action not in get_args(Action):
            raise ValueError(f"{self.action!r} is no edit.")


def checked_name(typed: str) -> str:
    if len(name := " ".join(typed.split())) > MAX_NAME_LENGTH:
        raise PolysemeError(f"A name has at most {MAX_NAME_LENGTH} characters, and this one has {len(name):,}.")
    return name


@dataclass(frozen=True)
class Corrections:
    """Oldest first."""

    edits: tuple[Edit, ...] = ()

    @cached_property
    def topic_names(self) -> dict[int, str]:
        return {edit.topic: edit.name for edit in self.edits if edit.action == "name topic"}

    def of(self, word: str, by: By) -> list[Edit]:
        return [edit for edit in self.edits if (edit.word, edit.by) == (word, by)]

    def regrouped_words(self, by: By) -> set[str]:
        return {edit.word for edit in self.edits if edit.by == by and edit.action in ("merge", "split", "move")}

    def adding(self, *edits: Edit) -> "Corrections":
        return Corrections((*self.edits, *edits))

    def undoing(self, *ids: str) -> "Corrections":
        return Corrections(tuple(edit for edit in self.edits if edit.id not in ids))

    def save(self, folder: Path, trained_id: str) -> None:
        content = json.dumps({"edits": [asdict(edit) for edit in self.edits]}, ensure_ascii=False)
        replace_file(_file(folder, "corrections", trained_id), content.encode())

    @classmethod
    def change(cls, folder: Path, trained_id: str, change: Callable[["Corrections"], "Corrections"]) -> None:
        """Applied to what the folder holds now, so that nobody else's edit is lost."""
        with locked(folder):
            change(cls.read(folder, trained_id)).save(folder, trained_id)

    @classmethod
    def read(cls, folder: Path, trained_id: str) -> "Corrections":
        for kind, parse in (("corrections", _edits), ("names", _edits_of_format_1)):
            if (file := _file(folder, kind, trained_id)).exists():
                try:
                    return cls(tuple(parse(json.loads(file.read_text(encoding="utf-8-sig")))))
                except (ValueError, LookupError, TypeError, AttributeError) as error:
                    raise PolysemeError(f"{file} is damaged; mend it, or delete it to lose only the edits.") from error
        return cls()


def _file(folder: Path, kind: str, trained_id: str) -> Path:
    """A rebuilt model has other topics and senses, so it leaves the old file alone."""
    return folder / f"{kind}-{Path(trained_id).name}.json"


def _edits(content: dict[str, Any]) -> list[Edit]:
    def lines(saved: list[list[int]]) -> tuple[Line, ...]:
        return tuple((int(document), int(start)) for document, start in saved)

    edits = []
    for saved in content["edits"]:
        senses = tuple(SenseKey(int(member), lines(typical)) for member, typical in saved["senses"])
        edits.append(Edit(**saved | {"senses": senses, "lines": lines(saved["lines"])}))
    return edits


def _edits_of_format_1(content: dict[str, Any]) -> list[Edit]:
    edits: list[dict[str, Any]] = [
        {"action": "name topic", "topic": int(topic), "name": str(name)} for topic, name in content["topics"].items()
    ]
    for word, merges in content["merges"].items():
        edits += [{"action": "merge", "word": word, "senses": tuple(SenseKey(int(t)) for t in m)} for m in merges]
    for word, names in content["senses"].items():
        for topic, name in names.items():
            edits.append({"action": "rename", "word": word, "senses": (SenseKey(int(topic)),), "name": str(name)})
    return [Edit(**edit, id=str(number)) for number, edit in enumerate(edits)]
