"""Where is a word used, and in which sense? In the model's own corpus, or in new text."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from polyseme.analysis.annotation.record import annotations_by_code
from polyseme.contents import Contents
from polyseme.corpus.facets import facet_names, facet_of
from polyseme.corpus.new_text import NewText
from polyseme.corpus.stream import Line, Stream, Uses
from polyseme.maths.deferred import pd
from polyseme.senses.inventory import Inventory, Tags
from polyseme.text.masking import encodable

_CHARACTERS_AT_ONCE = 2_000_000


def find_uses(model: Contents, typed: str) -> Uses:
    return model.corpus.find(model.query(typed))


def uses_table(model: Contents, typed: str, uses: Uses | None = None, more: Mapping[str, str] = {}) -> "pd.DataFrame":
    """A row for each use in the corpus, or for each of `uses` in their order. `more` columns precede the documents'."""
    corpus, uses = model.corpus, find_uses(model, typed) if uses is None else uses
    table = _rows(corpus, uses, model.inventory(typed) if uses.size else None)
    annotations = annotations_by_code(model, typed)
    given = pd.array(list(map(annotations.get, uses.codes.tolist())), "str")
    table.insert(table.columns.get_loc("label") + 1, "annotation", given)
    return with_columns(table.assign(**more), corpus.metadata.rows(table["document"].to_numpy()))


def tag_table(model: Contents, texts: Sequence[str], columns: "pd.DataFrame", words: Sequence[str]) -> "pd.DataFrame":
    """The rows of `uses_table` for new texts, whose other `columns` have a row for each."""
    inventories = {model.query(word): model.inventory(word) for word in words}
    tables = [_rows(NewText([], model.tokeniser), Uses(*np.zeros((2, 0), np.int64)), None)]
    for first, batch in _batches(texts):
        text = NewText(batch, model.tokeniser)
        for query, inventory in inventories.items():
            if (uses := text.find(query)).size:
                tables.append(rows := _rows(text, uses, inventory))
                rows["document"] += first
    table = pd.concat(tables).sort_values(["document", "start"], kind="stable", ignore_index=True)
    return with_columns(table, columns.take(table["document"]).reset_index(drop=True))


def with_columns(table: "pd.DataFrame", columns: "pd.DataFrame") -> "pd.DataFrame":
    return table.join(columns.set_axis(free_names(list(columns), list(table)), axis=1))


def free_names(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """The `names` of a user's columns, with a suffix on any that is `taken` by one of ours."""
    used, free = {*names, *taken}, []
    for name in names:
        if name in taken:
            while name in used:
                name += "_metadata"
            used.add(name)
        free.append(name)
    return free


def _rows(text: Stream, uses: Uses, inventory: Inventory | None) -> "pd.DataFrame":
    tags = inventory.tag(text, uses) if inventory else Tags.of_one_sense(0)
    labels = [heading.label for heading in inventory.headings] if inventory else []
    kinds = dict(zip(Line._fields, ["int64"] * 3 + ["str"] * 3, strict=True))
    table = pd.DataFrame(text.lines(uses), columns=list(kinds)).astype(kinds)
    table["sense"] = pd.arrays.IntegerArray(tags.senses.astype(np.int64) + 1, tags.senses < 0)
    table["probability"] = tags.probabilities.max(axis=1).astype(float).round(4)
    table["label"] = pd.array(np.array([*labels, None], object)[tags.senses], "str")
    for name in facet_names(text):
        table[name] = pd.Series(facet_of(text, uses, name).of_each_use(), dtype="str")
    return table


def _batches(texts: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    first, characters = 0, 0
    for number, text in enumerate(texts, start=1):
        characters += len(text)
        if characters >= _CHARACTERS_AT_ONCE or number == len(texts):
            yield first, [encodable(one) for one in texts[first:number]]
            first, characters = number, 0
