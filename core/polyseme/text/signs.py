"""Refuses a query that has signs or letters which no word keeps, and so would find more than was typed."""

import re
import unicodedata
from itertools import pairwise

from polyseme.errors import PolysemeError
from polyseme.text.masking import encodable
from polyseme.text.tokeniser import Token, Tokeniser

# By their names in Unicode. A phrase runs across such punctuation, and may stand in quotation marks.
_QUOTATION_MARK = re.compile("QUOTATION|APOSTROPHE|CORNER BRACKET")
_PUNCTUATION = re.compile("COMMA|FULL STOP|COLON|SOLIDUS|HYPHEN|DASH|MAQAF|MIDDLE DOT")
# A page cuts a long message short, and the cause comes last.
_MOST_QUOTED = 80


def is_whole_word(typed: str, tokeniser: Tokeniser) -> bool:
    """Whether folding keeps all that was typed, as it does not of "nation's", "_very_" and "fire 🔥"."""
    for piece in filter(_visible, typed.split()):
        word, lead, tail = tokeniser.spelling(tokeniser.prepared(piece).strip())
        if not word or _visible(piece[:lead] + piece[len(piece) - tail :]):
            return False
    # The first version of the tokeniser does not say what it leaves out.
    return len(re.findall("['’]", typed)) <= tokeniser.fold(typed).count("'")


def check_signs(piece: str, tokeniser: Tokeniser, *, opens: bool, closes: bool, shown: str) -> None:
    """Refuses signs that no word keeps in a `piece` with no space, which may open or close its phrase."""
    tokens = tokeniser.tokens(piece)
    edges = [0, *(edge for token in tokens for edge in token[1:]), len(piece)]
    gaps = [_visible(piece[start:end]) for start, end in list(pairwise(edges))[::2]]
    signs = ["".join(sign for sign in gap if not _is(_QUOTATION_MARK, sign)) for gap in gaps]
    if tokens and signs[-1] == ".":
        signs[-1] = ""  # It ends an abbreviation.
    for place, (gap, own) in enumerate(zip(gaps, signs, strict=True)):
        is_outer = (place == 0 and (opens or tokens)) or (place == len(tokens) and closes)
        if (own and is_outer) or not all(_is(_PUNCTUATION, sign) for sign in own):
            raise _not_searched(gap, shown, tokens)
    if not all(is_whole_word(piece[start:end], tokeniser) for _, start, end in tokens):
        raise _not_searched("'", shown, tokens)


def _not_searched(signs: str, shown: str, tokens: list[Token]) -> PolysemeError:
    place = "" if signs == shown else f" in “{shown:.{_MOST_QUOTED}}”"
    cause = f"“{signs:.{_MOST_QUOTED}}”{place} is no part of a word, and only words are searched."
    words = " ".join(token.word for token in tokens)
    has_wildcards = "*" in shown or "?" in shown
    return PolysemeError(encodable(f"{cause} Search for {words}." if words and not has_wildcards else cause))


def _visible(text: str) -> str:
    return "".join(sign for sign in text if unicodedata.category(sign) != "Cf")


def _is(kind: re.Pattern[str], sign: str) -> bool:
    return unicodedata.category(sign)[0] == "P" and bool(kind.search(unicodedata.name(sign)))
