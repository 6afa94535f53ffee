"""Which words are used most differently over time, or among groups of documents?"""

from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.analysis.change.comparison import DOCUMENTS
from polyseme.analysis.change.design import design_of
from polyseme.analysis.change.shifting_phrases import Sides
from polyseme.analysis.change.word_change import USES_A_SIDE, Sample, drawn_uses, measure_change, read_sample
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.corpus.stream import Uses
from polyseme.encoders.store import read_ahead
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.separation import rank_findings
from polyseme.maths.threads import in_threads
from polyseme.senses.drafts.survey import surveyed_share, surveyed_words
from polyseme.spaces.grammar import are_grammar
from polyseme.storage.cache import cache_file, read_cached, write_cached
from polyseme.text.query import Query

if TYPE_CHECKING:
    import pandas as pd

# A word is a finding if its false-discovery rate is no higher.
FINDING = 0.05
MIN_USES = 50

# Raise it when the scores change, so that cached ones are not used.
_VERSION = 4
_NAME = 0.5

Progress = Callable[[float], object]
# One word's row of `Changes`.
Measured = tuple[int, np.ndarray, np.ndarray, int, float]


class Changes(NamedTuple):
    """For each of the vocabulary's `words` that could be compared, the fields of its `Change`.

    `uses` (words, 2) counts its lines on its two sides.
    """

    words: np.ndarray
    uses: np.ndarray
    separations: np.ndarray
    groups: np.ndarray
    capitalised: np.ndarray

    @classmethod
    def of(cls, measured: Iterable[Measured | None]) -> "Changes":
        if not (found := list(filter(None, measured))):
            raise PolysemeError(
                f"These documents are too few to compare: no word has {MIN_USES} uses, with {USES_A_SIDE} on each side."
            )
        return cls(*map(np.array, zip(*found, strict=True)))


class SampledWord(NamedTuple):
    """A word of the vocabulary, the document of each of its lines, and a sample of its uses."""

    number: int
    documents: np.ndarray
    readings: Sample


def cached_changes(model: Contents, grouping: Grouping) -> Changes | None:
    file = _cache_file(model, grouping)
    return Changes(**arrays) if (arrays := read_cached(file)) else None


def find_changes(model: Contents, grouping: Grouping, progress: Progress | None = None) -> Changes:
    """`progress` is called with the share that is done."""
    if np.count_nonzero(design_of(model.corpus, grouping).sizes > 1) < 2:
        if grouping.independent:
            raise PolysemeError(
                f"A comparison needs two groups with at least two values of {grouping.independent!r} each, since a "
                "difference may be one's own. To compare these very texts, give ",
                Setting("independent", DOCUMENTS),
                ".",
            )
        raise PolysemeError(
            f"A comparison needs two groups of at least two documents or passages each, which {grouping.column!r} does "
            "not give."
        )
    if cached := cached_changes(model, grouping):
        return cached
    words, measured = words_to_compare(model), []
    if model.senses_part.encoder().slow:
        _read_ahead(model, words, grouping)

    def measure(word: int) -> Measured | None:
        return measure_word(model, read, grouping) if (read := read_word(model, word, grouping)) else None

    with closing(in_threads(measure, words.tolist())) as results:
        for result in results:
            measured.append(result)
            if progress:
                progress(len(measured) / len(words))
    write_cached(_cache_file(model, grouping), (changes := Changes.of(measured))._asdict())
    return changes


def words_to_compare(model: Contents) -> np.ndarray:
    """With a slow encoder, they are those that a build reads."""
    share = surveyed_share(model.senses_part.encoder(), model.trained, with_text=True)
    words = surveyed_words(model.vocabulary, share, with_text=True)
    return words[~are_grammar(model.trained, words)]


def _read_ahead(model: Contents, words: np.ndarray, grouping: Grouping) -> None:
    """All the words' uses together, so that each sentence is read once."""
    corpus, encoder, design = model.corpus, model.senses_part.encoder(), design_of(model.corpus, grouping)
    found = (corpus.find(Query.of_word(word)) for word in model.vocabulary.spell(words))
    codes = [drawn_uses(corpus, uses, design, encoder)[0].codes for uses in found]
    read_ahead(encoder, corpus, Uses.of_codes(np.concatenate([np.zeros(0, np.int64), *codes])))


def read_word(model: Contents, word: int, grouping: Grouping) -> SampledWord | None:
    """None if it has no letter, or too few uses in the groups."""
    corpus, query = model.corpus, Query.of_word(model.vocabulary.words[word])
    documents = corpus.documents_of((uses := corpus.find(query)).places)
    if (grouping.groups[documents] >= 0).sum() < MIN_USES or not any(map(str.isalpha, query.name)):
        return None
    return SampledWord(
        word, documents, read_sample(corpus, uses, design_of(corpus, grouping), model.senses_part.encoder())
    )


def measure_word(model: Contents, word: SampledWord, grouping: Grouping) -> Measured | None:
    if not (change := measure_change(word.readings, design_of(model.corpus, grouping))):
        return None
    sides = Sides.at(grouping, change.group).of(grouping, word.documents)
    return word.number, np.bincount(sides + 1, minlength=3)[1:], *change


def changes_table(model: Contents, changes: Changes, grouping: Grouping, *, names: bool = True) -> "pd.DataFrame":
    """Findings by their score, and then the rest, which score 0. The index has where each word's `Sides` part."""
    import pandas as pd

    named = changes.capitalised > _NAME
    rows = np.flatnonzero(names | ~named)
    order, rates = rank_findings(changes.separations[rows], FINDING)
    rows, rates = rows[order], rates[order]
    sides = {group: Sides.at(grouping, group).labels for group in set(changes.groups.tolist())}
    table = {
        "word": model.vocabulary.spell(changes.words[rows]),
        "score": np.where(rates <= FINDING, changes.separations[rows, 0, 0].astype(float), 0).round(4),
        "false_discovery_rate": rates,
        "uses": changes.uses[rows].sum(axis=1),
        "name": named[rows],
        "first": [sides[group][0] for group in changes.groups[rows].tolist()],
        "second": [sides[group][1] for group in changes.groups[rows].tolist()],
        "first_uses": changes.uses[rows, 0],
        "second_uses": changes.uses[rows, 1],
    }
    frame = pd.DataFrame(table, changes.groups[rows])
    frame.attrs = {"understanding": grouping.understanding, "independence": grouping.independence}
    return frame


def count_findings(table: "pd.DataFrame") -> int:
    return int((table["false_discovery_rate"] <= FINDING).sum())


def _cache_file(model: Contents, grouping: Grouping) -> Path:
    parts = model.corpus.id, model.senses_part.source
    documents = np.stack([grouping.groups, grouping.units, grouping.originals]).astype(np.int32)
    kind = grouping.ordered, grouping.dated, grouping.passage_words
    return cache_file("changes", _VERSION, model.trained.id, parts, kind, documents)
