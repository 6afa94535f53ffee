"""Senses by uses, as the rest of Polyseme sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polyseme.corpus.collocations import log_dice
from polyseme.corpus.new_text import windows_of
from polyseme.corpus.stream import Stream, Uses
from polyseme.errors import UnknownWordError
from polyseme.maths.vectors import largest, unit
from polyseme.senses.by_uses.editing import Editor, merged_without_text
from polyseme.senses.corrections import Corrections
from polyseme.senses.describing.found import Found, Profile
from polyseme.senses.describing.labels import LABEL_CANDIDATES, choose_label, listed_topics
from polyseme.senses.finding.finder import NO_PINS, Finder, attestation, tag_uses
from polyseme.senses.finding.likeness import target_vector
from polyseme.senses.finding.part import SensesPart
from polyseme.senses.finding.sample import capitals_of, own_words
from polyseme.senses.inventory import Occurrences, Tags
from polyseme.senses.ranking import Ranking
from polyseme.senses.sense import NEIGHBOURS, By, Collocation, Sense, Senses
from polyseme.senses.sense_map import Point
from polyseme.senses.tagging.groups import Groups
from polyseme.spaces.vectors import Spaces
from polyseme.text.context import Context
from polyseme.text.query import Query

# A substitute is near both the sense's mean reading and, with this weight, the word itself.
_LIKE_THE_WORD = 0.7
# A sense is in a topic if this much of its use is.
_LEAST_IN_A_TOPIC = 0.02
# Of a word that a text repeats, this many occurrences are read.
_MOST_OCCURRENCES = 20
_CONTEXTS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class ByUses:
    part: SensesPart
    spaces: Spaces
    corrections: Corrections
    topic_names: list[str]
    by: By = "uses"

    @property
    def ranking(self) -> Ranking:
        return self.part.ranking

    def inventory(self, word: str) -> "UseInventory":
        vocabulary, corpus = self.part.trained.vocabulary, self.part.corpus
        # The text is asked first, since the vocabulary would take a rare Masse for Maße.
        if not corpus or (word in vocabulary and vocabulary.tokeniser.fold(word) not in corpus.lexicon):
            return UseInventory(self, Query.of_word(vocabulary.words[vocabulary.id(word)]))
        if self.part.found(query := Query.parse(word, vocabulary.tokeniser, corpus.lexicon)) is None:
            raise UnknownWordError(word, vocabulary.close_spellings(word))
        return UseInventory(self, query)

    def points(self, words: np.ndarray) -> Iterator[Point]:
        trained = self.part.trained
        for word in words.tolist():
            inventory = UseInventory(self, Query.of_word(trained.vocabulary.words[word]))
            topics = (inventory.topic_mix / np.sqrt(trained.topic_use + 1)).argmax(axis=1).tolist()
            for members, topic, vector in zip(inventory.members, topics, inventory.vectors, strict=True):
                yield Point(word, members[0], topic, vector)

    def words_led_by(self, topic: int) -> np.ndarray:
        return self.part.saved.led_by(topic)

    def false_discovery_rates(self, scores: np.ndarray) -> None:
        """The control is calibrated on senses by topics. Here, support is the guard against chance."""


class UseInventory:
    def __init__(self, method: ByUses, query: Query) -> None:
        self._method, self._part, self._query = method, method.part, query
        self._trained = method.part.trained
        (self._word,) = self._trained.vocabulary.ids([query.name] if query.is_word else [""]).tolist()
        self._found, self._pins, self._names = method.part.found(query) or self._unsaved(), NO_PINS, {}
        if edits := method.corrections.of(query.name, "uses"):
            regroups = any(edit.action != "rename" for edit in edits)
            editor = Editor(self._groups if regroups or self._found.groups else _WHOLE, self.finder, edits)
            self._pins, self._names = editor.pins, editor.names
            if regroups and self.finder:
                self._found = self.finder.describe(editor.groups, editor.pins)
            elif regroups and self._found.groups:
                self._found = merged_without_text(self._found, editor.groups)

    @property
    def finder(self) -> Finder | None:
        """In a model with text: the sample of uses that the senses were found in, and their hierarchy."""
        return self._part.finder(self._query) if self._part.corpus else None

    @cached_property
    def members(self) -> list[list[int]]:
        groups = self._found.groups or _WHOLE
        order = np.argsort(-groups.sizes, kind="stable")
        return [order[groups.labels[order] == sense].tolist() for sense in range(groups.senses)]

    @cached_property
    def shares(self) -> np.ndarray:
        uses = np.maximum([profile.uses for profile in self._found.profiles], 0.5)
        return uses / uses.sum()

    @property
    def moved_rows(self) -> np.ndarray:
        return self._pins.rows

    @cached_property
    def vectors(self) -> np.ndarray:
        """A sense stands among its substitutes. A word of one sense keeps its global vector."""
        spaces = self._method.spaces
        own = spaces.global_vectors(self._word) if self._word >= 0 else np.zeros(spaces.dim, np.float32)
        if len(self.shares) == 1 and self._word >= 0:
            return own[None]
        return unit(
            np.array([unit(spaces.global_vectors(words[:NEIGHBOURS]).sum(axis=0)) for words in self._nearest]) + own / 2
        )

    @cached_property
    def topic_mix(self) -> np.ndarray:
        mix = np.array([profile.topics for profile in self._found.profiles]) * self.shares[:, None]
        if len(mix) == 1 and self._word >= 0:
            pairs = self._trained.pairs_of(self._word)
            mix[0] = np.bincount(self._trained.pair_topics[pairs], self._trained.pair_shares[pairs], mix.shape[1])
        return mix / (mix.sum() or 1) * bool(len(self._trained.topics))

    @cached_property
    def senses(self) -> Senses:
        return Senses(map(self._describe, range(len(self.shares))))

    def assign(self, contexts: Sequence[Context]) -> np.ndarray:
        """A text that lacks the word is no evidence. One that repeats it gets the mean over its occurrences."""
        probabilities, reader = np.tile(self.shares, (len(contexts), 1)), self._part.reader
        for first in range(0, len(contexts) if len(self.shares) > 1 else 0, _CONTEXTS_AT_ONCE):
            batch = contexts[first : first + _CONTEXTS_AT_ONCE]
            windows, owners = windows_of(batch, self._trained.vocabulary.tokeniser, _MOST_OCCURRENCES)
            readings = reader.read(reader.words_around(windows), self._own)
            told = readings.any(axis=1)
            sums = np.zeros((len(batch), len(self.shares)))
            np.add.at(sums, owners[told], self._groups.probabilities(readings, capitals_of(windows))[told])
            informed = np.flatnonzero(sums.any(axis=1))
            probabilities[first + informed] = sums[informed] / sums[informed].sum(axis=1, keepdims=True)
        return probabilities

    def tag(self, text: Stream, uses: Uses, *, typicality: bool = False) -> Tags:
        if len(self.shares) == 1 and not typicality:
            return Tags.of(np.ones((uses.size, 1)), np.ones(uses.size))
        tags = tag_uses(self._part.reader, self._own, self._groups, text, uses)
        if len(self._pins.rows) and self.finder and text is self._part.corpus:
            return self._pins.overrule(tags, np.searchsorted(self.finder.uses.places, uses.places), self._groups)
        return tags

    def saved_occurrences(self) -> list[Occurrences]:
        return [Occurrences([], self._part.documents(profile.documents)) for profile in self._found.profiles]

    @property
    def _groups(self) -> Groups:
        return self._found.groups or (self.finder.groups if self.finder else _WHOLE)

    @cached_property
    def _own(self) -> list[int]:
        return own_words(self._query, self._part.reader)

    @cached_property
    def _nearest(self) -> list[np.ndarray]:
        """For each sense, the ids of the words that could stand in the word's place."""
        part, spaces, count = self._part, self._method.spaces, LABEL_CANDIDATES + len(self._query.alternatives)
        own = self._trained.vocabulary.ids(self._query.single_words)
        if not self._found.groups and not (part.reader.vocabulary is not self._trained.vocabulary and self._own):
            rows = spaces.neighbours(spaces.global_vectors(own), count)
        else:
            groups, usual = self._found.groups, part.calibration.usual
            means = groups.sense_means() if groups else usual[None]
            target = target_vector(part.reader, self._own, groups.mean if groups else usual, usual)
            scores = (unit(means - usual) + _LIKE_THE_WORD * target) @ part.reader.common_vectors.T
            scores[:, part.shared_words < 0] = -np.inf
            rows = part.shared_words[largest(scores, min(count, scores.shape[1]))]
        return [row[(row >= 0) & ~np.isin(row, own)][:LABEL_CANDIDATES] for row in rows]

    def _describe(self, number: int) -> Sense:
        found, vocabulary, use = self._found, self._trained.vocabulary, self.topic_mix[number]
        profile, members = found.profiles[number], self.members[number]
        order = np.argsort(-use, kind="stable")
        topic_ids = order[use[order] > _LEAST_IN_A_TOPIC * use.sum() * (len(self.shares) > 1)].tolist()
        name = next((self._names[member] for member in members if member in self._names), "")
        forms = [word for words in self._query.alternatives for word in words]
        phrases = [
            Collocation(
                " ".join([*vocabulary.spell(phrase.before), self._query.name, *vocabulary.spell(phrase.after)]),
                round(phrase.uses * found.scale),
                log_dice(phrase, profile.uses, vocabulary.counts, found.scale),
                tuple(vocabulary.spell(phrase.before)),
                tuple(vocabulary.spell(phrase.after)),
            )
            for phrase in profile.phrases
        ]
        return Sense(
            word=self._query.name,
            label=name or choose_label(vocabulary, forms, number, self._nearest, self._part.lemma),
            share=float(self.shares[number]),
            count=round(profile.uses * found.scale),
            support=profile.support,
            false_discovery_rate=None,
            capitalised=profile.capitalised,
            topics=listed_topics(topic_ids, use, self._method.topic_names),
            neighbours=vocabulary.spell(self._nearest[number][:NEIGHBOURS]),
            topic_ids=topic_ids,
            vector=self.vectors[number],
            kind=profile.kind(self._part.calibration.names),
            members=members,
            named=bool(name),
            estimated=found.scale > 1 and len(self.shares) > 1,
            phrases=sorted(phrases, key=lambda phrase: -phrase.log_dice),
        )

    def _unsaved(self) -> Found:
        """A rare word, in a model with no text."""
        count, capitalised = int(self._trained.vocabulary.counts[self._word]), self._trained.capitalised[self._word]
        topics = np.zeros(self._trained.settings.topics)
        return Found(None, [Profile(count, attestation(count), float(capitalised), topics, [], [])], 1.0)


_WHOLE = Groups(np.zeros((1, 1), np.float32), np.ones(1, np.float32), np.zeros(1), np.zeros(1, int))
