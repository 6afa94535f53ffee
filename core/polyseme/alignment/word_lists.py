"""Lists of words as people paste them. Whatever the layout, every word that the tokeniser finds is taken."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from polyseme.text.tokeniser import Tokeniser

_NUMBER = re.compile(r"[#(\[]?[-+−]?\d[\d.,']*(e[-+]?\d+)?[%.):\]]?", re.IGNORECASE)
# These part words even for a tokeniser that knows only spaces.
_SEPARATORS = re.compile(r"""[,;|"“”\ufeff]|(?<!\w)['‘]([^\s,]+)['’](?!\w)""")
# What R, pandas and NumPy print around the values.
_CONSOLE = re.compile(
    r"""\b(c|array|Index)\( | ^[ ]*\[\d+,?\] | \b(dtype|name|length)=[^\s,)]+
    | ^(Name:.*|Length:.*)?dtype:.* | ^\[\d+[ ]rows[ ]x.*
    | ^\#[ ](A[ ]tibble|\S+[ ](with[ ])?[\d,]+[ ]more|\S[ ]Use[ ]`print).*
    | ^([ ]*<(chr|fct|int|dbl|lgl)>)+[ ]*$ | ^(\d+[ ])?Levels:.*""",
    re.MULTILINE | re.VERBOSE,
)
_DELIMITERS = "\t|;, "
_HEADINGS = ("word", "words")
_MOST_COLUMNS = 12
# The share of the lines below the first that must have the same number of cells, for a list to be a table.
_ALIKE = 0.8


class WordList(NamedTuple):
    """`words` in their order, each once, and each entry that was `dropped`, with the reason.

    For a table, `columns` has the words of each column that has any, and `taken` the places of those that were read.
    """

    words: tuple[str, ...]
    dropped: list[tuple[str, str]]
    columns: dict[int, list[str]] = {}  # noqa: RUF012
    taken: tuple[int, ...] = ()


def read_word_list(text: str, tokeniser: Tokeniser, taken: Collection[int] | None = None) -> WordList:
    """Reads a list, or a table's columns that are `taken`: by default those headed "word", or else all."""
    rows = [[_tokens(cell, tokeniser) for cell in row] for row in _rows(_CONSOLE.sub(" ", text.replace("\r\n", "\n")))]
    heading, headed = _heading(rows)
    cells = [(place, tokens) for row in rows[bool(heading) :] for place, tokens in enumerate(row)]
    columns: dict[int, list[str]] = {}
    for place, tokens in cells:
        for word in filter(_is_word, tokens):
            columns.setdefault(place, []).append(word)
    columns = dict(sorted(columns.items()))
    taken = (headed or columns) if taken is None else taken
    words: dict[str, None] = {}
    dropped = [(token, "a heading") for token in heading]
    for token, place in _by_rank([(token, place) for place, tokens in cells for token in tokens]):
        if not _is_word(token):
            dropped.append((token, "a number"))
        elif place not in taken or token in words:
            dropped.append((token, "repeated" if place in taken else "in another column"))
        else:
            words[token] = None
    return WordList(tuple(words), dropped, columns, tuple(place for place in columns if place in taken))


def _heading(rows: list[list[list[str]]]) -> tuple[list[str], list[int]]:
    """The first row's words if it is a heading, and the places of the columns of words that it calls "word"."""
    first, *body = rows
    if not body:
        return [], []
    width = Counter(map(len, body)).most_common(1)[0][0]
    filled = Counter(place for row in body for place, tokens in enumerate(row) if any(map(_is_word, tokens)))
    # pandas and R print no heading over the rows' numbers.
    shift = 1 if len(first) == width - 1 else 0
    named = [place + shift for place, tokens in enumerate(first) if " ".join(tokens).lower() in _HEADINGS]
    stands_over_no_words = any(
        any(map(_is_word, tokens)) and place < width and not filled[place] for place, tokens in enumerate(first)
    )
    if not (stands_over_no_words or (named and len(first) > 1)):
        return [], []
    return [token for tokens in first for token in tokens], [place for place in named if 2 * filled[place] > len(body)]


def _rows(text: str) -> list[list[str]]:
    """The cells of a table. Any other text is one cell, so nothing but the offer of columns depends on this."""
    lines = [line.strip(" |\ufeff") for line in text.splitlines() if line.strip(" \t|:-")]
    for delimiter in _DELIMITERS if len(lines) > 2 else "":
        try:
            rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]
        except csv.Error:
            break
        width, alike = Counter(map(len, rows[1:])).most_common(1)[0]
        if width > 1 and alike >= _ALIKE * (len(rows) - 1) and max(map(len, rows)) <= _MOST_COLUMNS:
            return rows
    return [[text]]


def _tokens(cell: str, tokeniser: Tokeniser) -> list[str]:
    pieces = _SEPARATORS.sub(lambda found: f" {found[1] or ''} ", cell).split()
    found = (token for piece in pieces for token in ([piece] if _NUMBER.fullmatch(piece) else tokeniser.words(piece)))
    return [token for token in found if any(map(str.isalnum, token))]


def _is_word(token: str) -> bool:
    return not _NUMBER.fullmatch(token)


def _by_rank(tokens: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """A ranking is often printed in several columns. If each word follows its own rank, they are put in that order."""
    places = [place for place, (token, _) in enumerate(tokens) if _is_word(token)]
    ranked = {tokens[place - 1][0].strip("#().:[]"): tokens[place] for place in places if place}
    ranks = list(map(str, range(1, len(places) + 1)))
    if set(ranked) != set(ranks):
        return tokens
    return [ranked[rank] for rank in ranks] + [token for token in tokens if not _is_word(token[0])]
