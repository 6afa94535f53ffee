"""The model's words, commonest first."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import islice, repeat

import numpy as np

from polyseme.errors import PolysemeError, UnknownWordError
from polyseme.text.query import ANYTHING
from polyseme.text.spelling import MAX_WORD_LENGTH
from polyseme.text.syntax import Parser, fold_plain
from polyseme.text.tokeniser import Tokeniser

# A word that makes up this much of the corpus counts half.
_COMMON_SHARE = 1e-3
_SUGGESTIONS = 5


def informativeness(counts: np.ndarray, total: float) -> np.ndarray:
    """Each word's weight, which is near 1 for a rare word and near 0 for the commonest."""
    return (_COMMON_SHARE / (_COMMON_SHARE + counts / total)).astype(np.float32)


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

    @cached_property
    def commonest(self) -> int:
        return commonest_words(self.counts)

    def fold(self, word: str) -> str:
        """Folds a word as the tokeniser does, but STRASSE finds straße unless there is a word strasse."""
        folded = fold_plain(word, self.tokeniser)
        return folded if folded in self._ids else self._by_case_folding.get(folded.casefold(), folded)

    @cached_property
    def _by_case_folding(self) -> dict[str, str]:
        return {word.casefold(): word for word in reversed(self.words) if not word.isascii()}

    def id(self, word: str) -> int:
        if word not in self:
            raise UnknownWordError(word, self.close_spellings(word))
        return self._ids[self.fold(word)]

    def ids(self, folded: Iterable[str]) -> np.ndarray:
        """The ids of words that are folded already, with -1 for an unknown one."""
        return np.fromiter(map(self._ids.get, folded, repeat(-1)), np.int64)

    def spell(self, ids: Iterable[int]) -> list[str]:
        return [self.words[number] for number in ids]

    def starting_with(self, prefix: str, count: int = 10) -> list[str]:
        folded = fold_plain(prefix, self.tokeniser)
        return list(islice((word for word in self.words if word.startswith(folded)), count)) if folded else []

    def close_spellings(self, word: str) -> list[str]:
        """Suggestions: a pattern's or a phrase's known words, or else the closest spellings, commonest first."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        named = self.tokeniser.words(word := word[: 4 * MAX_WORD_LENGTH])
        with suppress(PolysemeError):
            query = Parser(self.tokeniser, self._ids).query(word)
            if patterns := [term.pattern for term in query.terms if not term.is_gap and term.pattern != ANYTHING]:
                matching = (other for other in self.words if any(pattern.matches(other) for pattern in patterns))
                named = list(islice(matching, _SUGGESTIONS)) or query.words or named
        if known := [part for part in named if part in self._ids]:
            return list(dict.fromkeys(known))[:_SUGGESTIONS]
        folded = named[0] if len(named) == 1 else self.tokeniser.fold(word)
        # A slip is a letter added, dropped or changed, or two swapped. Longer words may have more.
        slips = min(1 + len(folded) // 4, 3, len(folded) - 1)
        close = process.extract(folded, self.words, scorer=OSA.distance, score_cutoff=max(slips, 0), limit=None)
        return [other for other, *_ in sorted(close, key=lambda found: found[1:])[:_SUGGESTIONS]]
