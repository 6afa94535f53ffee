"""Text from the places of its glyphs on a page, where the order in which they were drawn cannot be trusted."""

import unicodedata
from collections.abc import Iterable
from itertools import groupby, pairwise
from typing import NamedTuple

from polyseme.text.scripts import has_right_to_left, in_reading_order


class Glyph(NamedTuple):
    """`x` and `y` are its origin. `line` and `word` count the line breaks and the spaces that were drawn before it."""

    text: str
    x: float
    y: float
    left: float
    right: float
    size: float
    line: int = 0
    word: int = 0


def is_drop_cap(capital: Glyph, following: Glyph) -> bool:
    return capital.size > 2 * following.size and 0 <= following.left - capital.right < following.size


def is_note_number(one: Glyph, other: Glyph) -> bool:
    """Whether one of two neighbours is a letter, and the other a raised digit."""
    letter, digit = (other, one) if one.text.isdigit() else (one, other)
    return digit.text.isdigit() and letter.text.isalpha() and digit.y > letter.y + digit.size / 6


def text_of(glyphs: Iterable[Glyph]) -> str:
    """The lines keep the order in which they were drawn, so that columns stay apart."""
    rows: list[list[Glyph]] = []
    line = word = 0
    for glyph in glyphs:
        line, word = line + (glyph.text == "\n"), word + glyph.text.isspace()
        if glyph.text.strip().strip("\0"):
            if not rows or abs(glyph.y - rows[-1][0].y) > max(glyph.size, rows[-1][0].size) * 0.7:
                rows.append([])
            rows[-1].append(glyph._replace(line=line, word=word))
    return "\n".join(map(_line, rows))


def _line(row: list[Glyph]) -> str:
    # A ligature's letters have one origin, as do a letter and its marks.
    clusters = [list(own) for _, own in groupby(sorted(row, key=lambda glyph: glyph.x), lambda glyph: glyph.x)]
    shown = [_spelt(clusters[0])]
    for left, right in pairwise(clusters):
        one, other = left[0], right[0]
        gap = min(glyph.left for glyph in right) - max(glyph.right for glyph in left)
        is_apart = one.word != other.word if one.line == other.line else gap > one.size / 4
        shown += [" ", _spelt(right)] if is_apart or is_note_number(one, other) else [_spelt(right)]
    return in_reading_order(shown)


def _spelt(cluster: list[Glyph]) -> str:
    if has_right_to_left("".join(glyph.text for glyph in cluster)):
        cluster = sorted(cluster, key=lambda glyph: (unicodedata.combining(glyph.text) > 0, -glyph.left))
    # On Windows, a character beyond U+FFFF comes in two halves.
    return "".join(glyph.text for glyph in cluster).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
