"""Words whose meaning changes between two topics, or between a topic and the whole corpus.

A rare topic vector is far from everything. So a word ranks high only if its two vectors are further apart than noise
would put them at their counts, and each has close neighbours, and those neighbours differ.

That ranks words, and cannot say where chance begins. Where the topics are groups of whole documents, and the model has
their text, shuffling the documents can.
"""

from typing import NamedTuple

import numpy as np

from polyseme.analysis.change.changes import Changes, changes_table, count_findings
from polyseme.analysis.change.comparison import read_column, with_units
from polyseme.analysis.change.design import design_of
from polyseme.analysis.topics.topic_views import spell_neighbours
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.corpus.table import category_key
from polyseme.maths.vectors import unit
from polyseme.spaces.vectors import Spaces

# Only this many of the best-attested words are compared, so that a large model is not read whole.
CANDIDATES = 8000
_SHORTLIST = 300
_PROFILE_WORDS = 10
# A word that is used this often in the topic counts half.
_HALF_TRUSTED = 50


class Contrast(NamedTuple):
    word: str
    cosine: float
    first_neighbours: list[str]
    second_neighbours: list[str]


class _Side(NamedTuple):
    """Some words' vectors, and a mask of the words that occur there, which alone may be their neighbours."""

    vectors: np.ndarray
    present: np.ndarray | None


def documents_of_topics(model: Contents, first: int, second: int) -> Grouping | None:
    """Groups the documents by these two topics. None unless those are groups of documents that can be shuffled."""
    names = model.trained.topic_model.groups
    if not (names and model.has_text and "uses" in model.kinds):
        return None
    metadata, labels = model.corpus.metadata, tuple(names[topic] for topic in sorted((first, second)))
    keys = set(map(category_key, names))
    columns = [read_column(model, name, "categories") for name in metadata.columns]
    shared = [keys & set(map(category_key, column.categories)) for column in columns]
    fitting = [row for row, own in enumerate(shared) if own >= set(map(category_key, labels))]
    if not fitting:
        return None
    column = columns[max(fitting, key=lambda row: len(shared[row]))]
    groups = np.select([column.matching(label) for label in labels], [0, 1], -1)
    grouping = with_units(model, Grouping(column.name, False, labels, groups, np.zeros(len(groups), bool)))
    return grouping if design_of(model.corpus, grouping).sizes.min() > 1 else None


def findings_of(model: Contents, changes: Changes, grouping: Grouping) -> np.ndarray:
    """The ids of the words that differ more than shuffled documents do."""
    table = changes_table(model, changes, grouping)
    return model.vocabulary.ids(table["word"].head(count_findings(table)).tolist())


def between_topics(
    model: Contents, first: int, second: int, count: int, among: np.ndarray | None = None
) -> list[Contrast]:
    """The words that differ most between two topics which both have them, and only `among` these ids if given."""
    trained, space = model.trained, model.space
    left, right = trained.pairs_in(first), trained.pairs_in(second)
    words, in_left, in_right = np.intersect1d(trained.pair_words[left], trained.pair_words[right], return_indices=True)
    uses = np.minimum(trained.pair_counts[left[in_left]], trained.pair_counts[right[in_right]])
    kept = _best_attested(uses) if among is None else np.flatnonzero(np.isin(words, among))
    left, right = left[in_left[kept]], right[in_right[kept]]
    expected = space.reliability(left) * space.reliability(right)
    sides = _Side(space.vectors(left), trained.words_in(first)), _Side(space.vectors(right), trained.words_in(second))
    return _furthest(model, words[kept], uses[kept], sides, expected, count)


def shifted_in_topic(model: Contents, topic: int, count: int) -> list[Contrast]:
    """The words whose vector in the topic (first) is furthest from their global vector (second)."""
    trained, space = model.trained, model.space
    pairs = trained.pairs_in(topic)
    pairs = pairs[_best_attested(trained.pair_counts[pairs])]
    words = trained.pair_words[pairs]
    sides = _Side(space.vectors(pairs), trained.words_in(topic)), _Side(space.spaces.global_vectors(words), None)
    return _furthest(model, words, trained.pair_counts[pairs], sides, space.reliability(pairs), count)


def _best_attested(counts: np.ndarray) -> np.ndarray:
    return np.argsort(-counts, kind="stable")[:CANDIDATES]


def _furthest(
    model: Contents, words: np.ndarray, uses: np.ndarray, sides: tuple[_Side, _Side], expected: np.ndarray, count: int
) -> list[Contrast]:
    cosines = np.einsum("wd,wd->w", sides[0].vectors, sides[1].vectors)
    shortfalls, spaces = expected - cosines, model.space.spaces
    best = np.argsort(-shortfalls, kind="stable")[: min(_SHORTLIST, np.count_nonzero(shortfalls > 0))]
    (one, clear), (other, clear_too) = (_profiles(spaces, side.vectors[best], words[best]) for side in sides)
    scores = shortfalls[best] * (1 - np.einsum("wd,wd->w", one, other)) * np.minimum(clear, clear_too) ** 2
    scores /= 1 + (_HALF_TRUSTED / uses[best]) ** 2
    best = best[np.argsort(-scores, kind="stable")[:count]]
    neighbours = [spell_neighbours(model, side.vectors[best], words[best], side.present) for side in sides]
    return list(map(Contrast, model.vocabulary.spell(words[best]), cosines[best].tolist(), *neighbours))


def _profiles(spaces: Spaces, vectors: np.ndarray, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The direction (n, d) of each vector's nearest other words, and its mean cosine with them."""
    nearest = spaces.neighbours(vectors, _PROFILE_WORDS + 1)
    others = nearest != words[:, None]
    means = np.einsum("wn,wnd->wd", others / others.sum(axis=1, keepdims=True), spaces.candidates[nearest])
    return unit(means), np.einsum("wd,wd->w", means, vectors)
