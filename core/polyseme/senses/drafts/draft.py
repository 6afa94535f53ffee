"""Drafts a query's senses: it samples the uses, has them read, clusters them, and counts what each sense has."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from polyseme.corpus.facets import capitals_of
from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses, sampled_rows
from polyseme.encoders.base import Encoder
from polyseme.encoders.store import readings_of
from polyseme.maths.vectors import evenly, have_length
from polyseme.senses.describing.profiles import Profile, profiles_of
from polyseme.senses.finding.finder import MIN_USES, Split, Tree, UseSample, find_senses
from polyseme.senses.finding.inflections import families_of, levelled
from polyseme.senses.tagging.centroids import Centroids
from polyseme.spaces.trained import Trained, are_grammar
from polyseme.storage.recent import lazy
from polyseme.text.query import Query

# Senses are found in this many of a word's uses.
SAMPLED_USES = 300
# A word of one sense needs no reading to be counted, so more of its uses are.
_COUNTED_IF_WHOLE = 5000
# An only sense has a support of a half with this many uses.
_HALF_ATTESTED = 50
# If one of so many commonest words is grammar, so are all its forms: *being* goes with *is*.
_AUXILIARIES = 30
# The uses of a numeral or a metal differ as much as other words' senses. Such a word's closest words are alike, and its
# limit rises by this share of their coherence, beyond the second number.
_FOR_COHERENCE, _USUAL_COHERENCE = 0.3, 0.2
# An encoder with no limit gets one from so many ordinary words and uses of each; fewer, if it is slow.
_ORDINARY_WORDS, _ORDINARY_WORDS_IF_SLOW, _USES_IF_SLOW = 120, 24, 100
_FEWEST_ORDINARY_USES = 50


class Draft(NamedTuple):
    """A word's senses, most used first. Each counted use stands for `scale` of the corpus's.

    A word of one sense may have no `centroids`. `members` has a number or more for each sense, by which the map knows
    it. A word with `too_few_uses` was not judged.
    """

    centroids: Centroids | None
    profiles: list[Profile]
    scale: float
    members: list[list[int]]
    too_few_uses: bool = False


class Found(NamedTuple):
    """The `uses` in which senses were found, with their readings."""

    uses: Uses
    readings: np.ndarray
    split: Split


def attestation(uses: int) -> float:
    """The support of a word's only sense."""
    return uses / (uses + _HALF_ATTESTED)


def limit_of_word(limit: float, encoder: Encoder, forms: list[str]) -> float:
    return limit + _FOR_COHERENCE * max(encoder.fast.coherence(forms) - _USUAL_COHERENCE, 0)


@dataclass(frozen=True, eq=False)
class Drafter:
    """`lemmas` has, for the commonest words, the id of each one's commonest form.

    Only a `share` of the sentences is drawn from. `read_ahead` gives readings that were made already.
    """

    corpus: Corpus
    trained: Trained
    encoder: Encoder
    lemmas: np.ndarray
    capitals_mark_names: bool
    saved_limit: float | None = None
    share: float = 1.0
    read_ahead: Callable[[Uses], np.ndarray] | None = None

    def draft(self, query: Query, *, whole: bool = False) -> Draft:
        uses = self.corpus.find(query)
        found = self.find(query, 1 if whole else None) if self.may_split(query) else None
        is_judged = not found or found.uses.size >= MIN_USES
        centroids = Centroids.of(found.readings, found.split.senses) if found and is_judged else None
        if found and found.split.senses.any():
            counted, (senses, supports) = found.uses, found.split
        else:
            counted = uses.take(evenly(uses.size, _COUNTED_IF_WHOLE))
            senses, supports = np.zeros(counted.size, np.int64), np.array([attestation(uses.size)])
        profiles = profiles_of(self.corpus, self.trained, counted, senses, supports)
        members = [[number] for number in range(len(profiles))]
        return Draft(centroids, profiles, uses.size / max(counted.size, 1), members, not is_judged)

    def find(self, query: Query, count: int | None = None) -> Found:
        """`count` fixes the number of senses."""
        uses = self.sample(query)
        readings = (self.read_ahead or partial(readings_of, self.encoder, self.corpus))(uses)
        uses, readings = uses.take(readable := have_length(readings)), readings[readable]
        capitals = capitals_of(self.corpus, uses) * self.capitals_mark_names
        sample = UseSample(
            self.without_inflection(query, uses, readings), self.corpus.documents_of(uses.places), capitals
        )
        if count or uses.size < MIN_USES:
            return Found(uses, readings, find_senses(sample, 0, count))
        limit = limit_of_word(self.limit, self.encoder, query.single_words)
        return Found(uses, readings, find_senses(sample, limit, rough=not self.encoder.limit))

    def sample(self, query: Query, most: int = SAMPLED_USES) -> Uses:
        uses = self.corpus.find(query)
        return uses.take(sampled_rows(self.corpus, uses, most, copies=False, share=self.share))

    def may_split(self, query: Query) -> bool:
        """Function words and numbers take the colour of any context, and are left whole."""
        (word,) = self.trained.vocabulary.ids([query.name])
        if 0 <= word < len(self.lemmas) and self.lemmas[word] < _AUXILIARIES:
            word = self.lemmas[word]
        return word < 0 or (any(map(str.isalpha, query.name)) and not are_grammar(self.trained, np.array([word]))[0])

    def without_inflection(self, query: Query, uses: Uses, readings: np.ndarray) -> np.ndarray:
        if query.is_word or not uses.size:
            return readings
        words, forms = np.unique(self.corpus.words_at(uses.places), return_inverse=True)
        families = families_of(self.corpus.lexicon.spell(words), query, self.trained.vocabulary, self.lemmas)
        return levelled(readings, forms, families[forms])

    @lazy
    def limit(self) -> float:
        """The encoder's own, or else one that leaves the encoder's share of the corpus's ordinary words whole."""
        if limit := self.encoder.limit or self.saved_limit:
            return limit
        words, most = (_ORDINARY_WORDS_IF_SLOW, _USES_IF_SLOW) if self.encoder.slow else (_ORDINARY_WORDS, SAMPLED_USES)
        heights = []
        for query in ordinary_words(self.trained, words):
            readings = readings_of(self.encoder, self.corpus, self.sample(query, most))
            heights.append(Tree(readings[have_length(readings)]).height_of_first_split)
        return round(float(np.quantile(heights, self.encoder.left_whole)), 4)


def ordinary_words(trained: Trained, count: int) -> list[Query]:
    """Some of the common words, after the commonest, which are mostly grammar."""
    vocabulary, first = trained.vocabulary, trained.vocabulary.commonest
    end = max(int((vocabulary.counts >= _FEWEST_ORDINARY_USES).sum()), min(first + count, len(vocabulary)))
    return list(map(Query.of_word, vocabulary.spell(first + evenly(end - first, count))))
