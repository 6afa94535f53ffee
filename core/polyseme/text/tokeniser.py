"""The one tokeniser, for building and for querying."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from icu4py.breakers import SentenceBreaker, WordBreaker

from polyseme.settings import TokeniserName

# Longer runs of letters are hashes, DNA or encoded attachments.
MAX_WORD_LENGTH = 60

_LOCALE = "und"
_CHARACTERS_AROUND_A_BREAK = 8
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_SURROGATE = re.compile("[\ud800-\udfff]")
# ICU keeps "Java's" and "l'eau" whole, which would scatter one word's uses over several.
_CLITIC = re.compile(r"^(?:(?:[cdjlmnst]|qu)'(?=\w\w))+|(?<=\w)(?:'s)+$")
# Soft hyphens, direction marks and byte-order marks are invisible, and ICU keeps them inside words.
_SPELLING = str.maketrans({"’": "'", **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff")})


class Token(NamedTuple):
    """A word in its folded form, and where it stands in the text."""

    word: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def _fold(segment: str, drop_clitics: bool) -> str:
    word = unicodedata.normalize("NFC", unicodedata.normalize("NFD", segment.translate(_SPELLING)).casefold())
    if drop_clitics and "'" in word:
        word = _CLITIC.sub("", word)
    return word if len(word) <= MAX_WORD_LENGTH and any(map(str.isalnum, word)) else ""


def _break_words(text: str) -> Iterable[str]:
    """ICU breaks decomposed Japanese and Korean in other places, so it is shown the composed text."""
    if unicodedata.is_normalized("NFC", text):
        return WordBreaker(text, _LOCALE)

    def decomposed_ends(pieces: Iterable[str]) -> list[int]:
        return [0, *accumulate(len(unicodedata.normalize("NFD", piece)) for piece in pieces)]

    of_characters = decomposed_ends(text)
    of_segments = decomposed_ends(WordBreaker(unicodedata.normalize("NFC", text), _LOCALE))
    ends = [bisect_left(of_characters, end) for end in of_segments]
    return [text[start:end] for start, end in pairwise(ends) if start < end]


def _break_sentences(text: str) -> list[str]:
    """In scripts with no capitals, ICU would end a sentence at each full stop of an abbreviation such as बी.जे.पी."""
    sentences: list[str] = []
    for piece in SentenceBreaker(text, _LOCALE):
        if sentences and not sentences[-1][-1].isspace():
            before, after = sentences[-1][-_CHARACTERS_AROUND_A_BREAK:], piece[:_CHARACTERS_AROUND_A_BREAK]
            if len(before) not in accumulate(map(len, _break_words(before + after))):
                sentences[-1] += piece
                continue
        sentences.append(piece)
    return sentences


@dataclass(frozen=True)
class Tokeniser:
    """`icu` finds words and sentences in any script; `whitespace` takes tokens as they are, a sentence a line."""

    name: TokeniserName = "icu"

    def fold(self, segment: str) -> str:
        """The vocabulary's form of a segment, or "" if it is no word."""
        return _fold(segment.strip(), self.name == "icu")

    def segments(self, text: str) -> Iterable[str]:
        """Words and what lies between them; joined, they are as long as the text."""
        # To ICU a narrow no-break space joins two words, while `sentences` evens it out like any other.
        text = _SURROGATE.sub("\ufffd", text).replace("\u202f", " ")
        return _break_words(text) if self.name == "icu" else re.findall(r"\S+|\s+", text)

    def sentences(self, text: str) -> list[str]:
        """The sentences, with white space evened out. For ICU a lone line break is wrapping, and ends nothing."""
        text = _SURROGATE.sub("\ufffd", text)
        if self.name == "whitespace":
            return [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        paragraphs = "\n".join(" ".join(paragraph.split()) for paragraph in _PARAGRAPH_BREAK.split(text))
        return [stripped for sentence in _break_sentences(paragraphs) if (stripped := sentence.strip())]

    def words(self, text: str) -> list[str]:
        """The folded words, in order."""
        return [word for segment in self.segments(text) if (word := self.fold(segment))]

    def tokens(self, text: str) -> list[Token]:
        """The folded words, each with its place in `text`."""
        tokens, start = [], 0
        for segment in self.segments(text):
            if word := self.fold(segment):
                tokens.append(Token(word, start, start + len(segment)))
            start += len(segment)
        return tokens
