"""A PDF page's text, mended from its glyphs' places where PDFium's own order or spacing would make false words."""

import cmath
import ctypes
import re
import unicodedata
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from polyseme.text.scripts import SPACING, close_gaps, has_right_to_left, in_reading_order

# It follows a drop cap, which may be a word by itself, until the whole text shows whether it is.
DROP_CAP = "\x03"
# A letter beside a digit, or a lone capital before a word.
SEAM = re.compile(r"(?<=[^\W\d_])(?=\d)|(?<=\d)(?=[^\W\d_])|(?<=\w)(?<!\S\w)\s+(?=[^\W\d_]{2})")


class Glyph(NamedTuple):
    text: str
    x: float
    y: float
    left: float
    right: float
    size: float
    line: int = 0  # in PDFium's text
    word: int = 0


def page_text(layer: Any) -> str:
    def glyph_at(place: int) -> Glyph:
        index = len(text[:place].encode("utf-16-le")) // 2
        return _glyph(layer, raw.FPDFText_GetCharIndexFromTextIndex(layer, index))

    def mended(seam: re.Match[str]) -> str:
        if seam[0] and not text[seam.start() - 1].isupper():
            return seam[0]
        before, after = glyph_at(seam.start() - 1), glyph_at(seam.end())
        is_drop_cap = seam[0] and before.size > 2 * after.size and 0 <= after.left - before.right < after.size
        return DROP_CAP if is_drop_cap else seam[0] or " " * _is_note_number(before, after)

    from pypdfium2 import raw

    text = layer.get_text_range()
    return close_gaps(_from_glyphs(layer) if has_right_to_left(text) else SEAM.sub(mended, text), SPACING)


def _glyph(layer: Any, index: int) -> Glyph:
    from pypdfium2 import raw

    raw.FPDFText_GetCharOrigin(layer, index, x := ctypes.c_double(), y := ctypes.c_double())
    raw.FPDFText_GetMatrix(layer, index, matrix := raw.FS_MATRIX())
    left, bottom, right, top = layer.get_charbox(index)
    # As complex numbers, places are easily turned so that the text is upright.
    turn = cmath.rect(1, -cmath.phase(scale := complex(matrix.a, matrix.b)))
    origin, ends = (
        complex(x.value, y.value) * turn,
        [(complex(*one) * turn).real for one in ((left, bottom), (right, top))],
    )
    size = raw.FPDFText_GetFontSize(layer, index) * abs(scale)
    return Glyph(chr(raw.FPDFText_GetUnicode(layer, index)), origin.real, origin.imag, min(ends), max(ends), size)


def _is_note_number(one: Glyph, other: Glyph) -> bool:
    letter, digit = (other, one) if one.text.isdigit() else (one, other)
    return digit.text.isdigit() and letter.text.isalpha() and digit.y > letter.y + digit.size / 6


def _from_glyphs(layer: Any) -> str:
    """PDFium turns some words of Arabic and Hebrew round and not others, and breaks lines at their vowel marks."""
    rows: list[list[Glyph]] = []
    line = word = 0
    for glyph in (_glyph(layer, index) for index in range(layer.count_chars())):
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
        shown += [" ", _spelt(right)] if is_apart or _is_note_number(one, other) else [_spelt(right)]
    return in_reading_order(shown)


def _spelt(cluster: list[Glyph]) -> str:
    if has_right_to_left("".join(glyph.text for glyph in cluster)):
        cluster = sorted(cluster, key=lambda glyph: (unicodedata.combining(glyph.text) > 0, -glyph.left))
    # On Windows, a character beyond U+FFFF comes in two halves.
    return "".join(glyph.text for glyph in cluster).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
