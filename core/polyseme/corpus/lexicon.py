"""Every word of a text, however rare, in code-point order. It is searched in its mapped file."""

from bisect import bisect_left
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.maths.deferred import pa, pc
from polyseme.maths.vectors import distinct
from polyseme.storage.arrays import compact, pack_lines
from polyseme.storage.recent import Recent
from polyseme.text.ordering import alphabetical_ranks
from polyseme.text.query import Pattern
from polyseme.text.vocabulary import Vocabulary

_NOT_LOOKED_UP = -2
_PATTERNS_KEPT = 64


class Lexicon:
    """Word `n` is the line of `packed` that starts at `offsets[n]`, and occurs `counts[n]` times."""

    def __init__(self, packed: np.ndarray, offsets: np.ndarray, counts: np.ndarray) -> None:
        self.packed, self.offsets, self.counts, self._bytes = packed, offsets, counts, packed.data
        self._translations: WeakKeyDictionary[Vocabulary, np.ndarray] = WeakKeyDictionary()
        self._matches = Recent[np.ndarray](_PATTERNS_KEPT)

    @classmethod
    def of(cls, sorted_words: Iterable[str], counts: np.ndarray) -> "Lexicon":
        packed = pack_lines(sorted_words)
        return cls(packed, compact(np.append(0, np.flatnonzero(packed == ord("\n")) + 1)), compact(counts))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._bytes[self.offsets[number] : self.offsets[number + 1] - 1], "utf-8")

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.id(word) >= 0

    def id(self, word: str) -> int:
        """The id of a folded word, or -1 if it does not occur."""
        place = bisect_left(self, word)
        return place if place < len(self) and self[place] == word else -1

    def spell(self, ids: np.ndarray) -> list[str]:
        spans = zip(self.offsets[ids].tolist(), self.offsets[ids + 1].tolist(), strict=True)
        return [str(self._bytes[start : end - 1], "utf-8") for start, end in spans]

    def starting_with(self, prefix: str) -> range:
        return range(bisect_left(self, prefix), bisect_left(self, prefix + "\U0010ffff"))

    def matching(self, pattern: Pattern) -> np.ndarray:
        """The ids of the words that match, in rising order."""
        if pattern.literal is not None:
            return self.ids([pattern.literal])
        return self._matches.get(pattern, lambda: self._scan(pattern))

    def ids(self, words: Iterable[str]) -> np.ndarray:
        """The ids of those of the words that occur, in rising order."""
        return np.array(sorted({self.id(word) for word in words} - {-1}), np.int64)

    def alphabetical_ranks(self, ids: np.ndarray, language: str) -> np.ndarray:
        """Numbers, in the shape of `ids`, that sort as the words do in this language. -1, for no word, stays."""
        present = np.unique(ids[ids >= 0]).astype(np.int64)
        ranks = np.full(len(self) + 1, -1, np.int32)
        ranks[present] = alphabetical_ranks(self.spell(present), language)
        return ranks[ids]

    def _scan(self, pattern: Pattern) -> np.ndarray:
        within = self.starting_with(pattern.prefix)
        if not within or pattern.text == f"{pattern.prefix}*":
            return np.arange(within.start, within.stop)
        offsets = self.offsets[within.start : within.stop + 1].astype(np.int64)
        lines = pa.LargeStringArray.from_buffers(len(within), pa.py_buffer(offsets), pa.py_buffer(self.packed))
        found = pc.match_substring_regex(lines, f"^{pattern.regex}\n")
        return within.start + np.array(pc.indices_nonzero(found).to_pylist(), np.int64)

    def translate(self, ids: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
        """The same words' ids in the vocabulary. -1 is no word, or one that it lacks."""
        if (table := self._translations.get(vocabulary)) is None:
            table = self._translations[vocabulary] = np.append(np.full(len(self), _NOT_LOOKED_UP), -1).astype(np.int32)
        if (found := table.take(ids)).min(initial=0) == _NOT_LOOKED_UP:
            new = distinct(ids[found == _NOT_LOOKED_UP])
            table[new] = vocabulary.ids(self.spell(new))
            return table.take(ids)
        return found

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, ...]]:
        return Lexicon, (self.packed, self.offsets, self.counts)
