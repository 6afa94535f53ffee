"""Many texts tokenised at once, into arrays."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from polyseme.text.tokeniser import Tokeniser

# A token's marks. The lowest bits say what stands between it and the one before: the strongest of these.
SPACE, HYPHEN, PUNCTUATION, SENTENCE, PARAGRAPH, DOCUMENT = range(6)
GAP = 0b111
CAPITAL = 0b1000
# Its sentence is a copy of an earlier one.
REPEAT = 0b10000
MARK_BITS = 5
# For training, a token is 0 at a sentence's start, and otherwise one of these.
INSIDE, CAPITALISED = 1, 2

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_HYPHENS = ("-", "\u2010", "\u2011")


class Tokenised(NamedTuple):
    """For each token: its number among `words`, its marks, and its characters in all the texts joined."""

    words: list[str]
    tokens: np.ndarray
    marks: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def tokenise(texts: Sequence[str], tokeniser: Tokeniser, given: np.ndarray | None = None) -> Tokenised:
    """Tokenises the texts. `given` (tokens, 2) has a tagged file's own starts and ends, in all the texts joined."""
    prepared = [tokeniser.prepared(text) for text in texts]
    cut = map(tokeniser.segments, prepared)
    if given is not None and tokeniser.keeps_given_tokens:
        firsts = np.cumsum([0, *map(len, texts)])
        of_texts = np.split(given, np.searchsorted(given[:, 0], firsts[1:-1]))
        spans = ((own - first).tolist() for own, first in zip(of_texts, firsts, strict=False))
        cut = map(tokeniser.segments_around, prepared, spans)
    # Spaces and punctuation get ids too: one dictionary look-up a segment, with no Python between, is what is fast.
    segment_ids: dict[str, int] = defaultdict(count().__next__)
    segments = np.fromiter(map(segment_ids.__getitem__, chain.from_iterable(cut)), int)
    word_ids: dict[str, int] = defaultdict(count().__next__, {"": -1})
    about = [
        (word_ids[word], len(segment), lead, tail, segment[lead].isupper(), _gap(segment))
        for segment, (word, lead, tail) in zip(segment_ids, map(tokeniser.spelling, segment_ids), strict=True)
    ]
    words, lengths, leads, tails, capitals, gaps = np.array(about, np.int32).reshape(-1, 6).T
    places = np.flatnonzero(words[segments] >= 0)
    own = segments[places]
    ends = np.cumsum(lengths[segments], dtype=np.int64)[places]
    starts, ends = ends - lengths[own] + leads[own], ends - tails[own]

    marks = np.zeros(len(places) + 1, np.uint8)
    between = np.where(words < 0, gaps, SPACE)[segments]
    for gap in (HYPHEN, PUNCTUATION):
        marks[np.searchsorted(places, np.flatnonzero(between == gap))] = gap
    for gap, characters in _breaks(texts, prepared, tokeniser).items():
        marks[np.searchsorted(starts, characters)] = gap
    marks[:-1] |= (capitals[own] * CAPITAL).astype(np.uint8)
    return Tokenised(list(word_ids)[1:], words[own], marks[:-1], starts, ends)


def _gap(segment: str) -> int:
    return SPACE if segment.isspace() else HYPHEN if segment in _HYPHENS else PUNCTUATION


def _breaks(texts: Sequence[str], prepared: Sequence[str], tokeniser: Tokeniser) -> dict[int, list[int]]:
    """The characters at which sentences, paragraphs and documents start, in all the texts joined.

    Blank lines part a text's paragraphs. In one that has none, a line break does, where it follows a sentence.
    """
    breaks: dict[int, list[int]] = {SENTENCE: [], PARAGRAPH: [], DOCUMENT: []}
    first = 0
    for text, ready in zip(texts, prepared, strict=True):
        ends = tokeniser.sentence_ends(ready)
        if "\n" in text:
            paragraphs = [found.end() for found in _BLANK_LINE.finditer(text)]
            paragraphs = paragraphs or [end for end in ends if _follows_a_line_break(text, end)]
            breaks[PARAGRAPH] += [first + end for end in paragraphs]
        breaks[SENTENCE] += [first + end for end in ends]
        breaks[DOCUMENT].append(first)
        first += len(text)
    return breaks


def _follows_a_line_break(text: str, place: int) -> bool:
    while place and text[place - 1] in " \t":
        place -= 1
    return text[place - 1 : place] == "\n"
