"""Finds the senses of any query in a corpus."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.encoders.reader import Reader
from polyseme.senses.describing.found import Found, Profile, Settled
from polyseme.senses.describing.profiles import profiles_of, sketches_of
from polyseme.senses.finding.clustering import Calibration, Tree, grow_tree
from polyseme.senses.finding.inflections import families_of, levelled
from polyseme.senses.finding.likeness import Target
from polyseme.senses.finding.sample import SAMPLED_USES, Sample, capitals_of, drawn_rows, evenly
from polyseme.senses.finding.support import halves_of, measure_support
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
# A common word is first tried on this share of its sample, and on no fewer uses than this.
SCREENED_SHARE, SCREENED_USES = 0.1, 96
# Each of those counts twice, and senses need be only this part as far apart. A word that is whole even so stays whole.
_SCREENING_WEIGHT, _SCREENING_STRICTNESS = 2, 0.7

# If one of so many commonest words is grammar, so are all its forms: *being* goes with *is*.
_AUXILIARIES = 30
_WORDS_IN_A_BATCH, _USES_IN_A_BATCH = 32, 20_000


def attestation(uses: int) -> float:
    """The support of a word's only sense."""
    return uses / (uses + MIN_USES)


@dataclass(frozen=True, eq=False)
class Finder:
    """One query's senses in a corpus. `lemmas` has, for the commonest words, the id of each one's commonest form.

    However another machine rounds, a word that its build `left_whole` stays so, and one that it split keeps the
    `saved_tree`. `cosines` are those of its `Target`.
    """

    corpus: Corpus
    trained: Trained
    reader: Reader
    calibration: Calibration
    lemmas: np.ndarray
    query: Query
    left_whole: bool = False
    saved_tree: Tree | None = None
    cosines: np.ndarray | None = None
    screening: bool = True

    @cached_property
    def uses(self) -> Uses:
        return self.corpus.find(self.query)

    @cached_property
    def sample(self) -> Sample:
        sample, rest = self._first_sample, self._drawn[~self._screened]
        if len(rest):
            sample = sample.joined(Sample.of(self.corpus, self.uses, rest, self.reader, sample.own))
            sample = sample.take(sample.rows.argsort(kind="stable"))
        return replace(sample, compared=self.without_inflection(sample.rows, sample.readings))

    @cached_property
    def shows_a_sign(self) -> bool:
        """Of a split, in a few of its uses. The others are read only if it does."""
        if self._screened.all():
            return True
        about = self.reader, self.target, self.calibration, self.trained.settings.seed
        return grow_tree(self._first_sample, *about, _SCREENING_WEIGHT, _SCREENING_STRICTNESS).senses > 1

    @property
    def read_so_far(self) -> Sample | None:
        return vars(self).get("sample", vars(self).get("_first_sample"))

    @cached_property
    def _drawn(self) -> np.ndarray:
        return drawn_rows(self.corpus, self.uses)

    @cached_property
    def _screened(self) -> np.ndarray:
        """A mask of the drawn uses. It has them all where a screen would save little: for a query, or for bags."""
        count, screened = len(self._drawn), np.zeros(len(self._drawn), bool)
        worthwhile = self.screening and self.query.is_word and self.reader.guesses and count > 2 * SCREENED_USES
        screened[evenly(count, max(SCREENED_USES, int(SCREENED_SHARE * count)) if worthwhile else count)] = True
        return screened

    @cached_property
    def _first_sample(self) -> Sample:
        own = self.reader.own_words(self.query)
        return Sample.of(self.corpus, self.uses, self._drawn[self._screened], self.reader, own)

    def without_inflection(self, rows: np.ndarray, readings: np.ndarray) -> np.ndarray:
        """`readings` are of these rows of the uses, by any encoder."""
        if self.query.is_word or not len(rows):
            return readings
        words, forms = np.unique(self.corpus.windows(self.uses.take(rows), 1).own_words, return_inverse=True)
        families = families_of(self.corpus.lexicon.spell(words), self.query, self.trained.vocabulary, self.lemmas)
        return levelled(readings, forms, families[forms])

    @cached_property
    def tree(self) -> Tree:
        # An earlier method may have drawn another sample.
        if self.saved_tree and len(self.saved_tree.clusters) == len(self.sample):
            return self.saved_tree
        return grow_tree(self.sample, self.reader, self.target, self.calibration, self.trained.settings.seed)

    @cached_property
    def groups(self) -> Groups:
        """The fine clusters, of which a word of one sense has as many as any."""
        if not len(self.sample):
            return Groups(np.zeros((1, self.reader.width), np.float32), np.ones(1), np.zeros(1), np.zeros(1, int))
        return self.grouped(self.tree.clusters, self.tree.cut(None if self.is_split else 1))

    @property
    def is_split(self) -> bool:
        if self.saved_tree:
            return self.tree.senses > 1
        return not self.left_whole and self.strength > self.calibration.least_strength

    def grouped(self, clusters: np.ndarray, labels: np.ndarray) -> Groups:
        """`clusters` has each sampled use's, and `labels` each cluster's sense."""
        groups = Groups.of(self.sample, clusters, labels).as_stored()
        return groups.wary(self.calibration.usual) if self.may_split else groups

    @cached_property
    def strength(self) -> float:
        """Of the split that the clusters suggest: its support times its distance, or 0 if it cannot stand."""
        if not (self.may_split and self.shows_a_sign and self.tree.senses > 1):
            return 0.0
        support = polysemy(self.supports)
        return support * self.tree.distance if support >= MIN_SUPPORT else 0.0

    def find(self, *, exact: bool = True) -> Found:
        """Unless `exact`, a split word's counts are estimated from the sample."""
        groups = self.groups
        supports = self.support(groups.labels[self.tree.clusters]) if groups.senses > 1 else None
        return self.describe(groups, supports, exact=exact)

    def describe(
        self, groups: Groups, supports: np.ndarray | None = None, settled: Settled | None = None, *, exact: bool = True
    ) -> Found:
        """Counts these groups' senses. A word of one sense has no `supports`."""
        return Found.in_order(groups, *self._profiles(groups, supports, settled, exact), settled)

    def sketch(self) -> Found:
        """Of a split word: enough to rank it, and quick."""
        uses, senses = self.uses.take(self.sample.rows), self.groups.labels[self.tree.clusters]
        profiles = sketches_of(self.corpus, self.trained, uses, senses, self.supports)
        return Found(self.groups, profiles, self.uses.size / uses.size, sketch=True)

    def completed(self, sketch: Found) -> Found:
        """What the word was ranked and filtered by stays as it is."""
        assert sketch.groups
        profiles, scale = self._profiles(sketch.groups, np.array([one.support for one in sketch.profiles]), None, True)
        pairs = zip(profiles, sketch.profiles, strict=True)
        kept = [own._replace(capitalised=one.capitalised, topics=one.topics) for own, one in pairs]
        return Found.in_order(sketch.groups, kept, scale)

    def _profiles(
        self, groups: Groups, supports: np.ndarray | None, settled: Settled | None, exact: bool
    ) -> tuple[list[Profile], float]:
        """With the number of uses that each counted one stands for."""
        size = self.uses.size
        if supports is None:
            rows, supports = evenly(size, COUNTED_USES), np.array([attestation(size)])
            senses = np.zeros(len(rows), np.int64)
        else:
            rows, probabilities = self._counted(groups, exact and size <= COUNTED_USES)
            probabilities = settled.overrule(self.uses.places[rows], probabilities) if settled else probabilities
            senses = Tags.of(probabilities, np.ones(len(rows))).senses
        profiles = profiles_of(self.corpus, self.trained, self.uses.take(rows), senses, groups.senses, supports)
        return profiles, size / max(len(rows), 1)

    def _counted(self, groups: Groups, every_use: bool) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the sample, or of every use, and their probabilities."""
        sample = self.sample
        rows, readings, capitals = sample.rows, sample.readings, sample.capitals
        if every_use and len(rest := np.setdiff1d(np.arange(self.uses.size), rows, assume_unique=True)):
            uses = self.uses.take(rest)
            rows, capitals = np.append(rows, rest), np.append(capitals, capitals_of(self.corpus.windows(uses)))
            readings = np.vstack([readings, self.reader.read(self.corpus, uses, self.query)])
        return rows, groups.probabilities(readings, capitals)

    @cached_property
    def target(self) -> Target:
        first = self._first_sample
        mean = first.readings.sum(axis=0) / max(len(first), 1)
        return Target.of(self.reader, first.own, mean, self.calibration.usual, self.cosines)

    @cached_property
    def may_split(self) -> bool:
        (word,) = self.trained.vocabulary.ids([self.query.name])
        if 0 <= word < len(self.lemmas) and self.lemmas[word] < _AUXILIARIES:
            word = self.lemmas[word]
        return self.uses.size >= MIN_USES and not (word >= 0 and are_grammar(self.trained, np.array([word]))[0])

    def support(self, senses: np.ndarray) -> np.ndarray:
        """Of each of several senses, given each sampled use's."""
        again = [(half, tree.cut()[tree.clusters]) for half, tree in self.halves]
        return measure_support(senses, int(senses.max()) + 1, again)

    @cached_property
    def supports(self) -> np.ndarray:
        """Of the senses that the clusters suggest."""
        return self.support(self.tree.cut()[self.tree.clusters])

    @cached_property
    def halves(self) -> list[tuple[np.ndarray, Tree]]:
        """Each one's mask of the sample, and the tree that it gives alone."""
        about = self.reader, self.target, self.calibration, self.trained.settings.seed
        return [(half, grow_tree(self.sample.take(half), *about, weight=2)) for half in halves_of(self.sample)]


def prepared(finders: Iterable[Finder]) -> Iterator[Finder]:
    """The same finders, which now know whether their words are split.

    A batch of them takes each step together, so that its code and its weights stay in the processor's cache.
    """
    steps: tuple[Callable[[Finder], object], ...] = (
        lambda finder: finder.may_split and len(finder._drawn),
        lambda finder: len(finder._first_sample),
        lambda finder: finder.target,
        lambda finder: finder.shows_a_sign,
        lambda finder: len(finder.sample),
        lambda finder: finder.tree.senses > 1,
        lambda finder: finder.halves,
        lambda finder: finder.is_split,
        lambda finder: finder.groups,
    )
    for batch in _batches(finders):
        going_on = batch
        for step in steps:
            going_on = list(filter(step, going_on))
        yield from batch


def _batches(finders: Iterable[Finder]) -> Iterator[list[Finder]]:
    batch, uses = [], 0
    for finder in finders:
        batch.append(finder)
        if (uses := uses + min(finder.uses.size, SAMPLED_USES)) >= _USES_IN_A_BATCH or len(batch) == _WORDS_IN_A_BATCH:
            yield batch
            batch, uses = [], 0
    yield batch
