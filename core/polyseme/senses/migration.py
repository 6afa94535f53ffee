"""Makes the corrections of formats 1 and 2 again, as changes to entries."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random

import numpy as np

from polyseme.corpus.stream import Uses
from polyseme.errors import PolysemeError
from polyseme.senses.by_uses.method import ByUses
from polyseme.senses.editing.editor import Editor
from polyseme.senses.editing.line_editor import LineEditor
from polyseme.senses.entries.old_edits import OldEdit, OldSense
from polyseme.senses.entries.store import Store
from polyseme.senses.inventory import Method, holders
from polyseme.text.query import Query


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
