"""How do a word's uses lie among each other, and into which groups do they fall at each level of the hierarchy?"""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.stream import Line, sampled_rows
from polyseme.maths.k_means import members_of
from polyseme.maths.vectors import have_length, telling_plane, unit
from polyseme.senses.by_uses.word import Word
from polyseme.senses.finding.finder import Tree
from polyseme.text.vocabulary import informativeness

_USES_PICTURED = 1000
_MOST_GROUPS, _USES_OF_A_GROUP = 16, 12
_WORDS_ON_HOVER = 7
_TELLING_WORDS = 4
_FEWEST_TELLING_USES = 3


class UsePicture(NamedTuple):
    """For each use in the word's sample: its row among all the uses, its place (uses, 2), its sense or -1, its line.

    The hierarchy has `finest` clusters at its foot.
    """

    rows: np.ndarray
    places: np.ndarray
    senses: np.ndarray
    lines: list[Line]
    total: int
    finest: int


class Level(NamedTuple):
    """Each sampled use's group, largest first, and the nearby words that mark each group off from the others."""

    groups: np.ndarray
    words: list[list[str]]


def picture_uses(model: Contents, word: str) -> UsePicture:
    opened = model.word(word)
    rows, readings = _pictured(opened)
    uses, total = opened.lines.uses.take(rows), opened.lines.uses.size
    if len(rows) < 3:
        return UsePicture(rows[:0], np.zeros((0, 2)), rows[:0], [], total, 1)
    senses = model.inventory(word).tag(model.corpus, uses).senses
    finest = min(len(rows) // _USES_OF_A_GROUP, _MOST_GROUPS)
    places = _flatten(readings, senses, Tree(readings).cut_into(finest))
    return UsePicture(rows, places, senses, list(model.corpus.lines(uses, _WORDS_ON_HOVER)), total, max(finest, 1))


def level_of(model: Contents, word: str, count: int) -> Level:
    """Cuts the hierarchy into `count` groups. It is the model's own, whatever a user has corrected."""
    opened, vocabulary = model.word(word), model.vocabulary
    rows, readings = _pictured(opened)
    groups, windows = Tree(readings).cut_into(count), model.corpus.windows(opened.lines.uses.take(rows))
    others = np.where(np.isin(windows.words, windows.own_words), -1, windows.words)
    uses, columns = np.nonzero((around := windows.lexicon.translate(others, vocabulary)) >= 0)
    words, numbers = np.unique(around[uses, columns], return_inverse=True)
    present = np.zeros((len(rows), len(words)), np.float32)
    present[uses, numbers] = 1
    members = members_of(groups)
    counts = members @ present
    expected = members.mean(axis=1, keepdims=True) * counts.sum(axis=0)
    weights = informativeness(vocabulary.counts[words], vocabulary.counts.sum())
    merits = counts * np.log((counts + 1) / (expected + 1)) * weights
    merits[counts < _FEWEST_TELLING_USES] = 0
    best = [[one for one in np.argsort(-row, kind="stable")[:_TELLING_WORDS] if row[one] > 0] for row in merits]
    return Level(groups, [vocabulary.spell(words[row]) for row in best])


def _pictured(word: Word) -> tuple[np.ndarray, np.ndarray]:
    """The rows of some uses that have a context, and their readings."""
    lines = word.lines
    readings = lines.read(lines.codes[rows := sampled_rows(lines.corpus, lines.uses, _USES_PICTURED)])
    return rows[have_length(readings)], readings[have_length(readings)]


def _flatten(readings: np.ndarray, senses: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Projects onto the plane in which the senses differ most. With under three, the fine clusters add the axes."""
    points, sure = unit(readings - readings.mean(axis=0)), senses >= 0
    rest = _means(points, clusters) if clusters.max() >= 3 else points
    return points @ telling_plane(_means(points[sure], senses[sure]), rest).T


def _means(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = members_of(np.unique(labels, return_inverse=True)[1])
    return members @ points / members.sum(axis=1, keepdims=True)
