"""The simplest fast encoder: a use is the weighted bag of the words around it."""

import hashlib
from functools import cached_property

import numpy as np

from polyseme.corpus.stream import REACH, Stream, Uses, Windows
from polyseme.encoders.evidence import informativeness
from polyseme.maths.compiling import has_kernel
from polyseme.maths.nearest import Candidates
from polyseme.maths.vectors import aligned_zeros, distinct, unit
from polyseme.storage.encoding import restore
from polyseme.text.query import Query
from polyseme.text.vocabulary import Vocabulary

# Substitutes are sought among this many of the commonest words.
SUBSTITUTES = 10_000
DISTANCES = np.abs(np.r_[-REACH:0, 1 : REACH + 1]).astype(np.float32)

# Reading so many uses with the kernels saves more time than it takes to load them.
USES_WORTH_COMPILING = 100_000

# A kernel may read this many numbers beyond the end of a word's vector.
OVERRUN = 64

# So few that their words' vectors stay in the processor's cache.
_USES_POOLED_AT_ONCE = 24
_USES_READ_AT_ONCE = 4096
_WORDS_LEARNT_AT_ONCE = 1024


class Reader:
    """Over the `stored` vectors of a global space, less its `centre`. They are unpacked as they are needed."""

    # Whether a reading points to the words that would fit the use's place.
    guesses = False
    name = "bags"
    rough = False

    def __init__(self, vocabulary: Vocabulary, stored: np.ndarray, centre: np.ndarray) -> None:
        self.vocabulary, self.stored, self.centre, self.width = vocabulary, stored, centre, len(centre)
        # The last row of each table answers for no word, -1.
        self.table = aligned_zeros(len(vocabulary) + OVERRUN, self.width)
        self._unpacked = np.append(np.zeros(len(vocabulary), bool), True)
        self.weights_of_words = np.append(informativeness(vocabulary.counts, vocabulary.counts.sum()), np.float32(0))

    @cached_property
    def id(self) -> str:
        digest = hashlib.sha256(b"".join(array.astype(np.float32).tobytes() for array in self._identifying()))
        return f"{self.name} {digest.hexdigest()[:12]}"

    def read(self, text: Stream, uses: Uses, query: Query) -> np.ndarray:
        readings, own = np.empty((uses.size, self.width), np.float32), self.own_words(query)
        for first in range(0, uses.size, _USES_READ_AT_ONCE):
            rows = slice(first, first + _USES_READ_AT_ONCE)
            readings[rows] = self.read_around(self.words_around(text.windows(uses.take(rows))), own)
        return readings

    def own_words(self, query: Query) -> list[int]:
        """The ids of the query's words, which are hidden when its uses are read."""
        return [word for word in self.vocabulary.ids(query.single_words).tolist() if word >= 0]

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        self.unpack(ids)
        return self.table[ids]

    @cached_property
    def common_vectors(self) -> np.ndarray:
        """Of the words that are common enough to be trusted."""
        count = min(2 * SUBSTITUTES, len(self.vocabulary))
        self.unpack(np.arange(count))
        return self.table[:count]

    @cached_property
    def substitutes(self) -> Candidates:
        return Candidates(self.common_vectors[:SUBSTITUTES])

    @has_kernel
    def words_around(self, windows: Windows) -> np.ndarray:
        """The windows in this reader's ids. The words that it knows close up towards the use."""
        known = (ids := windows.lexicon.translate(windows.words, self.vocabulary)) >= 0
        if len(rows := np.flatnonzero((known != (windows.words >= 0)).any(axis=1))):
            ranks = np.hstack([known[rows, :REACH], 3 - known[rows, REACH:]]).astype(np.uint8)
            ids[rows] = np.take_along_axis(ids[rows], np.argsort(ranks, axis=1, kind="stable"), axis=1)
        return ids

    def read_around(self, around: np.ndarray, own: list[int]) -> np.ndarray:
        """A unit vector for each row of `words_around`, or zeros if it has no word but the `own` ones."""
        weights = self.weights_of_words[around] * others(around, own) / np.sqrt(DISTANCES)
        return unit(self._pool(around, weights[:, None])[:, 0])

    def unpack(self, ids: np.ndarray) -> None:
        """Fills these words' rows of the tables."""
        new = distinct(ids[~self._unpacked.take(ids)])
        for first in range(0, len(new), _WORDS_LEARNT_AT_ONCE):
            self._learn(new[first : first + _WORDS_LEARNT_AT_ONCE])
        self._unpacked[new] = True

    def _identifying(self) -> list[np.ndarray]:
        """The centre is the mean of the vectors, so it stands for them all."""
        return [self.centre]

    def _pool(self, around: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(uses, heads, d): the words' vectors, summed under `weights` (uses, heads, words)."""
        self.unpack(around)
        pooled = np.empty((*weights.shape[:2], self.width), np.float32)
        for first in range(0, len(around), _USES_POOLED_AT_ONCE):
            rows = slice(first, first + _USES_POOLED_AT_ONCE)
            np.matmul(weights[rows], self.table.take(around[rows], axis=0, mode="wrap"), out=pooled[rows])
        return pooled

    def _learn(self, words: np.ndarray) -> None:
        self.table[words] = unit(restore(self.stored[words], self.width) - self.centre)


def others(around: np.ndarray, own: list[int]) -> np.ndarray:
    """A word is no evidence about itself."""
    mask = around >= 0
    for word in own:
        mask &= around != word
    return mask
