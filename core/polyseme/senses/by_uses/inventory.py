"""One word's senses by uses, described and tagged, whether they are the model's draft or an entry's."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from polyseme.corpus.collocations import log_dice
from polyseme.corpus.new_text import windows_of
from polyseme.corpus.stream import Stream, Uses
from polyseme.encoders.pretrained.encoder import contexts_as_passages, windows_as_passages
from polyseme.encoders.reader import USES_WORTH_COMPILING
from polyseme.maths.compiling import compiled
from polyseme.maths.threads import in_threads
from polyseme.maths.vectors import unit
from polyseme.senses.by_uses.drafted import Drafted
from polyseme.senses.describing.labels import listed_topics
from polyseme.senses.describing.wording import Wording, wordings_of
from polyseme.senses.entries.desk import Desk
from polyseme.senses.entries.taught import Taught
from polyseme.senses.finding.sample import capitals_of
from polyseme.senses.inventory import Heading, Occurrences, Tags
from polyseme.senses.sense import NEIGHBOURS, Collocation, Sense, Senses
from polyseme.senses.tagging.readings import codes_of, read_anew
from polyseme.senses.tagging.tagger import Read
from polyseme.spaces.vectors import Spaces
from polyseme.text.context import Context
from polyseme.text.query import Query

# A sense is in a topic if this much of its use is.
_LEAST_IN_A_TOPIC = 0.02
# Of a word that a text repeats, this many occurrences are read.
_MOST_OCCURRENCES = 20
_CONTEXTS_AT_ONCE = 2000
_USES_AT_ONCE = 4096
# New text is read by an entry's pretrained encoder if it has no more uses than this, and otherwise by the fast one.
_MOST_READ_CLOSELY = 500


class UseInventory:
    def __init__(
        self, desk: Desk, query: Query, source: Drafted | Taught, spaces: Spaces, topic_names: Sequence[str]
    ) -> None:
        self._desk, self._query, self._source, self._spaces = desk, query, source, spaces
        self._part, self._trained, self._topic_names = desk.part, desk.part.trained, topic_names
        (self._word,) = self._trained.vocabulary.ids([query.name] if query.is_word else [""]).tolist()

    @cached_property
    def headings(self) -> list[Heading]:
        headings = self._source.headings
        return [one if one.label else one._replace(label=self._wordings[n].label) for n, one in enumerate(headings)]

    @property
    def members(self) -> list[list[int]]:
        return self._source.members

    @cached_property
    def shares(self) -> np.ndarray:
        """All zero for senses that were defined and have no line yet."""
        answered = [heading.annotated / self._source.scale for heading in self._source.headings]
        uses = np.maximum([profile.uses for profile in self._source.profiles], answered)
        return uses / uses.sum() if uses.any() else np.full(len(uses), float(len(uses) == 1))

    @cached_property
    def vectors(self) -> np.ndarray:
        """A sense stands among its substitutes. A word of one sense keeps its global vector."""
        spaces = self._spaces
        own = spaces.global_vectors(self._word) if self._word >= 0 else np.zeros(spaces.dim, np.float32)
        if len(self.shares) == 1 and self._word >= 0:
            return own[None]
        nearest = [spaces.global_vectors(one.neighbours[:NEIGHBOURS]).sum(axis=0) for one in self._wordings]
        return unit(unit(np.array(nearest)) + own / 2)

    @cached_property
    def topic_mix(self) -> np.ndarray:
        mix = np.array([profile.topics for profile in self._source.profiles]) * self.shares[:, None]
        if len(mix) == 1 and self._word >= 0:
            pairs = self._trained.pairs_of(self._word)
            mix[0] = np.bincount(self._trained.pair_topics[pairs], self._trained.pair_shares[pairs], mix.shape[1])
        return mix / (mix.sum() or 1) * bool(len(self._trained.topics))

    @cached_property
    def senses(self) -> Senses:
        return Senses(map(self._describe, range(len(self.shares))))

    def assign(self, contexts: Sequence[Context]) -> np.ndarray:
        """A text that lacks the word is no evidence. One that repeats it gets the mean over its occurrences."""
        count, encoder = len(self.shares), self._part.encoder
        probabilities = np.tile(self.shares if self.shares.any() else np.full(count, 1 / count), (len(contexts), 1))
        few = sum(min(len(context.positions), _MOST_OCCURRENCES) for context in contexts) <= _MOST_READ_CLOSELY
        for first in range(0, len(contexts), _CONTEXTS_AT_ONCE):
            batch = contexts[first : first + _CONTEXTS_AT_ONCE]
            windows, owners = windows_of(batch, self._trained.vocabulary.tokeniser, _MOST_OCCURRENCES)
            vectors = encoder.read_around(encoder.words_around(windows), encoder.own_words(self._query))
            passages = contexts_as_passages(batch, _MOST_OCCURRENCES) if few else None
            tags = self._source.tags_of_new(Read(vectors, capitals_of(windows)), passages)
            told, sums = vectors.any(axis=1), np.zeros((len(batch), count))
            np.add.at(sums, owners[told], tags.probabilities[told])
            informed = np.flatnonzero(sums.any(axis=1))
            means = sums[informed] / np.bincount(owners[told])[informed, None]
            totals = means.sum(axis=1, keepdims=True)
            probabilities[first + informed] = np.where(totals < 0.5, means, means / totals)
        return probabilities

    def tag(self, text: Stream, uses: Uses, *, typicality: bool = False) -> Tags:
        if self._source.needs_no_reading and text is self._part.corpus and not typicality:
            return Tags.of_one_sense(uses.size)
        batches = [uses.take(slice(first, first + _USES_AT_ONCE)) for first in range(0, uses.size or 1, _USES_AT_ONCE)]
        tag = partial(self._tag, text, few=uses.size <= _MOST_READ_CLOSELY)
        with compiled(uses.size >= USES_WORTH_COMPILING):
            # The first batch makes all that the others share.
            tags = [tag(batches[0]), *in_threads(tag, batches[1:])]
        return Tags(*map(np.concatenate, zip(*tags, strict=True)))

    def saved_occurrences(self) -> list[Occurrences]:
        return [Occurrences([], self._part.documents(profile.documents)) for profile in self._source.profiles]

    def _tag(self, text: Stream, uses: Uses, few: bool) -> Tags:
        if text is self._part.corpus:
            return self._source.tags(self._desk.readings(self._query).read(uses), codes_of(uses))
        read = read_anew(self._part.encoder, self._query, text, uses)
        return self._source.tags_of_new(read, windows_as_passages(text, uses) if few else None)

    @cached_property
    def _wordings(self) -> list[Wording]:
        return wordings_of(self._part, self._spaces, self._query, self._source.means, self._source.profiles)

    def _describe(self, number: int) -> Sense:
        vocabulary, use, scale = self._trained.vocabulary, self.topic_mix[number], self._source.scale
        profile, heading = self._source.profiles[number], self.headings[number]
        order = np.argsort(-use, kind="stable")
        topic_ids = order[use[order] > _LEAST_IN_A_TOPIC * use.sum() * (len(self.shares) > 1)].tolist()
        phrases = [
            Collocation(
                " ".join([*vocabulary.spell(phrase.before), self._query.name, *vocabulary.spell(phrase.after)]),
                round(phrase.uses * scale),
                log_dice(phrase, profile.uses, vocabulary.counts, scale),
                tuple(vocabulary.spell(phrase.before)),
                tuple(vocabulary.spell(phrase.after)),
            )
            for phrase in profile.phrases
        ]
        return Sense(
            word=self._query.name,
            **heading._asdict(),
            share=float(self.shares[number]),
            count=max(round(profile.uses * scale), heading.annotated),
            support=profile.support,
            false_discovery_rate=None,
            capitalised=profile.capitalised,
            topics=listed_topics(topic_ids, use, self._topic_names),
            neighbours=vocabulary.spell(self._wordings[number].neighbours[:NEIGHBOURS]),
            topic_ids=topic_ids,
            vector=self.vectors[number],
            kind=profile.kind(self._part.calibration.names),
            members=self.members[number],
            estimated=scale > 1 and len(self.shares) > 1,
            phrases=sorted(phrases, key=lambda phrase: -phrase.log_dice),
        )
