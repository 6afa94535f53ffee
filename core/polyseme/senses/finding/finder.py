"""Finds the senses of any query in a corpus."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.reader import Reader
from polyseme.senses.describing.found import Found
from polyseme.senses.describing.profiles import profiles_of
from polyseme.senses.finding.clustering import Calibration, Tree, grow_tree
from polyseme.senses.finding.inflections import families_of, levelled
from polyseme.senses.finding.likeness import Target
from polyseme.senses.finding.sample import Sample, capitals_of, evenly
from polyseme.senses.finding.support import find_in_halves, measure_support
from polyseme.senses.inventory import Tags
from polyseme.senses.ranking import polysemy
from polyseme.senses.tagging.groups import Groups
from polyseme.spaces.grammar import are_grammar
from polyseme.spaces.trained import Trained
from polyseme.text.query import Query

# A rarer word is left whole, and so is one whose best split has less support.
MIN_USES = 50
MIN_SUPPORT = 0.44
# A word with more uses has its counts estimated from a sample.
COUNTED_USES = 5000

# If one of so many commonest words is grammar, so are all its forms: *being* goes with *is*.
_AUXILIARIES = 30
_USES_AT_ONCE = 4096


class Pins(NamedTuple):
    """The `rows` of a word's uses that a user has moved, each with a cluster of its new sense."""

    rows: np.ndarray
    clusters: np.ndarray

    def overrule(self, tags: Tags, rows: np.ndarray, groups: Groups) -> Tags:
        """`tags` are of these `rows`."""
        pinned, order = np.flatnonzero(np.isin(rows, self.rows)), np.argsort(self.rows)
        senses = groups.labels[self.clusters[order[np.searchsorted(self.rows[order], rows[pinned])]]]
        tags.senses[pinned], tags.probabilities[pinned] = senses, np.eye(groups.senses)[senses]
        return tags


NO_PINS = Pins(np.zeros(0, np.int64), np.zeros(0, np.int64))


def attestation(uses: int) -> float:
    """The support of a word's only sense."""
    return uses / (uses + MIN_USES)


def read_uses(reader: Reader, own: list[int], text: Stream, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
    """Their readings and their capitals."""
    windows = text.windows(uses)
    return reader.read_around(reader.words_around(windows), own), capitals_of(windows)


def tag_readings(groups: Groups, readings: np.ndarray, capitals: np.ndarray) -> Tags:
    probabilities = groups.probabilities(readings, capitals)
    return Tags.of(probabilities, groups.typicality(readings, probabilities))


def tag_uses(reader: Reader, own: list[int], groups: Groups, text: Stream, uses: Uses) -> Tags:
    batches = [uses.take(slice(first, first + _USES_AT_ONCE)) for first in range(0, uses.size or 1, _USES_AT_ONCE)]
    tags = [tag_readings(groups, *read_uses(reader, own, text, batch)) for batch in batches]
    return Tags(*map(np.concatenate, zip(*tags, strict=True)))


@dataclass(frozen=True, eq=False)
class Finder:
    """One query's senses in a corpus. `lemmas` has, for the commonest words, the id of each one's commonest form."""

    corpus: Corpus
    trained: Trained
    reader: Reader
    calibration: Calibration
    lemmas: np.ndarray
    query: Query

    @cached_property
    def uses(self) -> Uses:
        return self.corpus.find(self.query)

    @cached_property
    def sample(self) -> Sample:
        sample = Sample.draw(self.corpus, self.uses, self.reader, self.reader.own_words(self.query))
        return replace(sample, compared=self.without_inflection(sample.rows, sample.readings))

    def without_inflection(self, rows: np.ndarray, readings: np.ndarray) -> np.ndarray:
        """`readings` are of these rows of the uses, by any encoder."""
        if self.query.is_word or not len(rows):
            return readings
        words, forms = np.unique(self.corpus.windows(self.uses.take(rows), 1).own_words, return_inverse=True)
        families = families_of(self.corpus.lexicon.spell(words), self.query, self.trained.vocabulary, self.lemmas)
        return levelled(readings, forms, families[forms])

    @cached_property
    def tree(self) -> Tree:
        return grow_tree(self.sample, self.reader, self._target, self.calibration, self.trained.settings.seed)

    @cached_property
    def groups(self) -> Groups:
        """The fine clusters, of which a word of one sense has as many as any."""
        if not len(self.sample):
            return Groups(np.zeros((1, self.reader.width), np.float32), np.ones(1), np.zeros(1), np.zeros(1, int))
        labels = self.tree.cut(None if self.strength > self.calibration.least_strength else 1)
        return self.grouped(self.tree.clusters, labels)

    def grouped(self, clusters: np.ndarray, labels: np.ndarray) -> Groups:
        """`clusters` has each sampled use's, and `labels` each cluster's sense."""
        groups = Groups.of(self.sample, clusters, labels).as_stored()
        return groups.wary(self.calibration.usual) if self.may_split else groups

    @cached_property
    def strength(self) -> float:
        """Of the split that the clusters suggest: its support times its distance, or 0 if it cannot stand."""
        if not (self.may_split and self.tree.senses > 1):
            return 0.0
        support = polysemy(self.support(self.tree.cut()[self.tree.clusters]))
        return support * self.tree.distance if support >= MIN_SUPPORT else 0.0

    def find(self, *, exact: bool = True) -> Found:
        """Unless `exact`, a split word's counts are estimated from the sample."""
        if self.groups.senses == 1:
            return self.describe(self.groups)
        return self.describe(self.groups, senses=self.groups.labels[self.tree.clusters], exact=exact)

    def describe(
        self, groups: Groups, pins: Pins = NO_PINS, senses: np.ndarray | None = None, exact: bool = True
    ) -> Found:
        """Counts these groups' senses. `senses` has each sampled use's, if it is not the likeliest."""
        sample, size = self.sample, self.uses.size
        if groups.senses == 1:
            rows = evenly(size, COUNTED_USES)
            tagged, supports = np.zeros(len(rows), np.int64), np.array([attestation(size)])
        else:
            sampled = pins.overrule(tag_readings(groups, sample.readings, sample.capitals), sample.rows, groups)
            rows, tagged = sample.rows, sampled.senses
            if exact and len(rows) < size <= COUNTED_USES:
                rest = np.setdiff1d(np.arange(size), rows, assume_unique=True)
                more = tag_uses(self.reader, sample.own, groups, self.corpus, self.uses.take(rest))
                rows, tagged = np.append(rows, rest), np.append(tagged, pins.overrule(more, rest, groups).senses)
            supports = self.support(sampled.probabilities.argmax(axis=1) if senses is None else senses, groups.senses)

        profiles = profiles_of(self.corpus, self.trained, self.uses.take(rows), tagged, groups.senses, supports)
        return Found.in_order(groups, profiles, size / max(len(rows), 1))

    @cached_property
    def _target(self) -> Target:
        mean = self.sample.readings.sum(axis=0) / max(len(self.sample), 1)
        return Target.of(self.reader, self.sample.own, mean, self.calibration.usual)

    @property
    def may_split(self) -> bool:
        (word,) = self.trained.vocabulary.ids([self.query.name])
        if 0 <= word < len(self.lemmas) and self.lemmas[word] < _AUXILIARIES:
            word = self.lemmas[word]
        return self.uses.size >= MIN_USES and not (word >= 0 and are_grammar(self.trained, np.array([word]))[0])

    def support(self, senses: np.ndarray, count: int | None = None) -> np.ndarray:
        """Of each sense, given each sampled use's."""
        count = count or int(senses.max()) + 1
        return measure_support(senses, count, self._halves) if count > 1 else np.ones(1)

    @cached_property
    def _halves(self) -> list[tuple[np.ndarray, np.ndarray]]:
        return find_in_halves(self.sample, self.reader, self._target, self.calibration, self.trained.settings.seed)
