"""Colours and short texts that are the same on the screen, in a report and in print."""

import textwrap

# After Okabe and Ito, and Tol: colour-blind readers can tell these apart, and they show on white and on black.
PALETTE = ("#2a86c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999933", "#8877dd")
GREY = "#8a9099"
INK = "#1f2429"

# For words that are drawn beside many senses. Each is as far from all before it as can be, also with no sight of green.
_SPARE_COLOURS = ("#cc0044", "#bb2299", "#ee8877", "#008800", "#aa99cc", "#227777", "#779966")
_LONGEST_WORD = 80


def colour_of(number: int) -> str:
    """The colour of a topic, or of a sense by its place in `model.senses(word)`. An unsure use, -1, is grey."""
    return PALETTE[number % len(PALETTE)] if number >= 0 else GREY


def word_colours(words: int, senses: int = 0) -> list[str]:
    """The words' colours in a projection. No other word gets a colour that the first word's `senses` take."""
    if not senses:
        return list(map(colour_of, range(words)))
    return [GREY, *(*PALETTE[senses:], *_SPARE_COLOURS)[: words - 1]]


def percent(share: float) -> str:
    """The share as a percentage, which is never rounded to 0% or to 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def wrapped(text: str, width: int = 34) -> str:
    """Wraps a title or legend, which is never cut. A word stays whole, but a run of unspaced script does not."""
    unspaced = max(map(len, text.split()), default=0) > _LONGEST_WORD
    return textwrap.fill(text, width, break_long_words=unspaced, break_on_hyphens=False)


def shortened(text: str, length: int = 28) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip(", ") + "…"
