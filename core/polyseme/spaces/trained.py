"""The trained part, which is everything that needed the corpus, and the function words that it shows."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from polyseme.maths.deferred import pa, pq
from polyseme.settings import Training
from polyseme.spaces.topic_model import TopicModel
from polyseme.storage.arrays import unpack_lines
from polyseme.storage.folder import Part
from polyseme.text.tokeniser import Tokeniser
from polyseme.text.vocabulary import Vocabulary

# One of the commonest words is grammar if its use over the topics diverges from all text's by less than this, in nats.
EVENLY_SPREAD = 0.1


class Citation(NamedTuple):
    title: str
    url: str


class Example(NamedTuple):
    """A sentence and its source. `span` says where the word stands in it, if that is known."""

    sentence: str
    document: Citation
    span: tuple[int, int] | None = None


class Trained:
    """A *pair* is a (word, topic) that has a topic vector. Pairs are numbered by word, then by topic."""

    def __init__(self, part: Part) -> None:
        self._part = part
        arrays = part.arrays
        self.id: str = part.info["id"]
        self.corpus: dict[str, Any] = part.info["corpus"]
        self.settings = Training(**part.info["training"])
        tokeniser = Tokeniser(self.settings.tokeniser, self.settings.language, part.info["tokeniser_version"])
        self.vocabulary = Vocabulary(unpack_lines(arrays["words"]), arrays["counts"], tokeniser)
        self.topic_model = TopicModel(arrays["dictionary"], arrays["log_weights"], tuple(self.corpus["groups"]))
        self.capitalised = arrays["capitalised"]
        self.held_out = arrays["held_out"]
        self.topic_use = arrays["topic_use"]
        self.stored_global_vectors = arrays["global_vectors"]
        self.stored_topic_vectors = arrays["topic_vectors"]
        self.pair_offsets = arrays["pair_offsets"]
        self.pair_topics = arrays["pair_topics"]
        self.pair_counts = arrays["pair_counts"]
        self.pair_shares = arrays["pair_shares"]
        self.pair_capitalised = arrays["pair_capitalised"]

    @cached_property
    def pair_words(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.vocabulary), dtype=np.int32), np.diff(self.pair_offsets))

    @cached_property
    def topics(self) -> np.ndarray:
        """The topics that have a space; the others were too small."""
        return np.flatnonzero(np.bincount(self.pair_topics))

    @cached_property
    def shared_words(self) -> np.ndarray:
        """The words that every space has, commonest first."""
        return np.flatnonzero(np.diff(self.pair_offsets) == max(len(self.topics), 1))

    def pairs_of(self, word: int) -> np.ndarray:
        return np.arange(int(self.pair_offsets[word]), int(self.pair_offsets[word + 1]))

    def pairs_in(self, topic: int) -> np.ndarray:
        return np.flatnonzero(self.pair_topics == topic)

    def words_in(self, topic: int) -> np.ndarray:
        """A mask of the words that have a vector in this topic."""
        return np.bincount(self.pair_words[self.pairs_in(topic)], minlength=len(self.vocabulary)) > 0

    def shared_pairs(self, words: np.ndarray) -> np.ndarray:
        """The pairs (topics that have a space, words) of some words that every space has."""
        return self.pair_offsets[words].astype(np.int64) + np.arange(len(self.topics))[:, None]

    def top_words(self, count: int) -> list[str]:
        """Each topic's top words, with commas between them."""
        return [", ".join(self.vocabulary.spell(words)) for words in self.topic_model.top_words(count)]

    def documents_of_pair(self, pair: int) -> list[Citation]:
        """The documents that use the pair's word most in its topic."""
        return self._titled(self._part.arrays["pair_documents"][pair])

    def documents_of_topic(self, topic: int) -> list[Citation]:
        return self._titled(self._part.arrays["topic_documents"][topic])

    def _titled(self, numbers: np.ndarray) -> list[Citation]:
        """These documents' citations. A model whose text was left out may have kept no titles."""
        return [self._documents[number] for number in numbers.tolist() if 0 <= number < len(self._documents)]

    @property
    def has_examples(self) -> bool:
        """Whether this part keeps sentences, as only format 1 did."""
        return len(self._part.arrays.get("example_documents", ())) > 0

    def examples_of_pair(self, pair: int) -> list[Example]:
        arrays = self._part.arrays
        if not self.has_examples:
            return []
        return [
            Example(
                arrays["example_text"][slice(*arrays["example_offsets"][number : number + 2])].tobytes().decode(),
                self._documents[arrays["example_documents"][number]],
            )
            for number in arrays["pair_examples"][pair].tolist()
            if number >= 0
        ]

    @cached_property
    def _documents(self) -> list[Citation]:
        return read_documents(self._part)


def read_documents(part: Part) -> list[Citation]:
    table = pq.ParquetFile(pa.BufferReader(part.files["documents.parquet"])).read(use_threads=False)
    return list(map(Citation, table["title"].to_pylist(), table["url"].to_pylist()))


def are_grammar(trained: Trained, words: np.ndarray) -> np.ndarray:
    """A mask of the function words. They occur in every kind of context, and so would be split by subject."""
    grammar = words < trained.vocabulary.commonest
    for place in np.flatnonzero(grammar):
        pairs, usual = trained.pairs_of(words[place]), trained.topic_use / trained.topic_use.sum()
        shares = trained.pair_shares[pairs].astype(np.float64).clip(1e-9)
        grammar[place] = shares @ np.log(shares / usual[trained.pair_topics[pairs]]) < EVENLY_SPREAD
    return grammar
