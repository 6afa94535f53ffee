"""The lemmas and tags that a corpus gives its words, each with its place in the text."""

import re
import sys
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# How many characters of text, that no word accounts for, `located` can pass over.
LONGEST_GAP = 200
# What taggers write where they have no lemma or tag.
NOT_GIVEN = dict.fromkeys(("_", "__UNDEF__", "<unknown>", "@card@", "@ord@", "[number]", "[url]", "-PRON-"), "")

TokenSpan = tuple[int, int, str, str]  # start, end, lemma and tag

# Sketch Engine's "lempos", such as bank-n.
PART_OF_SPEECH = re.compile(r"(?<=.)-[a-z]$")


class TaggedWord(NamedTuple):
    """A word as an annotated file lists it. A lemma or tag that is not given is ""."""

    form: str
    lemma: str = ""
    tag: str = ""


@dataclass(frozen=True)
class Tokens:
    """Token `n` is `text[starts[n]:ends[n]]`. They are in order, and do not overlap. Some have a lemma or a tag."""

    starts: Sequence[int] = field(default=(), hash=False)
    ends: Sequence[int] = field(default=(), hash=False)
    lemmas: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()

    @classmethod
    def of(cls, spans: Iterable[TokenSpan]) -> "Tokens":
        kept = [(start, end, NOT_GIVEN.get(lemma, lemma), NOT_GIVEN.get(tag, tag)) for start, end, lemma, tag in spans]
        if not any(span[2] or span[3] for span in kept):
            return NO_TOKENS
        starts, ends, lemmas, tags = zip(*kept, strict=True)
        return cls(array("i", starts), array("i", ends), tuple(map(sys.intern, lemmas)), tuple(map(sys.intern, tags)))

    def __len__(self) -> int:
        return len(self.starts)

    def __iter__(self) -> Iterator[TokenSpan]:
        return zip(self.starts, self.ends, self.lemmas, self.tags, strict=True)

    def within(self, start: int, end: int) -> "Tokens":
        """The tokens that begin in `text[start:end]`, counted from `start`."""
        if not self or (start == 0 and self.ends[-1] <= end):
            return self
        return Tokens.of(
            (self.starts[at] - start, min(self.ends[at], end) - start, self.lemmas[at], self.tags[at])
            for at in range(bisect_left(self.starts, start), bisect_left(self.starts, end))
        )

    def words(self, text: str) -> list[TaggedWord]:
        return [TaggedWord(text[start:end], lemma, tag) for start, end, lemma, tag in self]


NO_TOKENS = Tokens()


def located(words: Sequence[TaggedWord], text: str, offset: int = 0) -> Iterator[TokenSpan]:
    """Each word's place in `text`, plus `offset`. A word that the text does not have is left out."""
    at = 0
    for number, (form, lemma, tag) in enumerate(words, 1):
        start = text.find(form, at, at + LONGEST_GAP + len(form)) if form else -1
        if start < 0:
            continue
        end = start + len(form)
        if start > at and not text[at:start].isspace():
            # The text has something that the words lack. This is the place only if the next word follows it.
            following = words[number].form if number < len(words) else ""
            if not text[end : end + LONGEST_GAP].lstrip().startswith(following):
                continue
        at = end
        yield start + offset, end + offset, lemma, tag


class TokenColumns:
    """Which of a word's annotations is its lemma and which its tag, in files that do not say.

    `sample` has a row for each word: its form, and then its annotations. Columns count from 1, and 0 is none.
    """

    def __init__(self, sample: Sequence[Sequence[str]], lemma: int | None = None, tag: int | None = None) -> None:
        self._rows = [cells for cells in sample if cells[0][:1].isalpha()]
        others = range(2, max(map(len, self._rows), default=0) + 1)
        like_the_words = filter(self._is_like_the_words, others)
        self.lemma = max(like_the_words, key=self._merit, default=0) if lemma is None else lemma
        unused = (column for column in others if column != self.lemma)
        self.tag = next(filter(self._holds_tags, unused), 0) if tag is None else tag
        self._strips_lempos = self._is_lempos(self.lemma)

    def word(self, cells: Sequence[str]) -> TaggedWord:
        lemma = cells[self.lemma - 1] if 0 < self.lemma <= len(cells) else ""
        tag = cells[self.tag - 1] if 0 < self.tag <= len(cells) else ""
        if self._strips_lempos:
            lemma = PART_OF_SPEECH.sub("", lemma)
        return TaggedWord(cells[0], lemma, tag)

    def _pairs(self, column: int) -> list[tuple[str, str]]:
        return [(cells[0].casefold(), cells[column - 1].casefold()) for cells in self._rows if len(cells) >= column > 0]

    def _is_like_the_words(self, column: int) -> bool:
        return 2 * sum(form[:2] == other[:2] for form, other in self._pairs(column)) >= len(self._rows)

    def _merit(self, column: int) -> tuple[bool, bool, int]:
        """Lemmas differ from the words more than a respelling does, and plain ones are better than lempos."""
        changed = sum(form != other for form, other in self._pairs(column))
        return changed > 0, not self._is_lempos(column), changed

    def _is_lempos(self, column: int) -> bool:
        return 2 * sum(bool(PART_OF_SPEECH.search(other)) for _, other in self._pairs(column)) > len(self._rows)

    def _holds_tags(self, column: int) -> bool:
        """Whether the column holds tags. Numbers are positions or heads, and do not count."""
        tags = [other for _, other in self._pairs(column) if other[:1].isalpha()]
        return 2 * len(tags) > len(self._rows) and not self._is_like_the_words(column)
