"""How do a word's uses lie among each other, and into which groups do they fall at each level of the hierarchy?"""

from typing import NamedTuple

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.stream import Line
from polyseme.encoders.reader import others
from polyseme.maths.k_means import members_of
from polyseme.maths.pca import principal_axes
from polyseme.maths.vectors import unit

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
    finder = model.by_uses.part.finder(model.query(word))
    sample, uses = finder.sample, finder.uses.take(finder.sample.rows)
    if len(sample) < 3:
        return UsePicture(sample.rows[:0], np.zeros((0, 2)), sample.rows[:0], [], finder.uses.size, 1)
    senses, tree = model.inventory(word).tag(model.corpus, uses).senses, finder.tree
    places = _flatten(sample.readings, senses, tree.clusters)
    lines = list(model.corpus.lines(uses, _WORDS_ON_HOVER))
    return UsePicture(sample.rows, places, senses, lines, finder.uses.size, len(tree.joins) + 1)


def level_of(model: Contents, word: str, count: int) -> Level:
    """Where the hierarchy has `count` groups. It is the model's own, whatever a user has corrected."""
    finder = model.by_uses.part.finder(model.query(word))
    sample, groups = finder.sample, finder.tree.cut(count)[finder.tree.clusters]
    uses, columns = np.nonzero(others(sample.around, sample.own))
    words, numbers = np.unique(sample.around[uses, columns], return_inverse=True)
    present = np.zeros((len(sample), len(words)), np.float32)
    present[uses, numbers] = 1
    members = members_of(groups)
    counts = members @ present
    expected = members.mean(axis=1, keepdims=True) * counts.sum(axis=0)
    merits = counts * np.log((counts + 1) / (expected + 1)) * finder.reader.weights_of_words[words]
    merits[counts < _FEWEST_TELLING_USES] = 0
    best = [[one for one in np.argsort(-row, kind="stable")[:_TELLING_WORDS] if row[one] > 0] for row in merits]
    return Level(groups, [finder.reader.vocabulary.spell(words[row]) for row in best])


def _flatten(readings: np.ndarray, senses: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Onto the plane in which the senses differ most. With fewer than three, the fine clusters supply the rest."""
    points, sure = unit(readings - readings.mean(axis=0)), senses >= 0
    axes = np.zeros((0, points.shape[1]))
    if (count := len(np.unique(senses[sure]))) > 1:
        axes = principal_axes(_means(points[sure], senses[sure]), min(2, count - 1))[0]
    if len(axes) < 2:
        rest = _means(points, clusters) if clusters.max() >= 3 else points
        axes = np.vstack([axes, principal_axes(rest - rest @ axes.T @ axes, 2 - len(axes))[0]])
    return points @ axes.T


def _means(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    members = members_of(np.unique(labels, return_inverse=True)[1])
    return members @ points / members.sum(axis=1, keepdims=True)
