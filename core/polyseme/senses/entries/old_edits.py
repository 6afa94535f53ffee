"""Turns the corrections of formats 1 and 2 into entries. Their files are left as they are."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.errors import PolysemeError


class OldSense(NamedTuple):
    """One of its clusters or topics, and some of its lines, each as a document and a character."""

    member: int
    lines: list[tuple[int, int]]


class OldEdit(NamedTuple):
    """`senses` are those renamed or merged, the two halves of a split, or the one that `lines` move to."""

    action: str
    word: str
    by: str
    senses: list[OldSense]
    lines: list[tuple[int, int]]
    name: str
    topic: int


def old_edits(folder: Path, trained_id: str) -> list[OldEdit]:
    for kind, parse in (("corrections", _of_format_2), ("names", _of_format_1)):
        if (file := folder / f"{kind}-{Path(trained_id).name}.json").exists():
            try:
                return parse(json.loads(file.read_text(encoding="utf-8-sig")))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise PolysemeError(f"{file} is damaged; mend it, or delete it to lose only the edits.") from error
    return []


def _of_format_2(content: Mapping[str, Any]) -> list[OldEdit]:
    def lines(saved: list[list[int]]) -> list[tuple[int, int]]:
        return [(int(document), int(start)) for document, start in saved]

    edits = []
    for saved in content["edits"]:
        senses = [OldSense(int(member), lines(typical)) for member, typical in saved["senses"]]
        if saved["action"] not in ("name topic", "rename", "merge", "split", "move"):
            raise ValueError(saved["action"])
        about = saved["action"], saved["word"], saved["by"]
        edits.append(OldEdit(*about, senses, lines(saved["lines"]), str(saved["name"]), int(saved["topic"])))
    return edits


def _of_format_1(content: Mapping[str, Any]) -> list[OldEdit]:
    edits = [OldEdit("name topic", "", "topics", [], [], str(n), int(topic)) for topic, n in content["topics"].items()]
    for word, merges in content["merges"].items():
        edits += [OldEdit("merge", word, "topics", [OldSense(int(t), []) for t in one], [], "", 0) for one in merges]
    for word, names in content["senses"].items():
        edits += [OldEdit("rename", word, "topics", [OldSense(int(t), [])], [], str(n), 0) for t, n in names.items()]
    return edits
