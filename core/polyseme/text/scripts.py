"""Scripts with no spaces or that run from right to left, and text from the places of its glyphs on a page."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

# No letter below U+2E80 is wide, but for Korean's. That spares most text a closer look.
_BETWEEN_WIDE = "(?<=[^\0-\u2e7f])(?:{})(?=[^\0-\u2e7f])"
LINE_BREAK, SPACING = (re.compile(_BETWEEN_WIDE.format(gap)) for gap in (r"[ \t]*\r?\n[ \t]*", r" *\r?\n *| +"))
FILLED_GAP = re.compile(_BETWEEN_WIDE.format("(\u2060+)"))

# Unicode's classes of direction, as: left to right, right to left, number, and separator within a number.
_DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "CS": ",", "ES": ","}
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT = re.compile(r"[LN][^R]*L|N(?:,?N)*"), re.compile(r"R[^L]*R")


def close_gaps(text: str, gaps: re.Pattern[str], filler: str = "") -> str:
    """Joins Chinese or Japanese letters across the gaps, as CSS does at a line's end. A `filler` keeps the length."""

    def closed(gap: re.Match[str]) -> str:
        return filler * len(gap[0]) if _is_unspaced(text[gap.start() - 1]) and _is_unspaced(text[gap.end()]) else gap[0]

    return text if text.isascii() else gaps.sub(closed, text)


def _is_unspaced(character: str) -> bool:
    is_wide = unicodedata.category(character) in ("Lo", "Lm", "Mn") and unicodedata.east_asian_width(character) in "WH"
    return is_wide and "HANGUL" not in unicodedata.name(character, "")


def has_right_to_left(text: str) -> bool:
    return "R" in _directions(list(set(text)))


def in_reading_order(shown: Sequence[str]) -> str:
    """The text of a line, from its glyphs as they stand from left to right. Most of its letters set its direction."""
    directions = _directions(shown)
    if directions.count("R") > directions.count("L"):
        return "".join(_turned(shown))
    glyphs = list(shown)
    for run in _RIGHT_TO_LEFT.finditer(directions):
        glyphs[run.start() : run.end()] = _turned(glyphs[run.start() : run.end()])
    return "".join(glyphs)


def _turned(glyphs: Sequence[str]) -> list[str]:
    """Reverses the glyphs, except within numbers and words that run from left to right."""
    turned = list(reversed(glyphs))
    for run in _LEFT_TO_RIGHT.finditer(_directions(turned)):
        turned[run.start() : run.end()] = turned[run.start() : run.end()][::-1]
    return turned


def _directions(glyphs: Sequence[str]) -> str:
    return "".join(_DIRECTIONS.get(unicodedata.bidirectional(glyph[0]), " ") for glyph in glyphs)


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
