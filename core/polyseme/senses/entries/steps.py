"""One change to an entry, and which changes rest on which."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from polyseme.senses.entries.lines import LineKey
from polyseme.senses.sense import By

# Every entry opens with "start", the model's draft as it then stood. "draft" is a later one that a user asked for.
# "name topic", "draw" and "take" belong to no entry.
Action = Literal[
    "start",
    "draft",
    "read",
    "define",
    "add",
    "rename",
    "merge",
    "split",
    "annotate",
    "sign",
    "name topic",
    "draw",
    "take",
]


def new_id() -> str:
    return os.urandom(6).hex()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True, eq=False)
class Step:
    """`body` is JSON, and is parsed only when it is needed. `docs/model-folder.md` lists each action's fields.

    `effect` has the sentence that tells of it, how many other lines `changed` sense, and the `shares` that it left.
    """

    word: str
    by: By
    action: Action
    body: str
    annotator: str = ""
    effect: dict[str, Any] = field(default_factory=dict)
    time: str = field(default_factory=now)
    id: str = field(default_factory=new_id)

    @cached_property
    def data(self) -> dict[str, Any]:
        return json.loads(self.body)

    @cached_property
    def lines(self) -> list[tuple[Any, ...]]:
        """Each a `LineKey`, and then what is said of it."""
        return [(LineKey.from_json(key), *said) for key, *said in self.data.get("lines", ())]

    @property
    def needs(self) -> set[str]:
        """The ids of the senses that must exist before it."""
        return set(self.data.get("needs", ()))

    @property
    def shapes(self) -> set[str]:
        """The ids of the senses that it makes, or whose extent it changes."""
        listed = {sense["id"] for sense in self.data.get("senses", ())}
        return listed | self.needs if self.action in ("merge", "split", "draft") else listed - self.needs


def with_dependents(chosen: set[str], steps: Sequence[Step]) -> list[Step]:
    """Of an entry's steps: those with the chosen ids, and each later one that is about a sense that those shaped."""
    going: list[Step] = []
    shaped: set[str] = set()
    for step in steps:
        if step.id in chosen or step.needs & shaped:
            going.append(step)
            shaped |= step.shapes
    return going
