"""Makes the corrections of formats 1 and 2 again, as changes to entries. Their files are left as they are."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np

from polyseme.corpus.stream import Uses
from polyseme.errors import PolysemeError
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.editing.editor import Editor
from polyseme.senses.editing.line_editor import LineEditor
from polyseme.senses.entries.store import Store
from polyseme.senses.inventory import Method, holders
from polyseme.text.query import Query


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


def migrated(
    edits: Sequence[OldEdit], queries: Mapping[str, Query], trained: str, by_topics: Method, by_uses: ByUses | None
) -> Store:
    """A store in memory. An edit that had no effect in its own format, such as a move with no text, has none here."""
    # Seeded, so that the senses have the same ids at each opening until the first change saves them.
    store, ids = Store(None), Random(trained)
    for edit in edits:
        method = by_uses if edit.by == "uses" else by_topics
        with suppress(PolysemeError):
            if edit.action == "name topic":
                Editor(by_topics, store).name_topic(trained, edit.topic, edit.name)
            elif method:
                _repeat(edit, queries[edit.word], method, by_uses if edit.by == "uses" else None, store, ids)
    return store


def _repeat(edit: OldEdit, query: Query, method: Method, by_uses: ByUses | None, store: Store, new_ids: Random) -> None:
    inventory = method.with_book(store.book()).inventory(query)
    corpus = by_uses.cache.part.corpus if by_uses else None
    uses = corpus.find(query) if corpus else None

    def codes_at(lines: list[tuple[int, int]]) -> list[int]:
        if not (corpus and uses and lines):
            return []
        return uses.take((rows := corpus.rows_of(lines, uses))[rows >= 0]).codes.tolist()

    def place_of(sense: OldSense) -> int | None:
        if corpus and (codes := codes_at(sense.lines)):
            tags = inventory.tag(corpus, Uses.of_codes(np.array(codes)))
            return int(np.bincount(tags.probabilities.argmax(axis=1)).argmax())
        return holders(inventory.senses).get(sense.member, 0 if by_uses and len(inventory.senses) == 1 else None)

    ids = [inventory.headings[place].id for place in map(place_of, edit.senses) if place is not None]
    # Two senses could have the same name then.
    taken = {one.label.casefold() for one in inventory.headings if edit.action != "rename" or one.id not in ids}
    name = f"{edit.name[:70]} ({len(taken) + 1})" if edit.name.casefold() in taken else edit.name
    if edit.action == "rename" and ids:
        Editor(method, store).rename(query, ids[0], name)
    elif edit.action == "merge":
        Editor(method, store).merge(query, ids)
    elif by_uses and edit.action == "move" and len(ids) == len(edit.senses):
        LineEditor(by_uses, store, ids=new_ids).move(query, codes_at(edit.lines), ids[0] if ids else None, name)
    elif by_uses and len(set(ids)) == 1 and all(sides := [codes_at(sense.lines) for sense in edit.senses]):
        LineEditor(by_uses, store, ids=new_ids).split(query, ids[0], sides)
