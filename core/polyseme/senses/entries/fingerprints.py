"""Hashes of the words around each use, and of whole documents. They are stored, so they must never change."""

import hashlib
import zlib
from typing import NamedTuple

import numpy as np

from polyseme.corpus.kept import Corpus
from polyseme.corpus.stream import Uses
from polyseme.text.tokenised import DOCUMENT, MARK_BITS

# How many words to the left and to the right of a use each of its hashes covers.
NEAR, LEFT, RIGHT, WIDE, ONLY_LEFT, ONLY_RIGHT = range(6)
_SPANS = ((5, 5), (12, 2), (2, 12), (40, 40), (12, 0), (0, 12))
_REACH = 40
_SKETCH_SIZE = 16
_USES_AT_ONCE = 20_000


class DocumentPrint(NamedTuple):
    """`words` changes with any word. `sketch` has the smallest hashes of its three-word runs, and changes little."""

    words: int
    sketch: tuple[int, ...]

    def likeness(self, other: "DocumentPrint") -> float:
        """An estimate of the share of their runs of three words that both have."""
        smallest = sorted({*self.sketch, *other.sketch})[:_SKETCH_SIZE]
        return sum(run in self.sketch and run in other.sketch for run in smallest) / max(len(smallest), 1)


class Fingerprints:
    """Of folded words, so spaces, punctuation and letter case do not count."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        # The last entry answers for no word, -1. A 0 elsewhere is a word that has not been hashed yet.
        self._words = np.append(np.zeros(len(corpus.lexicon), np.uint64), np.uint64(1))
        self._documents: dict[int, DocumentPrint] = {}

    def around(self, uses: Uses) -> np.ndarray:
        """(uses, spans)."""
        offsets = np.r_[-_REACH:0, 1 : _REACH + 1]
        inside = np.array([(offsets >= -left) & (offsets <= right) for left, right in _SPANS]).T
        factors = _mixed(np.arange(1, len(offsets) + 1))[:, None] * inside.astype(np.uint64)
        hashes = np.empty((uses.size, len(_SPANS)), np.uint64)
        for first in range(0, uses.size, _USES_AT_ONCE):
            batch = uses.take(rows := slice(first, first + _USES_AT_ONCE))
            windows = self._corpus.windows(batch, _REACH, DOCUMENT)
            own = _mixed(self._hashed(windows.own_words) + batch.lengths.astype(np.uint64))
            hashes[rows] = _mixed(self._hashed(windows.words) @ factors + own[:, None])
        return hashes

    def document(self, number: int) -> DocumentPrint:
        if number not in self._documents:
            first, end = self._corpus.document_tokens[number : number + 2]
            words = self._hashed(self._corpus.tokens[first:end] >> MARK_BITS)
            runs = (_mixed(_mixed(words[:-2]) + 3 * words[1:-1] + 5 * words[2:]) >> 32).astype(np.uint32)
            sketch = np.unique(np.sort(runs)[: 20 * _SKETCH_SIZE])[:_SKETCH_SIZE]
            self._documents[number] = DocumentPrint(_digest(words.astype("<u8").tobytes()), tuple(sketch.tolist()))
        return self._documents[number]

    def metadata(self, documents: np.ndarray) -> np.ndarray:
        """A hash of each document's values, which tells apart documents that have the same text."""
        metadata = self._corpus.metadata
        columns = [metadata[name].array.take(documents).astype(str) for name in sorted(metadata.columns)]
        rows = zip(*columns, strict=True) if columns else [()] * len(documents)
        return np.array([_digest(ascii(list(map(str, row))).encode()) for row in rows], np.uint64)

    def _hashed(self, ids: np.ndarray) -> np.ndarray:
        if len(new := np.unique(ids[self._words[ids] == 0])):
            spelt = self._corpus.lexicon.spell(new)
            self._words[new] = _mixed(np.array([zlib.crc32(word.encode()) + 2 for word in spelt]))
        return self._words[ids]


def _mixed(numbers: np.ndarray) -> np.ndarray:
    """SplitMix64's finaliser."""
    numbers = numbers.astype(np.uint64)
    numbers = (numbers ^ (numbers >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    numbers = (numbers ^ (numbers >> 27)) * np.uint64(0x94D049BB133111EB)
    return numbers ^ (numbers >> 31)


def _digest(content: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), "little")
