"""Lists of words as people paste them: from a text, a spreadsheet, a program or a numbered list."""

import csv
import re
from collections import Counter
from typing import NamedTuple

_NUMBER = re.compile(r"[#(\[]?[-+−]?\d[\d.,']*(e[-+]?\d+)?[%.):\]]?", re.IGNORECASE)
_ITEM = re.compile(r'[^\s,;"“”„«»「」『』，、；\ufeff\u200b]+')
_QUOTED = re.compile(r"[`'‘’‚‹›](.+)[`'‘’‹›][:.]?")
_DECORATION = re.compile(r"[-*•·‣◦–—|:.]+|c?\(")
_BRACKETS = (("(", ")"), ("[", "]"), ("{", "}"))
_HEADINGS = ("word", "words", "anchor", "anchors", "lemma", "term", "token", "type")
# Fewer numbers than this, or a smaller share of the entries, are taken to be words, such as years.
_FEWEST_NUMBERS, _SHARE_OF_NUMBERS = 5, 1 / 3
_MOST = 0.8


class WordList(NamedTuple):
    """`words` in their order, each once, and each entry that was `dropped`, with the reason."""

    words: tuple[str, ...]
    dropped: list[tuple[str, str]]


def read_word_list(text: str) -> WordList:
    """Quotation marks, brackets and bullets go silently; ranks, counts, a table's other cells and repeats are named."""
    lines = [line for line in text.splitlines() if line.strip(" \t|:-")]
    entries = next(filter(None, (_column(lines, delimiter) for delimiter in "\t|;, ")), None) or _running(text)
    words: dict[str, None] = {}
    dropped = []
    for entry, reason in entries:
        if reason or entry in words:
            dropped.append((entry, reason or "repeated"))
        else:
            words[entry] = None
    return WordList(tuple(words), dropped)


def _running(text: str) -> list[tuple[str, str]]:
    items = _items(text)
    numbers = sum(map(_is_number, items))
    ranked = max(_FEWEST_NUMBERS, _SHARE_OF_NUMBERS * len(items)) <= numbers < len(items)
    return [(item, "a rank or count" * (ranked and _is_number(item))) for item in items]


def _column(lines: list[str], delimiter: str) -> list[tuple[str, str]]:
    """The entries of a table with this delimiter, if it is one: it has a column of numbers, or one headed as words."""
    try:
        rows = [next(csv.reader([line.strip(" |")], delimiter=delimiter, skipinitialspace=True)) for line in lines]
    except csv.Error:
        return []
    rows = [[" ".join(_items(cell)) if not _is_number(cell) else cell.strip() for cell in row] for row in rows]
    if len(rows) < 3:
        return []
    width, alike = Counter(map(len, rows)).most_common(1)[0]
    if width < 2 or alike < _MOST * (len(rows) - 1):
        return []
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    texts = [n for n, cells in enumerate(columns) if sum(map(_is_number, cells[1:])) < _MOST * len(cells[1:])]
    headed = [n for n in texts if columns[n][0].lower() in _HEADINGS]
    if not texts or (len(texts) == width and not (headed and delimiter in "\t|")):
        return []
    chosen = headed[0] if headed else max(texts, key=lambda n: len(set(columns[n])))
    has_header = not any(map(_is_number, rows[0]))
    entries = [(cell, "a heading") for cell in rows[0] if cell and has_header]
    for row in rows[has_header:]:
        for place, cell in enumerate(row):
            if place == chosen:
                entries += [(item, "") for item in cell.split()]
            elif cell:
                entries.append((cell, "a rank or count" if _is_number(cell) else "in another column"))
    return entries


def _items(text: str) -> list[str]:
    return [item for item in map(_bare, _ITEM.findall(text)) if item and not _DECORATION.fullmatch(item)]


def _bare(item: str) -> str:
    """Brackets and quotation marks inside a word stay, as in don't and bank_(river)."""
    item = re.sub(r"^(c\(|[(\[{•])+", "", item)
    while any(item.endswith(close) and item.count(close) > item.count(start) for start, close in _BRACKETS):
        item = item[:-1]
    return quoted[1] if (quoted := _QUOTED.fullmatch(item)) else item


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))
