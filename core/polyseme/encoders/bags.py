"""The simplest encoder: a use is the weighted bag of the words around it."""

import hashlib
from functools import cached_property

import numpy as np

from polyseme.corpus.stream import REACH, Stream, Uses, Windows
from polyseme.encoders.base import Encoder
from polyseme.maths.vectors import distinct, evenly, largest, unit
from polyseme.storage.arrays import restore
from polyseme.text.vocabulary import Vocabulary, informativeness

_DISTANCES = np.abs(np.r_[-REACH:0, 1 : REACH + 1]).astype(np.float32)
# Rarer words' vectors are too noisy to name a sense.
COMMON_WORDS = 20_000
# Coherence is measured on a word's ten closest among so many words, and compared with that of some typical words.
_CLOSEST, _CLOSEST_AMONG, _TYPICAL_WORDS = 10, 10_000, 200
_USES_READ_AT_ONCE = 512


class Bags(Encoder):
    """Over the `stored` vectors of a global space, less its `centre`. They are unpacked as they are needed.

    `usual` is the mean reading of the corpus's ordinary words. With `attention`, a nearby word counts for more as it is
    related to the word itself, since the others tell only the use's subject.
    """

    name = "bags"
    # Bags see little but subjects, and any word's uses differ by subject.
    left_whole = 0.85

    def __init__(
        self, vocabulary: Vocabulary, stored: np.ndarray, centre: np.ndarray, usual: np.ndarray, attention: float = 0
    ) -> None:
        self.vocabulary, self.usual, self.width = vocabulary, usual, len(centre)
        self._stored, self._centre, self._attention = stored, centre, attention
        # The last row of each table answers for no word, -1.
        self._table = np.zeros((len(vocabulary) + 1, self.width), np.float32)
        self._unpacked = np.append(np.zeros(len(vocabulary), bool), True)
        self._rarities = np.append(informativeness(vocabulary.counts, vocabulary.counts.sum()), np.float32(0))
        digest = hashlib.sha256(b"".join(array.astype(np.float32).tobytes() for array in self._identifying()))
        self.id = f"{self.name} {digest.hexdigest()[:12]}"

    @property
    def fast(self) -> "Bags":
        return self

    def read(self, text: Stream, uses: Uses) -> np.ndarray:
        readings = np.empty((uses.size, self.width), np.float32)
        for first in range(0, uses.size, _USES_READ_AT_ONCE):
            windows = text.windows(uses.take(rows := slice(first, first + _USES_READ_AT_ONCE)))
            around, own = self._words_around(windows), windows.lexicon.translate(windows.own_words, self.vocabulary)
            self._unpack(np.append(around, own))
            # A word is no evidence about itself.
            readings[rows] = unit(self._read_around(around, own, (around >= 0) & (around != own[:, None])))
        return readings

    def subjects(self, means: np.ndarray) -> np.ndarray:
        return unit(means - self.usual)

    def vector_of(self, words: list[str]) -> np.ndarray:
        """Of those of the words that it knows, together; zeros if it knows none."""
        ids = (ids := self.vocabulary.ids(words))[ids >= 0]
        self._unpack(ids)
        return unit(np.sqrt(self.vocabulary.counts[ids]).astype(np.float32) @ self._table[ids])

    @cached_property
    def common_vectors(self) -> np.ndarray:
        self._unpack(np.arange(count := min(COMMON_WORDS, len(self.vocabulary))))
        return self._table[:count]

    def coherence(self, words: list[str]) -> float:
        """How alike their closest words are, as those of a month or a metal are: 0 if as usual, and at most 1."""
        if not (vector := self.vector_of(words)).any():
            return 0.0
        typical = self._typical_coherence
        return float((self._coherences(vector[None])[0] - typical) / max(1 - typical, 0.1))

    @cached_property
    def _typical_coherence(self) -> float:
        common = self.common_vectors[self.vocabulary.commonest : _CLOSEST_AMONG]
        return float(np.median(self._coherences(common[evenly(len(common), _TYPICAL_WORDS)])))

    def _coherences(self, vectors: np.ndarray) -> np.ndarray:
        common = self.common_vectors[:_CLOSEST_AMONG]
        cosines = vectors @ common.T
        closest = largest(np.where(cosines > 0.9999, -1, cosines), min(_CLOSEST, max(len(common) // 50, 1)))
        return np.linalg.norm(common[closest].mean(axis=1), axis=1)

    def _words_around(self, windows: Windows) -> np.ndarray:
        """The windows in this encoder's ids. The words that it knows close up towards the use."""
        known = (ids := windows.lexicon.translate(windows.words, self.vocabulary)) >= 0
        if len(rows := np.flatnonzero((known != (windows.words >= 0)).any(axis=1))):
            ranks = np.hstack([known[rows, :REACH], 3 - known[rows, REACH:]]).astype(np.uint8)
            ids[rows] = np.take_along_axis(ids[rows], np.argsort(ranks, axis=1, kind="stable"), axis=1)
        return ids

    def _read_around(self, around: np.ndarray, own: np.ndarray, visible: np.ndarray) -> np.ndarray:
        vectors = self._table[around]
        related = np.exp(np.float32(self._attention) * np.vecdot(vectors, self._table[own][:, None]))
        return ((self._rarities[around] * visible * related / np.sqrt(_DISTANCES))[:, None] @ vectors)[:, 0]

    def _identifying(self) -> list[np.ndarray]:
        """The centre is the mean of the vectors, so it stands for them all."""
        return [self._centre, np.array([self._attention] if self._attention else [])]

    def _unpack(self, ids: np.ndarray) -> None:
        if len(new := distinct(ids[~self._unpacked.take(ids)])):
            self._fill_tables(new)
            self._unpacked[new] = True

    def _fill_tables(self, words: np.ndarray) -> None:
        self._table[words] = unit(restore(self._stored[words], self.width) - self._centre)
