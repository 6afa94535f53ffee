"""The model's words, commonest first."""

import difflib
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

import numpy as np

from polyseme.errors import UnknownWordError
from polyseme.text.spelling import MAX_WORD_LENGTH
from polyseme.text.tokeniser import Tokeniser


def commonest_words(counts: np.ndarray) -> int:
    """How many words, from counts in falling order, make up half the text; but only a few. They are mostly grammar."""
    return int((np.cumsum(counts[: min(200, -(-len(counts) // 50))]) < 0.5 * counts.sum()).sum())


class Vocabulary:
    """A word's id is its place in `words`. Methods that take one word take it as people type it."""

    def __init__(self, words: list[str], counts: np.ndarray, tokeniser: Tokeniser) -> None:
        self.words = words
        self.counts = counts
        self.tokeniser = tokeniser
        self._ids = dict(zip(words, range(len(words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.fold(word) in self._ids

    def fold(self, word: str) -> str:
        """As the tokeniser does; but STRASSE finds straße, unless there is a word strasse."""
        folded = self.tokeniser.fold(word)
        return folded if folded in self._ids else self._by_case_folding.get(folded.casefold(), folded)

    @cached_property
    def _by_case_folding(self) -> dict[str, str]:
        return {word.casefold(): word for word in reversed(self.words) if not word.isascii()}

    def id(self, word: str) -> int:
        if word not in self:
            raise UnknownWordError(word, self.close_spellings(word))
        return self._ids[self.fold(word)]

    def ids(self, folded: Iterable[str]) -> np.ndarray:
        """Of words that are folded already; -1 for an unknown one."""
        return np.array([self._ids.get(word, -1) for word in folded], np.int64)

    def spell(self, ids: Iterable[int]) -> list[str]:
        return [self.words[number] for number in ids]

    def starting_with(self, prefix: str, count: int = 10) -> list[str]:
        folded = self.tokeniser.fold(prefix)
        return list(islice((word for word in self.words if word.startswith(folded)), count)) if folded else []

    def close_spellings(self, word: str, count: int = 5) -> list[str]:
        """For a phrase, its known words; otherwise words spelt alike."""
        if known := [part for part in self.tokeniser.words(word[: 4 * MAX_WORD_LENGTH]) if part in self._ids]:
            return list(dict.fromkeys(known))[:count]
        folded = self.tokeniser.fold(word)
        letters = set(folded)
        candidates = [
            other for other in self.words if abs(len(other) - len(folded)) <= 2 and len(letters.difference(other)) <= 2
        ]
        close = difflib.get_close_matches(folded, candidates, 3 * count, cutoff=0.5 if len(folded) < 4 else 0.7)
        alike = {other: round(difflib.SequenceMatcher(None, folded, other).ratio(), 1) for other in close}
        return sorted(close, key=lambda other: (-alike[other], self._ids[other]))[:count]
