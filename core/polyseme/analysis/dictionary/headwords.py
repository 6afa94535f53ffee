"""Lists of headwords, which are lists of words whose queries and phrases stay as they were typed."""

import re
from collections.abc import Iterable

from polyseme.alignment.word_lists import WordList, read_word_list
from polyseme.analysis.starters import starting_least_count, starting_word
from polyseme.analysis.word.polysemous import ranking_table
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.dictionary.sources import Dictionary, OwnDictionary
from polyseme.text.tokeniser import Tokeniser

# A cell of a list, without its bullet, number and quotation marks.
_CELL = re.compile(r"""(?:^|(?<=[,;\t]))[ ]*(?:[-*•–][ ]+|\d+[.)]?[ ]+)?["“']?([^,;\t\r\n"“”]*[^\s,;"“”'])""", re.M)
_QUERY = re.compile(r"[{}]|\w[*?|]|[*?]\w|\w [*+] \w|\w_[A-Z]|\w -\w")
_PHRASE = re.compile(r"[^\W\d_][\w'’-]*(?: [^\W\d_][\w'’-]*){1,3}")
_TITLE = re.compile(r"\bwords?\b", re.IGNORECASE)
_STARTING_WORDS, _QUICKLY_READ = 4, 300
_STAND_IN = "querystandin"


def headwords_given(words: str | Iterable[str] | None, dictionary: Dictionary) -> list[str]:
    """The words as a list or, if none are given, the headwords of the user's own dictionary."""
    if words is not None:
        return [words] if isinstance(words, str) else list(map(str, words))
    if not isinstance(dictionary, OwnDictionary):
        raise PolysemeError("Name some headwords.")
    return dictionary.headwords


def starting_headwords(model: Contents) -> list[str]:
    """The first words of Discover that do not take long to read."""
    ranked = ranking_table(model, least_count=starting_least_count(model), names=False)
    ranked = ranked["word"][(ranked["count"] <= _QUICKLY_READ) | (not model.has_text)]
    return ranked[:_STARTING_WORDS].tolist() or [starting_word(model)]


def read_headwords(text: str, tokeniser: Tokeniser) -> WordList:
    """Reads a list. Words parted only by spaces are a phrase, unless they are the whole list or a table's row."""
    # Lemmas that stand side by side are a list, as plain words are.
    if len(_CELL.findall(text)) == 1 and text.count("{") > 1:
        text = "\n".join(text.split())
    plain, cells = read_word_list(text, tokeniser), list(_CELL.finditer(text))
    has_phrases = len(cells) > 1 and not (" " in cells[0][1] and len(plain.taken) < len(plain.columns))
    typed: dict[str, str] = {}
    for cell in reversed(cells):
        is_title = cell is cells[0] and _TITLE.search(cell[1])
        if _QUERY.search(cell[1]) or (has_phrases and not is_title and _PHRASE.fullmatch(cell[1])):
            letters = "".join(chr(ord("a") + int(digit)) for digit in str(len(typed)))
            typed[stand_in := _STAND_IN + letters] = cell[1]
            text = text[: cell.start(1)] + stand_in + text[cell.end(1) :]
    listed = read_word_list(text, tokeniser) if typed else plain
    return listed._replace(words=tuple(dict.fromkeys(typed.get(word, word) for word in listed.words)))
