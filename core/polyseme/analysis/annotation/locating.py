"""Finds the uses that a table's rows are about, even if the corpus has been built again since the table was made."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.stream import Line

# A use is recognised anywhere in the corpus by this many letters on each side. With fewer than the least in all, such
# as a heading has, another use might have the same by chance.
_LETTERS_A_SIDE, _LEAST_LETTERS = 80, 20
# A row whose text was garbled or cut must still have this many words on one side as they are at its place.
_WORDS_COMPARED = 3


def rows_of_lines(model: Contents, word: str, cells: Sequence[Mapping[str, str]]) -> np.ndarray:
    """Each row's number among the word's uses, or -1. Rows have `document` and `start`, and may have their text."""
    model.line_editor()
    corpus, uses = model.corpus, model.word(word).lines.uses
    places = [(_whole(one["document"]), _whole(one["start"])) for one in cells]
    contexts = [_context(one.get("before", ""), one.get("after", "")) for one in cells]
    if ((rows := corpus.rows_of(places, uses)) >= 0).all():
        there = (_context(line.before, line.after) for line in corpus.lines(uses.take(rows)))
        if all(own in (other, ("", "")) for own, other in zip(contexts, there, strict=True)):
            return rows

    wanted, alike = {one for one in contexts if len("".join(one)) >= _LEAST_LETTERS}, defaultdict(list)
    for row, line in enumerate(corpus.lines(uses) if wanted else ()):
        if (context := _context(line.before, line.after)) in wanted:
            alike[context].append(row)
    rows = np.array([alike[one][0] if len(alike[one]) == 1 else -1 for one in contexts], np.int64)
    # The rows that were recognised show how far the documents near them have moved. That tells copies apart.
    documents = corpus.documents_of(uses.places[rows]).tolist()
    moves = sorted((old, new - old) for (old, _), new, row in zip(places, documents, rows, strict=True) if row >= 0)
    for number in np.flatnonzero(rows < 0).tolist():
        document, start = places[number]
        after = bisect(moves, document, key=lambda move: move[0])
        shifts = {shift for _, shift in moves[max(after - 1, 0) : after + 1]} or {0}
        tried = corpus.rows_of([(document + shift, start) for shift in shifts if document >= 0], uses)
        tried, copies = tried[tried >= 0], alike[contexts[number]]
        lines = zip(tried.tolist(), corpus.lines(uses.take(tried)), strict=True)
        fitting = [row for row, line in lines if (row in copies if copies else _resembles(model, cells[number], line))]
        rows[number] = fitting[0] if len(fitting) == 1 else -1
    return rows


def _context(before: str, after: str) -> tuple[str, str]:
    """Keeps only letters and digits, since a spreadsheet changes spaces and quotation marks."""
    before, after = (re.sub(r"\W+", "", side).casefold() for side in (before, after))
    return before[-_LETTERS_A_SIDE:], after[:_LETTERS_A_SIDE]


def _resembles(model: Contents, cells: Mapping[str, str], line: Line) -> bool:
    words = model.tokeniser.words
    before, after = words(cells.get("before", ""))[-_WORDS_COMPARED:], words(cells.get("after", ""))[:_WORDS_COMPARED]
    if before and before == words(line.before)[-len(before) :]:
        return True
    return after == words(line.after)[: len(after)] if after else not before


def _whole(cell: str) -> int:
    """A spreadsheet may have added separators of thousands, or decimals, and R writes 1e+05. -1 for anything else."""
    if re.fullmatch(r"\de\+?0?\d", cell):
        return int(float(cell))
    if re.fullmatch(r"\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})*", cell):
        return int(re.sub(r"\D", "", cell))
    return int(found[1]) if (found := re.fullmatch(r"(\d{1,15})(?:[.,]0+)?", cell)) else -1
