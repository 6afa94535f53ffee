"""The senses part: a reader, how it sees the corpus, and the senses that it found for the vocabulary."""

import weakref
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.encoders.reader import Reader
from polyseme.encoders.readers import reader_from
from polyseme.senses.describing.found import Found
from polyseme.senses.finding.clustering import Calibration
from polyseme.senses.finding.finder import Finder
from polyseme.senses.finding.saved import SavedSenses, unarchived
from polyseme.senses.finding.saved_trees import saved_tree
from polyseme.senses.ranking import Ranking
from polyseme.spaces.trained import Document, Trained, read_documents
from polyseme.storage.folder import Part
from polyseme.text.query import Query

_QUERIES_KEPT = 16


class SensesPart:
    """Shared by every view of a model, since it knows nothing of a user's entries."""

    def __init__(self, part: Part, trained: Trained, corpus: Corpus | None) -> None:
        self.part, self.trained, self.corpus = part, trained, corpus
        self.calibration = Calibration(np.array(part.arrays["usual"]), **part.info["calibration"])
        # A cache of a bound method would hold the part in a cycle, and keep its files mapped after their last use.
        unowned = weakref.proxy(self)
        self.finder = lru_cache(_QUERIES_KEPT)(partial(SensesPart._finder, unowned))
        self.found = lru_cache(4 * _QUERIES_KEPT)(partial(SensesPart._found, unowned))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return SensesPart, (self.part, self.trained, self.corpus)

    @cached_property
    def encoder(self) -> Reader:
        """The model's fast one."""
        return reader_from(self.part, self.trained)

    @cached_property
    def saved(self) -> SavedSenses:
        return SavedSenses(self._arrays, self.calibration.usual)

    @cached_property
    def ranking(self) -> Ranking:
        arrays, ranking = self._arrays, Ranking.of_whole_words(len(self.trained.vocabulary))
        for own, name in zip(ranking, ("scores", "scores_without_names", "senses_of_words"), strict=True):
            own[: len(arrays[name])] = arrays[name]
        return ranking._replace(sense_counts=ranking.sense_counts.clip(1))

    @cached_property
    def shared_words(self) -> np.ndarray:
        """For each of the reader's common words, its id in the model's vocabulary, or -1."""
        common = len(self.encoder.common_vectors)
        if self.encoder.vocabulary is self.trained.vocabulary:
            return np.arange(common)
        return self.trained.vocabulary.ids(self.encoder.vocabulary.words[:common])

    def drafted_by(self, query: Query) -> str:
        """The id of the encoder that found the query's saved senses."""
        (word,), closely = self.trained.vocabulary.ids([query.name]), self._arrays.get("read_closely", ())
        return self.part.info["pretrained"] if query.is_word and word in closely else self.encoder.id

    def lemma(self, word: str) -> str:
        """The commonest form of a word of the vocabulary, as far as the language was known."""
        (number,), lemmas = self.trained.vocabulary.ids([word]), self.part.arrays["lemmas"]
        return self.trained.vocabulary.words[lemmas[number]] if 0 <= number < len(lemmas) else word

    def documents(self, numbers: list[int]) -> list[Document]:
        if self.corpus:
            return list(map(Document._make, self.corpus.metadata.titles_and_links(numbers)))
        return [self._titles[number] for number in numbers if number < len(self._titles)]

    @cached_property
    def _arrays(self) -> dict[str, np.ndarray]:
        return self.part.arrays | unarchived(self.part.files)

    @cached_property
    def _titles(self) -> list[Document]:
        return read_documents(self.part) if self.part.files else []

    def _word(self, query: Query) -> int:
        return int(self.trained.vocabulary.ids([query.name])[0]) if query.is_word else -1

    def _finder(self, query: Query) -> Finder:
        assert self.corpus
        about = self.corpus, self.trained, self.encoder, self.calibration, self.part.arrays["lemmas"]
        return Finder(*about, query, self.saved.left_whole(word := self._word(query)), saved_tree(self._arrays, word))

    def _found(self, query: Query) -> Found | None:
        """None for a query that does not occur or, with no text, was not saved."""
        if 0 <= (word := self._word(query)) < len(self.saved) and not self.saved.left_whole(word):
            saved = self.saved[word]
            return self.finder(query).completed(saved) if saved.sketch and self.corpus else saved
        return self.finder(query).find() if self.corpus and self.finder(query).uses.size else None
