"""Which words change their meaning most over time, or among groups of documents?"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import NamedTuple

import numpy as np

from polyseme import progress as shown
from polyseme.analysis.change.comparison import DOCUMENTS
from polyseme.analysis.change.design import Sides, design_of
from polyseme.analysis.change.word_change import (
    MEANING,
    SUBJECT,
    UNITS_A_SIDE,
    USES_A_SIDE,
    DrawnUses,
    ReadUses,
    draw_uses,
    measure_change,
    parts_meaning,
    read_uses,
)
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.corpus.stream import Uses
from polyseme.encoders.store import read_ahead
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.deferred import pd
from polyseme.maths.separation import false_discovery_rates
from polyseme.maths.threads import in_threads
from polyseme.senses.drafts.survey import surveyed_share, surveyed_words
from polyseme.storage.cache import cache_file, read_cached, write_cached
from polyseme.text.query import Query

# A word is a finding if its false-discovery rate is no higher.
FINDING = 0.05
MIN_USES = 50
# A finding has at least the first score, since time moves every word a little. Below the second, a meaning stays.
LEAST_CHANGE, SAME_MEANING = 0.15, 0.05

# Raise it when the scores change, so that cached ones are not used.
_VERSION = 6
_NAME = 0.5
# The words so far are shown when these shares of the work are done.
_ROUNDS = (1 / 16, 1 / 5, 1 / 2)


class Changes(NamedTuple):
    """The `words` that could be compared, each with the fields of its `WordChange`.

    `uses` (words, kinds, 2) counts a word's lines on its two sides.
    """

    words: np.ndarray
    uses: np.ndarray
    distances: np.ndarray
    evidence: np.ndarray
    groups: np.ndarray
    capitalised: np.ndarray
    whole: np.ndarray

    @classmethod
    def of(cls, rows: Iterable["Changes | None"], grouping: Grouping) -> "Changes":
        """Joins some words' rows. None stands for a word that could not be compared."""
        if found := [row for row in rows if row is not None]:
            return cls(*map(np.concatenate, zip(*found, strict=True)))
        lack = f"These documents are too few to compare: no word has enough uses, which are {USES_A_SIDE} on each side"
        if not grouping.independent:
            raise PolysemeError(f"{lack}.")
        raise PolysemeError(f"{lack}, from {UNITS_A_SIDE} values of {grouping.independent!r}. ", *_THESE_VERY_TEXTS)


# A callback that is given the words so far, and how many are left.
ShowHead = Callable[[Changes, int], object]

_THESE_VERY_TEXTS = "To compare these very texts, give ", Setting("independent", DOCUMENTS), "."


def cached_changes(model: Contents, grouping: Grouping) -> Changes | None:
    if not (arrays := read_cached(_cache_file(model, grouping))):
        return None
    return Changes(**arrays | {"words": np.array(model.vocabulary.spell(arrays["words"]), object)})


def find_changes(
    model: Contents,
    grouping: Grouping,
    progress: Callable[[float], object] | None = None,
    *,
    words: Sequence[str] | None = None,
    head: ShowHead | None = None,
) -> Changes:
    """Measures the change of the common words, or of the typed `words`, which may be any queries.

    `progress` is called with the share that is done, in place of a bar. `head` is called a few times before the end.
    """
    _check_groups(model, grouping)
    if words is None and (cached := cached_changes(model, grouping)):
        return cached
    queries = common_queries(model, grouping) if words is None else _typed_queries(model, words)
    drafter, design = model.senses_part.drafter(), design_of(model.corpus, grouping)
    rows: list[Changes | None] = []

    def measure(drawn: DrawnUses) -> Changes | None:
        return measure_word(model, drawn.query, read_uses(drafter, drawn, design), grouping)

    with _reporting(progress, len(queries)) as update:
        for some in in_rounds(model, [draw_uses(drafter, query, design) for query in queries]):
            with closing(in_threads(measure, some)) as results:
                for row in results:
                    rows.append(row)
                    update(len(rows))
            if head and any(rows) and len(rows) < len(queries):
                head(Changes.of(rows, grouping), len(queries) - len(rows))
    changes = Changes.of(rows, grouping)
    if words is None:
        ids = model.vocabulary.ids(changes.words.tolist())
        write_cached(_cache_file(model, grouping), changes._replace(words=ids)._asdict())
    return changes


def _reporting(progress: Callable[[float], object] | None, words: int) -> AbstractContextManager[Callable]:
    if progress:
        return nullcontext(lambda done: progress(done / words))
    return shown.display("Comparing the words' uses", words)


def _check_groups(model: Contents, grouping: Grouping) -> None:
    """Refuses groups that are too small. A period is judged with its neighbours, and a category by itself."""
    sizes = design_of(model.corpus, grouping).sizes
    if np.count_nonzero(sizes > (0 if grouping.ordered else 1)) >= 2:
        return
    if grouping.independent:
        raise PolysemeError(
            f"A comparison needs two groups with at least two values of {grouping.independent!r} each, since a "
            "difference may be one's own. ",
            *_THESE_VERY_TEXTS,
        )
    raise PolysemeError(
        f"A comparison needs two groups of at least two documents or passages each, which {grouping.column!r} does "
        "not give."
    )


def common_queries(model: Contents, grouping: Grouping) -> list[Query]:
    """The words that a build reads, commonest first, less grammar, numbers, and those that the groups seldom use."""
    corpus = model.corpus
    share = surveyed_share(model.senses_part.encoder(), model.trained, with_text=True)
    ids = surveyed_words(model.vocabulary, share, with_text=True)
    queries = list(filter(model.senses_part.drafter().may_split, map(Query.of_word, model.vocabulary.spell(ids))))
    if (inside := grouping.groups >= 0).all():
        return queries
    return [query for query in queries if inside[corpus.documents_of(corpus.find(query).places)].sum() >= MIN_USES]


def _typed_queries(model: Contents, words: Sequence[str]) -> list[Query]:
    if isinstance(words, str) or not len(words):
        raise PolysemeError(Setting("words"), " takes a list of words or queries.")
    queries = {model.query(word): word for word in words}
    for word in queries.values():
        model.uses_of_known(word)
    return list(queries)


def in_rounds(model: Contents, words: list[DrawnUses]) -> Iterator[list[DrawnUses]]:
    """Yields the words in a few rounds. A slow encoder reads each round's uses before the round is yielded.

    One pass over a sentence serves all its words. So a round also reads the later words' uses in its own sentences,
    and no sentence is read twice.
    """
    corpus, encoder = model.corpus, model.senses_part.encoder()
    sizes = np.array([one.uses.size for one in words], np.int64)
    if not sizes.any():
        return
    uses = Uses.of_codes(np.concatenate([one.uses.codes for one in words]))
    _, firsts, sentences = np.unique(corpus.sentences_of(uses.places), return_index=True, return_inverse=True)
    # Each sentence is read for the first word that needs it.
    readers = np.arange(len(words)).repeat(sizes)[firsts]
    work = sizes / sizes.sum()
    if encoder.slow:
        work = (work + np.bincount(readers, minlength=len(words)) / len(readers)) / 2
    ends = np.unique([*(np.searchsorted(work.cumsum(), _ROUNDS) + 1), len(words)])
    for start, end in zip([0, *ends], ends, strict=False):
        if encoder.slow:
            read_ahead(encoder, corpus, uses.take(((start <= readers) & (readers < end))[sentences]))
        yield words[start:end]


def measure_word(model: Contents, query: Query, read: ReadUses, grouping: Grouping) -> Changes | None:
    """One word's row of `Changes`, or None if the word cannot be compared."""
    if not (change := measure_change(read, design_of(model.corpus, grouping))):
        return None
    documents = model.corpus.documents_of(model.corpus.find(query).places)
    groups = grouping.groups[documents]
    uses = [np.bincount(Sides.at(grouping, cut).of_groups[groups[groups >= 0]], minlength=2) for cut in change.groups]
    return Changes(np.array([query.name], object), np.array([uses]), *(np.array([field]) for field in change))


def changes_table(
    model: Contents, changes: Changes, grouping: Grouping, *, names: bool = True, subjects: bool = False
) -> "pd.DataFrame":
    """The findings by their score, and then the rest. The index has where each word's `Sides` part.

    With `subjects`, it ranks the words whose meaning stays by how far their subject moves.
    """
    parted = parts_meaning(model.senses_part.encoder())
    if subjects and not parted:
        raise PolysemeError(
            "Only the default English encoder tells a word's subject from its meaning, and this model has another. "
            "Its one ranking has both kinds of change."
        )
    kind = SUBJECT if subjects else MEANING
    named = changes.capitalised[:, kind] > _NAME
    rates = np.ones(changes.groups.shape)
    kept, stays = names | ~named, changes.whole < SAME_MEANING
    rates[kept, MEANING] = _rates(changes, kept, MEANING, LEAST_CHANGE if parted else 0)
    kinds = np.where(rates[:, MEANING] <= FINDING, "meaning" if parted else "meaning or subject", "")
    if parted:
        rates[kept & stays, SUBJECT] = _rates(changes, kept & stays, SUBJECT, 0)
        kinds[rates[:, SUBJECT] <= FINDING] = "subject"
    rows = np.flatnonzero(kept & stays if subjects else kept)
    rows = rows[np.lexsort((-changes.distances[rows, kind, 0], rates[rows, kind] > FINDING))]
    groups = changes.groups[rows, kind].tolist()
    sides = {group: Sides.at(grouping, group).labels for group in set(groups)}
    table = {
        "word": pd.array(changes.words[rows], "str"),
        # A word that is no finding scores no more than those that are.
        "score": np.minimum.accumulate(changes.distances[rows, kind, 0].astype(float)).round(4),
        "false_discovery_rate": np.maximum.accumulate(rates[rows, kind]),
        "kind": kinds[rows],
        "uses": changes.uses[rows, kind].sum(axis=1),
        "name": named[rows],
        "first": [sides[group][0] for group in groups],
        "second": [sides[group][1] for group in groups],
        "first_uses": changes.uses[rows, kind, 0],
        "second_uses": changes.uses[rows, kind, 1],
    }
    frame = pd.DataFrame(table, groups)
    frame.attrs = {"understanding": grouping.understanding, "independence": grouping.independence}
    return frame


def _rates(changes: Changes, rows: np.ndarray, kind: int, least: float) -> np.ndarray:
    """The false-discovery rates of these words. One whose distance is under the `least` cannot be a finding."""
    evidence, far_enough = changes.evidence[rows, kind], changes.distances[rows, kind, 0] >= least
    return false_discovery_rates(np.where(far_enough, evidence[:, 0], -np.inf), evidence[:, 1:])


def count_findings(table: "pd.DataFrame") -> int:
    return int((table["false_discovery_rate"] <= FINDING).sum())


def _cache_file(model: Contents, grouping: Grouping) -> Path:
    parts = model.corpus.id, model.senses_part.source
    documents = np.stack([grouping.groups, grouping.units, grouping.originals]).astype(np.int32)
    kind = grouping.ordered, grouping.dated, grouping.passage_words
    return cache_file("changes", _VERSION, model.trained.id, parts, kind, documents)
