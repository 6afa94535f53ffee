"""Which words are used most differently over time, or among groups of documents?"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.analysis.change.shifting_phrases import Sides
from polyseme.analysis.change.word_change import (
    Change,
    Readings,
    measure_change,
    read_sample,
    reader_of,
    sample_uses,
    shuffle_keys,
)
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.errors import PolysemeError
from polyseme.maths.separation import false_discovery_rates
from polyseme.senses.finding.sample import own_words
from polyseme.spaces.grammar import are_grammar
from polyseme.storage.cache import cache_file, read_cached, write_cached
from polyseme.text.query import Query

if TYPE_CHECKING:
    import pandas as pd

# A word is a finding if its false-discovery rate is no higher.
FINDING = 0.05
MIN_USES = 50
MOST_WORDS = 10_000

# Raise it when the scores change, so that cached ones are not used.
_VERSION = 1
_NAME = 0.5

Progress = Callable[[float], object]


class Changes(NamedTuple):
    """For each of the vocabulary's `words` that could be compared: its `uses`, and the fields of its `Change`."""

    words: np.ndarray
    uses: np.ndarray
    scores: np.ndarray
    groups: np.ndarray
    capitalised: np.ndarray

    @classmethod
    def of(cls, found: list[tuple[int, int, Change]]) -> "Changes":
        return cls(*map(np.array, zip(*((word, uses, *change) for word, uses, change in found), strict=True)))


def cached_changes(model: Contents, grouping: Grouping) -> Changes | None:
    file = _cache_file(model, grouping)
    return Changes(**arrays) if (arrays := read_cached(file)) else None


def find_changes(model: Contents, grouping: Grouping, progress: Progress | None = None) -> Changes:
    """`progress` is called with the share that is done."""
    if np.count_nonzero(grouping.sizes > 1) < 2:
        raise PolysemeError(
            f"A comparison needs two groups of at least two documents each, which {grouping.column!r} does not give. "
            "Chance is measured between documents, so divide long texts into chapters or other parts."
        )
    if cached := cached_changes(model, grouping):
        return cached
    keys = shuffle_keys(len(grouping.groups))
    found = [
        (word, uses, change)
        for word, uses, readings in read_words(model, grouping, progress)
        if (change := measure_change(readings, grouping, keys))
    ]
    if not found:
        raise PolysemeError(f"These documents are too few to compare: no word has {MIN_USES} uses across two groups.")
    changes = Changes.of(found)
    write_cached(_cache_file(model, grouping), changes._asdict())
    return changes


def read_words(
    model: Contents, grouping: Grouping, progress: Progress | None = None
) -> Iterator[tuple[int, int, Readings]]:
    """Each word that is worth comparing, how many uses it has in these groups, and a sample of them."""
    corpus, vocabulary, reader = model.corpus, model.vocabulary, reader_of(model)
    words = np.flatnonzero(vocabulary.counts >= MIN_USES)[:MOST_WORDS]
    words = words[~are_grammar(model.trained, words)]
    for done, word in enumerate(words.tolist(), start=1):
        query = Query.of_word(vocabulary.words[word])
        uses = corpus.find(query)
        count = int((grouping.groups[corpus.documents_of(uses.places)] >= 0).sum())
        if (
            count >= MIN_USES
            and any(map(str.isalpha, query.name))
            and (some := sample_uses(corpus, uses, grouping)).size
        ):
            yield word, count, read_sample(corpus, reader, some, own_words(query, reader))
        if progress:
            progress(done / len(words))


def changes_table(model: Contents, changes: Changes, grouping: Grouping, *, names: bool = True) -> "pd.DataFrame":
    """Most changed first, and those that score 0 by their evidence. The index has where each word's `Sides` part."""
    import pandas as pd

    named = changes.capitalised > _NAME
    rows = np.flatnonzero(names | ~named)
    rows = rows[np.argsort(-changes.scores[rows, 0], kind="stable")]
    scores = changes.scores[rows].clip(0)
    sides = {group: Sides.at(grouping, group).labels for group in set(changes.groups.tolist())}
    table = {
        "word": model.vocabulary.spell(changes.words[rows]),
        "score": scores[:, 0].astype(float).round(4),
        "false_discovery_rate": false_discovery_rates(scores[:, 0], scores[:, 1:]),
        "uses": changes.uses[rows],
        "name": named[rows],
        "first": [sides[group][0] for group in changes.groups[rows].tolist()],
        "second": [sides[group][1] for group in changes.groups[rows].tolist()],
    }
    return pd.DataFrame(table, changes.groups[rows])


def count_findings(table: "pd.DataFrame") -> int:
    return int((table["false_discovery_rate"] <= FINDING).sum())


def _cache_file(model: Contents, grouping: Grouping) -> Path:
    parts = [model.using("uses").parts[name].id for name in ("corpus", "senses")]
    return cache_file("changes", _VERSION, model.trained.id, parts, grouping.ordered, grouping.groups.astype(np.int32))
