"""Plays a user's merges, splits and moves over a word's groups. Edits name lines, so they fit any grouping."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from polyseme.corpus.collocations import MOST, Phrase
from polyseme.senses.corrections import Edit, Line, SenseKey
from polyseme.senses.describing.found import Found, Profile
from polyseme.senses.finding.finder import NO_PINS, Finder, Pins, read_uses, tag_readings
from polyseme.senses.tagging.groups import SHARPNESS, Groups

# So many moved lines take half of a cluster's weight with them. A smaller part than the least is not worth a cluster.
_LINES_TAKING_HALF = 2.5
_LEAST_YIELDED = 0.1
_UNLIKELY = 1e-3


class Editor:
    """With no `finder` there are no lines, so senses are known by their members, and can only be named and merged.

    `names` has a name for some clusters, each of which names the sense that holds it.
    """

    def __init__(self, groups: Groups, finder: Finder | None, edits: Sequence[Edit]) -> None:
        self.groups, self._finder = groups, finder
        self.names: dict[int, str] = {}
        self._pinned: dict[int, int] = {}
        actions = {"rename": self._rename, "merge": self._merge, "split": self._split, "move": self._move}
        for edit in edits:
            actions[edit.action](edit)

    @property
    def pins(self) -> Pins:
        return Pins(*np.array(list(self._pinned.items())).T) if self._pinned else NO_PINS

    def _rename(self, edit: Edit) -> None:
        if (sense := self._sense(edit.senses[0])) is not None:
            self.names |= dict.fromkeys(np.flatnonzero(self.groups.labels == sense).tolist(), edit.name)

    def _merge(self, edit: Edit) -> None:
        if senses := [sense for sense in map(self._sense, edit.senses) if sense is not None]:
            self._relabel(np.where(np.isin(self.groups.labels, senses), min(senses), self.groups.labels))

    def _split(self, edit: Edit) -> None:
        """Each of the sense's clusters goes to the side that has the line nearest to it.

        Nothing is left to do if the sides are senses already, as they may be after a refresh.
        """
        sides, (sense, other) = [self._read(key.lines)[1] for key in edit.senses], map(self._sense, edit.senses)
        if sense is not None and sense == other and all(map(len, sides)):
            first, second = (self.groups.cosines(side).max(axis=0) for side in sides)
            leaving = (self.groups.labels == sense) & (second > first)
            self.names = {cluster: name for cluster, name in self.names.items() if not leaving[cluster]}
            self._relabel(np.where(leaving, self.groups.senses, self.groups.labels))

    def _move(self, edit: Edit) -> None:
        """The lines become a cluster of their new sense, and the clusters that they lay in yield part of their weight.

        One stray line takes little from a cluster, and several take most of it, so lines that are like them follow.
        """
        groups, (rows, readings, capitals) = self.groups, self._read(edit.lines)
        sense = self._sense(edit.senses[0]) if edit.senses else groups.senses
        if sense is None or not len(rows) or not self._finder:
            return
        cosines = groups.cosines(readings)
        nearness = np.exp(SHARPNESS * (cosines - cosines.max(axis=1, keepdims=True))) * readings.any(1, keepdims=True)
        evidence = nearness.sum(axis=0) * (groups.labels != sense)
        shares = evidence**2 / (evidence**2 + _LINES_TAKING_HALF**2)
        giving = np.flatnonzero(shares >= _LEAST_YIELDED)
        # What a cluster yields lies halfway between it and the lines.
        pulled = nearness[:, giving].T @ readings / evidence[giving, None]
        means = np.vstack([readings.mean(axis=0), (groups.means[giving] + pulled) / 2])
        yielded, left = (shares * groups.sizes)[giving], groups.sizes.copy()
        left[giving] -= yielded
        self._pinned |= dict.fromkeys(rows.tolist(), len(left))
        self.names |= {len(left): edit.name} if edit.name else {}
        self.groups = Groups(
            np.vstack([groups.means, means]).astype(np.float32),
            np.concatenate([left, [min(len(rows), groups.sizes.mean())], yielded]).clip(_UNLIKELY).astype(np.float32),
            np.concatenate([groups.capitals, [np.nan_to_num(capitals, nan=0.5).mean()], groups.capitals[giving]]),
            np.append(groups.labels, np.full(len(means), sense)),
            groups.mean,
        )
        self._drop_emptied(self._finder, groups, sense)

    def _drop_emptied(self, finder: Finder, before: Groups, heir: int) -> None:
        """A sense all of whose lines were moved away goes with them."""
        sample, groups, pins = finder.sample, self.groups, self.pins
        senses = tag_readings(before, sample.readings, sample.capitals).senses
        kept = [*senses[~np.isin(sample.rows, pins.rows)], *groups.labels[pins.clusters]]
        emptied = ~np.isin(groups.labels, kept)
        self.names = {cluster: name for cluster, name in self.names.items() if not emptied[cluster]}
        self._relabel(np.where(emptied, heir, groups.labels))

    def _sense(self, key: SenseKey) -> int | None:
        """The sense that has most of the key's lines now."""
        if self.groups.senses == 1:
            return 0
        groups, (rows, readings, capitals) = self.groups, self._read(key.lines)
        if not len(rows):
            return int(groups.labels[key.member]) if 0 <= key.member < len(groups.labels) else None
        senses = groups.probabilities(readings, capitals).argmax(axis=1).tolist()
        pinned = [
            groups.labels[self._pinned[row]] if row in self._pinned else sense
            for row, sense in zip(rows.tolist(), senses, strict=True)
        ]
        return int(np.bincount(pinned).argmax())

    def _read(self, lines: Sequence[Line]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows, readings and capitals of those that are uses of the word."""
        if not (lines and (finder := self._finder)):
            return np.zeros(0, np.int64), np.zeros((0, self.groups.means.shape[1]), np.float32), np.zeros(0)
        rows = finder.corpus.rows_of(list(lines), finder.uses)
        rows = rows[rows >= 0]
        return rows, *read_uses(finder.reader, finder.sample.own, finder.corpus, finder.uses.take(rows))

    def _relabel(self, labels: np.ndarray) -> None:
        self.groups = replace(self.groups, labels=np.unique(labels, return_inverse=True)[1])


def merged_without_text(found: Found, groups: Groups) -> Found:
    """What was saved of the senses that `groups` has merged, added up."""
    assert found.groups
    profiles = []
    for sense in range(groups.senses):
        parts = [found.profiles[old] for old in np.unique(found.groups.labels[groups.labels == sense])]
        weights = np.array([part.uses for part in parts]) + _UNLIKELY
        uses: Counter[tuple[tuple[int, ...], tuple[int, ...]]] = Counter()
        for part in parts:
            uses.update({(phrase.before, phrase.after): phrase.uses for phrase in part.phrases})
        profiles.append(
            Profile(
                sum(part.uses for part in parts),
                max(part.support for part in parts),
                float(np.average([part.capitalised for part in parts], weights=weights)),
                np.average([part.topics for part in parts], axis=0, weights=weights),
                [Phrase(*words, count) for words, count in uses.most_common(MOST)],
                parts[0].documents,
            )
        )
    return Found.in_order(groups, profiles, found.scale)
