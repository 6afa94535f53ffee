"""The one tokeniser, for building and for querying."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from icu4py.breakers import SentenceBreaker, WordBreaker

from polyseme.settings import TokeniserName
from polyseme.text.masking import FILLER, encodable, even_spaces, mask_markup
from polyseme.text.scripts import FILLED_GAP, LINE_BREAK, close_gaps
from polyseme.text.spelling import Spelling, spell

# A model is queried through the version that built it, so a change to what counts as a word needs a new one.
VERSION = 4

_ANY_LANGUAGE = "und"
_CHARACTERS_AROUND_A_BREAK = 8
# ICU's lists of abbreviations lack "Dr.", "St." and most initials.
_TITLE_OR_INITIAL = re.compile(r"(?<![\w.])[^\W\d_]{1,2}\. +$")
# These languages write an ordinal number with a full stop, as in "am 3. Oktober". A year has four digits.
_DOTTED_ORDINALS = {"bs", "cs", "da", "de", "et", "eu", "fi", "fo", "hr", "hu", "is", "lb", "lv", "nb", "nn", "no"}
_DOTTED_ORDINALS |= {"pl", "sk", "sl", "sr", "tr"}
_ORDINAL = re.compile(r"(?<![\w.,:])(?:\d{1,3}|\d\d?\.\d\d?|[IVX]{2,5})\. +$")
# "z. B.", "u. a." and "i. e.", seen from the first full stop and from the second.
_LETTER = re.compile(r"(?<![\w.'’])[^\W\d_]\. $")
_NEXT_LETTER = re.compile(r"[^\W\d_]\.")
_TWO_LETTERS = re.compile(r"(?<![\w.])[^\W\d_]\. [^\W\d_]\. +$")
# In German, a capital often follows an abbreviation. ICU's list lacks these, which never end a sentence.
_GERMAN_ABBREVIATION = re.compile(r"(?<![\w.])(?:bzw|bspw|ca|evtl|ggf|inkl|sog|d\.h|u\.a|v\.a)\. +$", re.IGNORECASE)


class Token(NamedTuple):
    """A word in its folded form, and where it stands in the text."""

    word: str
    start: int
    end: int


@dataclass(frozen=True)
class Tokeniser:
    """`icu` finds words and sentences in any script; `whitespace` takes tokens as they are, a sentence a line."""

    name: TokeniserName = "icu"
    language: str = ""
    version: int = VERSION

    def fold(self, word: str) -> str:
        """The vocabulary's form of a word as it is written, or "" if it is no word."""
        if not self._reads_markup:
            return self.spelling(word.strip()).word
        # A space stays, or "take off" would be the word "takeoff".
        return " ".join(filter(None, (self.spelling(piece).word for piece in self._masked(word).split())))

    def spelling(self, segment: str) -> Spelling:
        return spell(segment, self.name == "whitespace", self.version, self.language)

    def prepared(self, text: str) -> str:
        """The text as `segments` and `sentence_ends` take it, with its length unchanged."""
        text = encodable(text)
        if self.name == "whitespace":
            return text
        return even_spaces(self._masked(text) if self._reads_markup else text)

    def segments(self, prepared: str) -> Iterable[str]:
        """Words and what lies between them; joined, they are the text."""
        if self.name == "whitespace":
            return re.findall(r"\S+|\s+", prepared)
        has_gaps = self.version > 3 and FILLER in prepared and FILLED_GAP.search(prepared)
        return _break_across_gaps(prepared) if has_gaps else _break_words(prepared)

    def segments_around(self, prepared: str, tokens: Iterable[Sequence[int]]) -> Iterator[str]:
        """Cuts a text into segments. A tagged file's tokens, given by their starts and ends, are cut only at spaces."""
        done = 0
        for start, end in tokens:
            if between := prepared[done:start]:
                yield from [between] if between.isspace() else self.segments(between)
            yield from [token] if (token := prepared[start:end]).isalnum() else re.findall(r"\S+|\s+", token)
            done = end
        yield from self.segments(prepared[done:])

    def sentence_ends(self, prepared: str) -> list[int]:
        if self.name == "whitespace":
            return list(accumulate(map(len, prepared.splitlines(keepends=True))))
        locale = _ANY_LANGUAGE if self.version == 1 else f"{self.language or 'en'}@ss=standard"
        ends = accumulate(map(len, SentenceBreaker(prepared, locale)))
        return [end for end in ends if end == len(prepared) or self._ends_a_sentence(prepared, end)]

    def sentences(self, text: str) -> list[str]:
        """The sentences as they are written."""
        ends = self.sentence_ends(self.prepared(text))
        return [sentence for start, end in pairwise([0, *ends]) if (sentence := text[start:end].strip())]

    def words(self, text: str) -> list[str]:
        """The folded words, in order."""
        return [word for segment in self.segments(self.prepared(text)) if (word := self.spelling(segment).word)]

    def tokens(self, text: str) -> list[Token]:
        """The folded words, each with its place in `text`."""
        tokens, start = [], 0
        for segment in self.segments(self.prepared(text)):
            word, lead, tail = self.spelling(segment)
            if word:
                tokens.append(Token(word, start + lead, start + len(segment) - tail))
            start += len(segment)
        return tokens

    @property
    def keeps_given_tokens(self) -> bool:
        return self.version > 3

    def _masked(self, text: str) -> str:
        return mask_markup(close_gaps(text, LINE_BREAK, FILLER) if self.version > 3 else text)

    @property
    def _reads_markup(self) -> bool:
        return self.name == "icu" and self.version > 1

    def _ends_a_sentence(self, text: str, end: int) -> bool:
        before = text[max(end - _CHARACTERS_AROUND_A_BREAK, 0) : end]
        if not before[-1].isspace():
            # In scripts with no capitals, ICU would break at each full stop of an abbreviation such as बी.जे.पी.
            around = before + text[end : end + _CHARACTERS_AROUND_A_BREAK]
            return len(before) in accumulate(map(len, _break_words(around)))
        short = self.version > 1 and _TITLE_OR_INITIAL.search(before)
        if short and short[0].istitle():
            return False
        return self.version < 3 or not self._inside_an_expression(before, text[end : end + 2])

    def _inside_an_expression(self, before: str, after: str) -> bool:
        return bool(
            (_LETTER.search(before) and _NEXT_LETTER.match(after))
            or _TWO_LETTERS.search(before)
            or (self.language in _DOTTED_ORDINALS and _ORDINAL.search(before))
            or (self.language == "de" and _GERMAN_ABBREVIATION.search(before))
        )


def _break_across_gaps(text: str) -> Iterator[str]:
    """Cuts a text into segments with its fillers hidden, since ICU finds no Chinese word that has one inside it."""
    pieces = FILLED_GAP.split(text)
    gaps, shifts = list(accumulate(map(len, pieces[::2]))), [0, *accumulate(map(len, pieces[1::2]))]
    start = 0
    for shown_end in accumulate(map(len, _break_words("".join(pieces[::2])))):
        segment = text[start : (end := shown_end + shifts[bisect_left(gaps, shown_end)])]
        word, start = segment.lstrip(FILLER), end
        yield from filter(None, (" " * (len(segment) - len(word)), word))


def _break_words(text: str) -> Iterable[str]:
    """Cuts a text where ICU cuts its composed form, since ICU treats decomposed Japanese and Korean differently."""
    if unicodedata.is_normalized("NFC", text):
        return WordBreaker(text, _ANY_LANGUAGE)

    def decomposed_ends(pieces: Iterable[str]) -> list[int]:
        return [0, *accumulate(len(unicodedata.normalize("NFD", piece)) for piece in pieces)]

    of_characters = decomposed_ends(text)
    of_segments = decomposed_ends(WordBreaker(unicodedata.normalize("NFC", text), _ANY_LANGUAGE))
    ends = [bisect_left(of_characters, end) for end in of_segments]
    return [text[start:end] for start, end in pairwise(ends) if start < end]
