"""Texts that are not the model's own, read in memory exactly as its corpus was."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from polyseme.corpus.lexicon import Lexicon
from polyseme.corpus.stream import Stream, Uses
from polyseme.text.context import Context
from polyseme.text.tokenised import MARK_BITS, tokenise
from polyseme.text.tokeniser import Tokeniser


class NewText(Stream):
    def __init__(self, texts: Sequence[str], tokeniser: Tokeniser) -> None:
        words, tokens, marks, self._starts, self._ends = tokenise(texts, tokeniser)
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
        self._ids = np.argsort(order)[tokens]
        self.lexicon = Lexicon.of(map(words.__getitem__, order), np.bincount(self._ids, minlength=len(words)))
        self.tokens = self._ids << MARK_BITS | marks
        self.document_starts = np.array([0, *accumulate(map(len, texts))])
        self.document_tokens = self._starts.searchsorted(self.document_starts)
        self._text = "".join(texts)

    def places_of(self, word: int) -> np.ndarray:
        return np.flatnonzero(self._ids == word)

    def places_of_any(self, words: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isin(self._ids, words))

    def spans(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._starts[places], self._ends[places]

    def characters(self, start: int, end: int) -> str:
        return self._text[start:end]

    def tokens_within(self, documents: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Uses:
        """The tokens that overlap each of these stretches of characters."""
        first = np.searchsorted(self._ends, self.document_starts[documents] + starts, side="right")
        return Uses(first, np.searchsorted(self._starts, self.document_starts[documents] + ends) - first)


def uses_in(contexts: Sequence[Context], tokeniser: Tokeniser, most: int) -> tuple[NewText, Uses, np.ndarray]:
    """The contexts as one text, the first `most` occurrences in each, and the number of each one's context."""
    # Append a dummy word, so that every occurrence has a token after it.
    text = NewText([*(context.text for context in contexts), "x"], tokeniser)

    def find(tokens: list[tuple[int, int, int]]) -> Uses:
        return text.tokens_within(*np.array(tokens, np.int64).reshape(-1, 3).T)

    found = [(n, *one.tokens[place][1:]) for n, one in enumerate(contexts) for place in one.positions[:most]]
    blanks = [(n, start, end) for n, one in enumerate(contexts) for word, start, end in one.tokens if not word]
    text.tokens[find(blanks).places] |= -1 << MARK_BITS
    uses = find(found)
    return text, uses.take(uses.lengths > 0), np.array([number for number, *_ in found], np.int64)[uses.lengths > 0]
