"""Documents as one run of tokens: finding and sampling uses in it, and the words and the text around them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from polyseme.corpus.analyses import Analyses
from polyseme.corpus.lexicon import Lexicon
from polyseme.corpus.searching import search
from polyseme.text.query import Query
from polyseme.text.tokenised import DOCUMENT, GAP, MARK_BITS, PARAGRAPH, REPEAT, SENTENCE

# A use is read, and shown, with this many words on each side.
REACH = 30

_MARKS = (1 << MARK_BITS) - 1
_LENGTH_BITS = 8
_LINES_AT_ONCE = 5000
_TOKENS_AT_ONCE = 1 << 20
# Punctuation, or whatever else is no word, is shown up to this many characters beyond a line's first and last word.
_MOST_PUNCTUATION = 12
# Its multiples fall evenly between whole numbers, so the sentences that come first are spread over the whole text.
_GOLDEN_RATIO = (5**0.5 - 1) / 2

Numbers = TypeVar("Numbers", int, np.ndarray)


def code_of(place: Numbers, length: Numbers) -> Numbers:
    """A number for a line, which is the same in any query that finds it, and rises through the text."""
    return place << _LENGTH_BITS | length


class Uses(NamedTuple):
    """Each use's first token, and how many tokens it has."""

    places: np.ndarray
    lengths: np.ndarray

    @property
    def size(self) -> int:
        return len(self.places)

    @property
    def codes(self) -> np.ndarray:
        return code_of(self.places.astype(np.int64), self.lengths)

    @classmethod
    def of_codes(cls, codes: np.ndarray) -> "Uses":
        return cls(codes >> _LENGTH_BITS, codes & ((1 << _LENGTH_BITS) - 1))

    def take(self, rows: np.ndarray | slice) -> "Uses":
        return Uses(self.places[rows], self.lengths[rows])

    def batches(self, size: int) -> list["Uses"]:
        """Cuts the uses into batches of this size. There is always one, even if it is empty."""
        return [self.take(slice(first, first + size)) for first in range(0, self.size or 1, size)]


class Windows(NamedTuple):
    """The lexicon's ids (uses, 2 × reach) around each use, in the text's order, with -1 where there is no word.

    `marks` are those words', and `own_words` and `own_marks` are of each use's first token.
    """

    words: np.ndarray
    marks: np.ndarray
    own_words: np.ndarray
    own_marks: np.ndarray
    lexicon: Lexicon


class Line(NamedTuple):
    """`word` is the characters from `start` to `end` of its document, with `before` and `after` on either side."""

    document: int
    start: int
    end: int
    before: str
    word: str
    after: str


class Stream(ABC):
    """`tokens` holds each word's id above its marks. Characters are numbered through all the documents joined.

    `document_starts` has each document's first character and `document_tokens` its first token, and then the end.
    """

    lexicon: Lexicon
    tokens: np.ndarray
    document_starts: np.ndarray
    document_tokens: np.ndarray
    analyses: Analyses | None = None

    @abstractmethod
    def places_of(self, word: int) -> np.ndarray:
        """The tokens that are this word, in rising order."""

    def places_of_any(self, words: np.ndarray) -> np.ndarray:
        """The tokens that are any of these words, in rising order."""
        if len(words) == 1:
            return self.places_of(int(words[0]))
        return np.sort(np.concatenate([np.zeros(0, np.int64), *map(self.places_of, words.tolist())]))

    @abstractmethod
    def spans(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The characters at which these tokens start and end."""

    @abstractmethod
    def characters(self, start: int, end: int) -> str: ...

    def documents_of(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.document_tokens, places, side="right") - 1

    def find(self, query: Query) -> Uses:
        """The query's uses, in the text's order. Of alternatives that start at one word, the longest is taken.

        Gaps are as short as they can be, and no use runs from one sentence into the next.
        """
        return Uses(*search(self, query))

    def words_at(self, places: np.ndarray) -> np.ndarray:
        """These tokens' ids in the lexicon."""
        return (self.tokens[places] >> MARK_BITS).astype(np.int64)

    def marks(self, places: np.ndarray) -> np.ndarray:
        return (self.tokens[places] & _MARKS).astype(np.uint8)

    @cached_property
    def sentence_starts(self) -> np.ndarray:
        """Each sentence's first token, and one more for the end."""
        firsts = range(0, len(self.tokens), _TOKENS_AT_ONCE)
        starts = [n + np.flatnonzero(self.tokens[n : n + _TOKENS_AT_ONCE] & GAP >= SENTENCE) for n in firsts]
        return np.concatenate([*starts, [len(self.tokens)]])

    def sentences_of(self, places: np.ndarray) -> np.ndarray:
        return self.sentence_starts.searchsorted(places, side="right") - 1

    def windows(self, uses: Uses, reach: int = REACH, within: int = PARAGRAPH) -> Windows:
        """`within` is the weakest kind of gap that a window does not cross."""
        starts, steps = uses.places.astype(np.int64)[:, None], np.arange(reach)
        around = np.hstack([starts - reach + steps, starts + uses.lengths[:, None] + steps])
        near, own = self.tokens.take(around, mode="clip"), self.tokens[uses.places]
        marks = (near & _MARKS).astype(np.uint8)
        marks[around >= len(self.tokens)] = DOCUMENT
        opens = (marks & GAP) >= within
        # A word on the left is cut off by the gap before the word that follows it.
        opens[:, :reach] = np.column_stack([opens[:, 1:reach], (own & GAP) >= within])
        left, right = (np.logical_or.accumulate(side, 1) for side in (opens[:, reach - 1 :: -1], opens[:, reach:]))
        words = np.where(np.hstack([left[:, ::-1], right]), -1, (near >> MARK_BITS).astype(np.int32))
        return Windows(words, marks, (own >> MARK_BITS).astype(np.int32), (own & _MARKS).astype(np.uint8), self.lexicon)

    def are_near(self, uses: Uses, others: Uses, reach: int) -> np.ndarray:
        """True for each use whose sentence has one of the others within `reach` words of it."""
        inside = self.windows(uses, reach, SENTENCE).words >= 0
        starts = uses.places.astype(np.int64)
        ends = starts + uses.lengths
        edges = np.stack([starts - inside[:, :reach].sum(1), starts, ends, ends + inside[:, reach:].sum(1)])
        earlier = others.places.searchsorted(edges.astype(others.places.dtype))
        return (earlier[1] > earlier[0]) | (earlier[3] > earlier[2])

    def lines(self, uses: Uses, reach: int = REACH, within: int = PARAGRAPH) -> Iterator[Line]:
        """The text of each use's window, as it is written."""
        for batch in uses.batches(_LINES_AT_ONCE):
            inside = self.windows(batch, reach, within).words >= 0
            places = batch.places.astype(np.int64)
            last = places + batch.lengths - 1
            edges = np.stack([places - inside[:, :reach].sum(1), places, last, last + inside[:, reach:].sum(1)], 1)
            starts, ends = (side.reshape(-1, 4) for side in self.spans(edges.ravel()))
            documents = self.documents_of(places)
            bounds = self.document_starts[documents], self.document_starts[documents + 1]
            for row in np.column_stack([documents, *bounds, starts[:, :2], ends[:, 2:]]).tolist():
                yield self._line(*row)

    def _line(self, document: int, first: int, last: int, left: int, start: int, end: int, right: int) -> Line:
        origin = max(left - _MOST_PUNCTUATION, first)
        text = self.characters(origin, min(right + _MOST_PUNCTUATION, last))
        left -= _punctuation(text[: left - origin][::-1])
        right += _punctuation(text[right - origin :])
        before, after = text[left - origin : start - origin], text[end - origin : right - origin]
        return Line(document, start - first, end - first, before, text[start - origin : end - origin], after)


def sampled_rows(text: Stream, uses: Uses, most: int, *, copies: bool = True, share: float = 1.0) -> np.ndarray:
    """At most `most` rows of the uses, in rising order. A smaller sample lies within a larger one.

    All words prefer the same sentences, so a sentence that is read once serves many.
    Without `copies`, repeated sentences are left out. With a `share`, only that part of all sentences is drawn from.
    """
    rows = np.arange(uses.size) if copies else np.flatnonzero(text.marks(uses.places) & REPEAT == 0)
    if len(rows) <= most and share >= 1:
        return rows
    turns = (text.sentences_of(uses.places[rows].astype(np.int64)) + 1) * _GOLDEN_RATIO % 1
    first = np.argsort(turns, kind="stable")[:most]
    return np.sort(rows[first[turns[first] < share]])


def _punctuation(text: str) -> int:
    """How many characters at the start are neither spaces nor part of a word."""
    return next((place for place, one in enumerate(text) if one.isspace() or one.isalnum()), len(text))
