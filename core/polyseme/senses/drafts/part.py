"""The senses part: the model's encoder, and the drafts that were saved for its common words."""

from functools import cached_property
from typing import Any

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.encoders.bags import Bags
from polyseme.encoders.base import Encoder
from polyseme.encoders.fast import open_fast
from polyseme.encoders.pretrained.checkpoint import choose_checkpoint
from polyseme.encoders.pretrained.encoder import PretrainedEncoder
from polyseme.senses.describing.profiles import Profile
from polyseme.senses.drafts.draft import Draft, Drafter, attestation
from polyseme.senses.drafts.saved import SavedDrafts
from polyseme.senses.ranking import Ranking
from polyseme.spaces.trained import Citation, Trained, read_documents
from polyseme.storage.folder import Part
from polyseme.storage.recent import Recent
from polyseme.text.query import Query

_DRAFTS_KEPT = 64
_ENCODERS_KEPT = 4


class SensesPart:
    """Shared by every view of a model, since it knows nothing of a user's entries."""

    def __init__(self, part: Part, trained: Trained, corpus: Corpus | None) -> None:
        self.part, self.trained, self.corpus = part, trained, corpus
        self.language: str = part.info["language"]
        self.capitals_mark_names: bool = part.info["calibration"]["names"]
        # A draft has the same id before and after the common words are read. Formats 2 and 3 knew no such step.
        self.source: str = part.info.get("source", part.id)
        self._drafts, self._encoders = Recent[Draft](_DRAFTS_KEPT), Recent[Encoder](_ENCODERS_KEPT)
        self._drafters = Recent[Drafter](_ENCODERS_KEPT)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return SensesPart, (self.part, self.trained, self.corpus)

    @cached_property
    def fast(self) -> Bags:
        return open_fast(self.part, self.trained)

    @property
    def encoder_id(self) -> str:
        return self.part.info.get("encoder") or self.fast.id

    def encoder(self, chosen: str = "") -> Encoder:
        """The model's own, or the pretrained one with the id that an entry has `chosen`."""
        if not (name := chosen or self.part.info.get("encoder")):
            return self.fast
        return self._encoders.get(name, lambda: PretrainedEncoder(choose_checkpoint(name, self.language), self.fast))

    def drafter(self, chosen: str = "") -> Drafter:
        def make() -> Drafter:
            assert self.corpus
            limit = self.part.info["calibration"].get("limit") if chosen in ("", self.encoder_id) else None
            about = self.encoder(chosen), self.part.arrays["lemmas"], self.capitals_mark_names, limit
            return Drafter(self.corpus, self.trained, *about)

        return self._drafters.get(chosen, make)

    @cached_property
    def saved(self) -> SavedDrafts:
        return SavedDrafts.of(self.part)

    @property
    def is_surveyed(self) -> bool:
        """Whether the common words' drafts have been saved. A model opens before they are."""
        return self.part.info.get("surveyed", True)

    @cached_property
    def ranking(self) -> Ranking:
        return self.saved.ranking(len(self.trained.vocabulary))

    def draft(self, query: Query, *, read: bool = True) -> Draft | None:
        """The saved one, or else one that is found now, if it may `read`. None for a query that is not known."""
        (word,) = self.trained.vocabulary.ids([query.name if query.is_word else ""]).tolist()
        if saved := self.saved.get(word):
            return saved
        if self.corpus and read and self.corpus.find(query).size:
            # Formats 2 and 3 saved no more of a word of one sense than that it is one.
            whole = "source" not in self.part.info and 0 <= word < len(self.saved)
            return self._drafts.get(query, lambda: self.drafter().draft(query, whole=whole))
        if word < 0:
            return None
        count, topics = int(self.trained.vocabulary.counts[word]), np.zeros(self.trained.settings.topics)
        profile = Profile(count, attestation(count), float(self.trained.capitalised[word]), topics, [], [])
        return Draft(None, [profile], 1.0, [[0]], too_few_uses=not self.corpus)

    def lemma(self, word: str) -> str:
        """The commonest form of a word of the vocabulary, as far as the language was known."""
        (number,), lemmas = self.trained.vocabulary.ids([word]), self.part.arrays["lemmas"]
        return self.trained.vocabulary.words[lemmas[number]] if 0 <= number < len(lemmas) else word

    def documents(self, numbers: list[int]) -> list[Citation]:
        if self.corpus:
            return list(map(Citation._make, self.corpus.metadata.titles_and_links(numbers)))
        return [self._titles[number] for number in numbers if number < len(self._titles)]

    @cached_property
    def _titles(self) -> list[Citation]:
        return read_documents(self.part) if self.part.files else []
