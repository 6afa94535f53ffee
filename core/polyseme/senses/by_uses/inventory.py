"""One word's senses by uses, described for a reader."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from polyseme.corpus.collocations import log_dice
from polyseme.corpus.new_text import uses_in
from polyseme.corpus.stream import Stream, Uses
from polyseme.maths.vectors import unit
from polyseme.senses.by_uses.cache import WordCache
from polyseme.senses.by_uses.word import Word
from polyseme.senses.by_uses.wording import Wording
from polyseme.senses.describing.labels import listed_topics
from polyseme.senses.describing.profiles import Profile
from polyseme.senses.dictionary.glossing import Described, Glossary, forms_to_look_up
from polyseme.senses.dictionary.sources import Dictionary, installed_wordnet
from polyseme.senses.drafts.strengths import strengths_of
from polyseme.senses.inventory import Heading, Occurrences, Tags
from polyseme.senses.sense import NEIGHBOURS, Collocation, Gloss, Sense, Senses
from polyseme.spaces.vectors import Spaces
from polyseme.storage.recent import lazy
from polyseme.text.context import Context

# A sense is in a topic if this much of its use is.
_LEAST_IN_A_TOPIC = 0.02
# Of a word that a text repeats, this many occurrences are read.
_MOST_OCCURRENCES = 20
_CONTEXTS_AT_ONCE = 2000
_USES_AT_ONCE = 20_000


class UseInventory:
    def __init__(self, cache: WordCache, word: Word, spaces: Spaces, topic_names: Sequence[str]) -> None:
        self._cache, self._word, self._spaces, self._topic_names = cache, word, spaces, topic_names
        self._trained, self._query = cache.part.trained, word.query
        (self._id,) = self._trained.vocabulary.ids([word.query.name if word.query.is_word else ""]).tolist()

    @property
    def headings(self) -> list[Heading]:
        return self._word.headings

    @lazy
    def shares(self) -> np.ndarray:
        """All zero for senses that were defined and have no line yet."""
        answered = [heading.annotated / self._word.counted.scale for heading in self.headings]
        uses = np.maximum([profile.uses for profile in self._profiles], answered)
        return uses / uses.sum() if uses.any() else np.full(len(uses), float(len(uses) == 1))

    @lazy
    def vectors(self) -> np.ndarray:
        """A sense stands among its neighbours. A word of one sense keeps its global vector."""
        spaces = self._spaces
        own = spaces.global_vectors(self._id) if self._id >= 0 else np.zeros(spaces.dim, np.float32)
        if len(self.shares) == 1 and self._id >= 0:
            return own[None]
        nearest = [spaces.global_vectors(one.neighbours[:NEIGHBOURS]).sum(axis=0) for one in self._wordings]
        return unit(unit(np.array(nearest)) + own / 2)

    @lazy
    def topic_mix(self) -> np.ndarray:
        mix = np.array([profile.topics for profile in self._profiles]) * self.shares[:, None]
        if len(mix) == 1 and self._id >= 0:
            pairs = self._trained.pairs_of(self._id)
            mix[0] = np.bincount(self._trained.pair_topics[pairs], self._trained.pair_shares[pairs], mix.shape[1])
        return mix / (mix.sum() or 1) if len(self._trained.topics) else np.zeros_like(mix)

    @lazy
    def senses(self) -> Senses:
        senses = list(map(self._describe, range(len(self.shares))))
        if (dictionary := installed_wordnet()) and (glossary := self.glossary(dictionary, senses)):
            return Senses(replace(one, look_up=_LookUp(glossary, n)) for n, one in enumerate(senses))
        return Senses(senses)

    @property
    def strengths(self) -> tuple[np.ndarray, np.ndarray]:
        """As `strengths_of`. A sense that a person owns is beyond doubt."""
        word, senses = self._word, self._word.entry.senses
        supports = [1.0 if senses[one].owned else senses[one].support for one in word.ids]
        profiles = [one._replace(support=support) for one, support in zip(self._profiles, supports, strict=True)]
        means = np.zeros((len(profiles), word.encoder.width)) if word.means is None else word.means
        return strengths_of(self._cache.part, self._id, profiles, means, word.entry.encoder)

    def glossary(self, dictionary: Dictionary, senses: Sequence[Sense]) -> Glossary | None:
        """None if the encoder reads no definitions, or the senses have no readings."""
        word = self._word
        if not word.encoder.reads_definitions or (directions := word.directions) is None:
            return None
        described = [
            Described(direction, one.count, one.capitalised, one.kind == "name", one.phrases, chosen.gloss)
            for direction, one, chosen in zip(directions, senses, map(word.entry.senses.get, word.ids), strict=True)
            if chosen
        ]
        return Glossary(dictionary, word.encoder, forms_to_look_up(self._query), described)

    def assign(self, contexts: Sequence[Context]) -> np.ndarray:
        """A text that lacks the word is no evidence. One that repeats it gets the mean over its occurrences."""
        count = len(self.shares)
        probabilities = np.tile(self.shares if self.shares.any() else np.full(count, 1 / count), (len(contexts), 1))
        for first in range(0, len(contexts), _CONTEXTS_AT_ONCE):
            batch = contexts[first : first + _CONTEXTS_AT_ONCE]
            text, uses, owners = uses_in(batch, self._trained.vocabulary.tokeniser, _MOST_OCCURRENCES)
            each, sums = self.tag(text, uses).probabilities, np.zeros((len(batch), count))
            np.add.at(sums, owners, each)
            informed = np.flatnonzero(sums.any(axis=1))
            means = sums[informed] / np.bincount(owners[each.any(axis=1)])[informed, None]
            totals = means.sum(axis=1, keepdims=True)
            probabilities[first + informed] = np.where(totals < 0.5, means, means / totals)
        return probabilities

    def tag(self, text: Stream, uses: Uses, *, typicality: bool = False) -> Tags:
        batches = [uses.take(slice(first, first + _USES_AT_ONCE)) for first in range(0, uses.size or 1, _USES_AT_ONCE)]
        tags = [self._word.tag(text, batch, typicality=typicality) for batch in batches]
        return Tags(*map(np.concatenate, zip(*tags, strict=True)))

    def saved_occurrences(self) -> list[Occurrences]:
        return [Occurrences([], self._cache.part.documents(profile.documents)) for profile in self._profiles]

    @lazy
    def _profiles(self) -> list[Profile]:
        return [self._word.counted.profiles[sense] for sense in self._word.ids]

    @lazy
    def _wordings(self) -> list[Wording]:
        wordings = self._cache.thesaurus.wordings(self._query, self._word.encoder, self._word.means)
        return wordings * len(self.shares) if len(wordings) < len(self.shares) else wordings

    def _describe(self, number: int) -> Sense:
        vocabulary, use, scale = self._trained.vocabulary, self.topic_mix[number], self._word.counted.scale
        profile, heading, entry = self._profiles[number], self.headings[number], self._word.entry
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
            support=entry.senses[heading.id].support,
            false_discovery_rate=None,
            capitalised=profile.capitalised,
            topics=listed_topics(topic_ids, use, self._topic_names),
            neighbours=vocabulary.spell(self._wordings[number].neighbours[:NEIGHBOURS]),
            topic_ids=topic_ids,
            vector=self.vectors[number],
            kind=profile.kind(self._trained, self._cache.part.capitals_mark_names),
            members=list(entry.senses[heading.id].members),
            estimated=scale > 1 and len(self.shares) > 1,
            phrases=sorted(phrases, key=lambda phrase: -phrase.log_dice),
            too_few_uses=self._word.is_whole and entry.last_draft.data.get("too_few_uses", False),
        )


class _LookUp:
    def __init__(self, glossary: Glossary, number: int) -> None:
        self.glossary, self.number = glossary, number
        self._found: Gloss | None = None

    def __call__(self) -> Gloss | None:
        """A definition is not worth a download, so it waits for the encoder. A sense with no lines gets none."""
        if not self._found and self.glossary.senses[self.number].uses and self.glossary.encoder.is_at_hand:
            self._found = self.glossary.gloss(self.number)
        return self._found

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """A copy holds the answer, and not the encoder."""
        return partial, (copy, self())
