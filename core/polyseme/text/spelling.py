"""The form under which the vocabulary knows a written word. Each version of the tokeniser keeps its own."""

import re
import unicodedata
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from polyseme.text.masking import RESTORED_SYMBOLS

# Longer runs of letters are hashes, DNA or encoded attachments.
MAX_WORD_LENGTH = 60

# Soft hyphens, direction marks and byte-order marks are invisible, and ICU keeps them inside words.
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans({"’": "'", **dict.fromkeys(_INVISIBLE)})
# Arabic is written with or without its stretching stroke and its vowel marks.
_OPTIONAL = str.maketrans({"ʼ": "'", **dict.fromkeys([0x640, *range(0x64B, 0x653), 0x670])})
# Keyboards differ on Arabic's kaf and yeh, and on Hebrew's apostrophes. Pashto has both letters yeh.
_AS_ARABIC = str.maketrans("کی׳״", "كي'\"")
_LETTERS = {"ps": str.maketrans("ك", "ک"), **dict.fromkeys(("fa", "ur", "ckb"), str.maketrans("كي", "کی"))}
# These two are invisible as well, but change the shapes of letters, and so are part of a spelling.
_JOINERS = "\u200c\u200d"
_DOTLESS_LANGUAGES = ("tr", "az")
# Old German and Swedish print has a small e above the vowel, where today there are two dots.
_SMALL_E = "\u0364"
_OLD_UMLAUT = re.compile(f"(?<=[aou]){_SMALL_E}")

# ICU keeps "Java's" and "l'eau" whole, which would scatter one word's uses over several.
_CLITIC_1 = re.compile(r"^(?:(?:[cdjlmnst]|qu)'(?=\w\w))+|(?<=\w)(?:'s)+$")
_APOSTROPHE = "['’ʼ]\u2060*"
_ELIDED = "[cdjlmnst]|(?:lors|puis|jus|quoi)?qu|(?:de|da|a|ne|su|co|que)ll|un|quest|nessun|anch|senz"
_BEFORE_THE_WORD = re.compile(rf"(?:_|(?:{_ELIDED}){_APOSTROPHE}(?=\w[\u0300-\u036f]*\w))*", re.IGNORECASE)
_AFTER_THE_WORD = re.compile(rf"(?<=.)(?:[_\u200c\u200d]|{_APOSTROPHE}s)+$", re.IGNORECASE)


class Spelling(NamedTuple):
    """`word` is "" for a segment that is none. The segment has `lead` characters before the word, and `tail` after."""

    word: str
    lead: int = 0
    tail: int = 0


@lru_cache(maxsize=1 << 17)
def spell(segment: str, as_it_is: bool, version: int, language: str) -> Spelling:
    """Folds a segment. `as_it_is` is for tokenised text, in which only case and Unicode's variants are evened out."""
    if len(segment) > 4 * MAX_WORD_LENGTH:
        return Spelling("")
    if version == 1:
        word = unicodedata.normalize("NFC", unicodedata.normalize("NFD", segment.translate(_PLAIN)).casefold())
        found = Spelling(word if as_it_is or "'" not in word else _CLITIC_1.sub("", word))
    elif as_it_is:
        found = Spelling(_lower(segment.translate(_PLAIN), language))
    else:
        found = _spell_prose(segment, language)
    if version > 2 and _SMALL_E in found.word:
        found = found._replace(word=unicodedata.normalize("NFC", _OLD_UMLAUT.sub("\u0308", found.word)))
    if version > 3 and not found.word.isascii() and (even := _evened(found.word, as_it_is, language)) != found.word:
        found = found._replace(word=spell(even, as_it_is, version, language).word)
    return found if len(found.word) <= MAX_WORD_LENGTH and any(map(str.isalnum, found.word)) else Spelling("")


def _evened(word: str, as_it_is: bool, language: str) -> str:
    """The word less invisible characters and the optional marks of Arabic and Hebrew. Yiddish keeps its points."""
    optional = () if as_it_is else ("ARABIC",) if language == "yi" else ("ARABIC", "HEBREW")

    def is_dropped(character: str) -> bool:
        name, category = unicodedata.name(character, ""), unicodedata.category(character)
        is_optional = category == "Mn" and (name.startswith(optional) or "VARIATION SELECTOR" in name)
        return is_optional or (category == "Cf" and character not in _JOINERS)

    return "".join(filterfalse(is_dropped, word)).translate(_LETTERS.get(language, _AS_ARABIC))


def _spell_prose(segment: str, language: str) -> Spelling:
    if segment.isascii() and segment.isalnum() and language not in _DOTLESS_LANGUAGES:
        return Spelling(segment.lower())
    lead = before.end() if (before := _BEFORE_THE_WORD.match(segment)) else 0
    tail = len(after[0]) if (after := _AFTER_THE_WORD.search(segment[lead:])) else 0
    word = segment[lead : len(segment) - tail].translate(_PLAIN).translate(RESTORED_SYMBOLS)
    # Full-width letters, ligatures and presentation forms become the plain ones.
    word = _lower("".join(unicodedata.normalize("NFKC", word).translate(_OPTIONAL).split()), language)
    # That may uncover an elision or an underscore, and a folded word must fold to itself.
    return Spelling(word if word == segment else _spell_prose(word, language).word, lead, tail)


def _lower(word: str, language: str) -> str:
    """Lower-cases a word. That keeps ß and a final ς, which case folding does not."""
    word = unicodedata.normalize("NFC", word).replace("İ", "i")
    return unicodedata.normalize("NFC", (word.replace("I", "ı") if language in _DOTLESS_LANGUAGES else word).lower())
