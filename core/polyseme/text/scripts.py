"""What scripts need that have no spaces between words, or that run from right to left."""

import re
import unicodedata
from collections.abc import Sequence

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
        return "".join(_turned(shown[::-1], _LEFT_TO_RIGHT))
    glyphs = list(shown)
    for run in _RIGHT_TO_LEFT.finditer(directions):
        glyphs[run.start() : run.end()] = _turned(glyphs[run.start() : run.end()][::-1], _LEFT_TO_RIGHT)
    return "".join(glyphs)


def _turned(glyphs: Sequence[str], runs: re.Pattern[str]) -> list[str]:
    turned = list(glyphs)
    for run in runs.finditer(_directions(glyphs)):
        turned[run.start() : run.end()] = turned[run.start() : run.end()][::-1]
    return turned


def _directions(glyphs: Sequence[str]) -> str:
    return "".join(_DIRECTIONS.get(unicodedata.bidirectional(glyph[0]), " ") for glyph in glyphs)
