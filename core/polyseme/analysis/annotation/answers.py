"""Reads a table of answers and finds their lines, even in a new build. Every fault is reported before any is saved."""

import json
import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, cast, get_args

import numpy as np

from polyseme.analysis.annotation.checked import Checks
from polyseme.analysis.annotation.drawing import recognise_checks
from polyseme.contents import Contents
from polyseme.corpus.columns import some_of
from polyseme.corpus.stream import Line
from polyseme.errors import PolysemeError
from polyseme.maths.deferred import pd
from polyseme.senses.editing.editor import Change
from polyseme.senses.entries.entry import CANNOT_TELL, MOST_ANSWERS, NONE_OF_THESE, Answer, Asked, Entry
from polyseme.senses.entries.verdicts import OVERRULING

# A use is recognised anywhere in the corpus by this many letters on each side. With fewer than the least in all, such
# as a heading has, another use might have the same by chance.
_LETTERS_A_SIDE, _LEAST_LETTERS = 80, 20
# A row whose text was garbled or cut must still have this many words on one side as they are at its place.
_WORDS_COMPARED = 3

_NEEDED = ("document", "start")
_SHORT_ANSWERS = {"none": NONE_OF_THESE, "?": CANNOT_TELL, "can't tell": CANNOT_TELL, "can’t tell": CANNOT_TELL}
# The rows of `annotations` that are about no present line or sense.
UNUSABLE = ("unplaced", "sense replaced", "outdated")
_FAULTS_NAMED = 8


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
    """Reduces a use's context to letters and digits, since a spreadsheet changes spaces and quotation marks."""
    before, after = (re.sub(r"\W+", "", side).casefold() for side in (before, after))
    return before[-_LETTERS_A_SIDE:], after[:_LETTERS_A_SIDE]


def _resembles(model: Contents, cells: Mapping[str, str], line: Line) -> bool:
    words = model.tokeniser.words
    before, after = words(cells.get("before", ""))[-_WORDS_COMPARED:], words(cells.get("after", ""))[:_WORDS_COMPARED]
    if before and before == words(line.before)[-len(before) :]:
        return True
    return after == words(line.after)[: len(after)] if after else not before


def _whole(cell: str) -> int:
    """Reads a whole number, which a spreadsheet or R may have written as 1,000, 1000.0 or 1e+03, or else gives -1."""
    if re.fullmatch(r"\de\+?0?\d", cell):
        return int(float(cell))
    if re.fullmatch(r"\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})*", cell):
        return int(re.sub(r"\D", "", cell))
    return int(found[1]) if (found := re.fullmatch(r"(\d{1,15})(?:[.,]0+)?", cell)) else -1


def codes_of_lines(model: Contents, word: str, lines: "pd.DataFrame") -> list[int]:
    """Finds the code of the line that each row names by its `document` and `start`."""
    cells = _cells(lines, _NEEDED)
    rows = rows_of_lines(model, word, cells)
    _report(word, {"match no line": [_where(one) for one, row in zip(cells, rows, strict=True) if row < 0]})
    return model.word(word).lines.codes[rows].tolist()


def read_answers(
    model: Contents, word: str, table: "pd.DataFrame", annotator: str, *, settle: bool = False, numbers: bool = True
) -> list[Answer]:
    """Reads the rows that have an `annotation`, which names a sense by label or id or, with `numbers`, by number."""
    cells = [one for one in _cells(table, (*_NEEDED, "annotation")) if one["annotation"]]
    if len(cells := [one for one in cells if one.get("status") not in UNUSABLE]) > MOST_ANSWERS:
        raise PolysemeError(f"At most {MOST_ANSWERS:,} lines are annotated at once, not {len(cells):,}.")
    rows = rows_of_lines(model, word, cells).tolist()
    meanings = {ids: _meanings(model, word, numbers, ids) for ids in {one.get("ids", "") for one in cells}}
    drawn, codes = Checks(model.current(), word).handed_out, model.word(word).lines.codes
    answers: dict[tuple[int, str, bool], Answer] = {}
    unknown, unmatched, twice = dict[str, None](), [], []
    for one, row in zip(cells, rows, strict=True):
        if (meant := meanings[one.get("ids", "")].get(_folded(one["annotation"]))) is None:
            unknown[f"“{one['annotation']}”"] = None
        if row < 0:
            unmatched.append(_where(one))
        if row < 0 or meant is None:
            continue
        code, (asked, within) = int(codes[row]), _why(one, drawn[row], settle)
        name = annotator or unguarded(one.get("annotator", ""))
        answer = Answer(code, meant, asked, within, name, _time(one.get("time", "")))
        if answers.setdefault((row, name, asked in OVERRULING), answer).answer != meant:
            twice.append(_where(one))
    labels = ", ".join(f"“{heading.label}”" for heading in model.inventory(word).headings)
    faults = {f"are not among its senses ({labels}), “{NONE_OF_THESE}” or “{CANNOT_TELL}”": list(unknown)}
    _report(word, faults | {"match no line": unmatched, "have two different answers": twice})
    # Whatever the rows' order, a line's check comes before its other answers, and a correction after them.
    return sorted(answers.values(), key=lambda one: (one.asked in OVERRULING, one.asked != "check", one.time))


def save_answers(model: Contents, word: str, answers: Sequence[Answer], annotator: str) -> Change:
    """Saves answers that came in a table, whose checks may have been drawn in a copy of this model."""
    recognise_checks(model, word, answers)
    return model.line_editor(annotator).annotate(model.query(word), answers)


def _cells(table: "pd.DataFrame", needed: Sequence[str]) -> list[dict[str, str]]:
    """Each row's cells as text, by their columns' names in lower case."""
    table = pd.DataFrame(table)
    names = [str(name).strip().lower() for name in table.columns]
    if missing := [name for name in needed if name not in names]:
        raise PolysemeError(f"The lines need the columns {', '.join(needed)}, and lack {missing[0]!r}.")
    # Of two columns whose names differ only in case, the one that is spelt as ours counts.
    places = {name: place for place, name in reversed(list(enumerate(names)))}
    places |= {name: place for place, name in enumerate(table.columns) if name in places}
    rows = table.itertuples(index=False, name=None)
    return [{name: _text(row[place]) for name, place in places.items()} for row in rows]


def _text(cell: Any) -> str:
    if hasattr(cell, "id"):
        return str(cell.id)
    if pd.isna(cell) is True:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()


def _meanings(model: Contents, word: str, numbers: bool, offered: str) -> dict[str, str]:
    """Gives the sense's id for each answer. A label means what it meant when the sheet went out, if `offered` says.

    Where senses have numbers for names, a number is only ever a name.
    """
    headings, entry = model.inventory(word).headings, model.word(word).entry
    by_label = {_folded(one.label): one.id for one in headings}
    numbers = numbers and not any(map(str.isdecimal, by_label))
    by_number = {str(number): one.id for number, one in enumerate(headings, start=1) if numbers}
    own = {answer: answer for answer in (NONE_OF_THESE, CANNOT_TELL, *by_label.values())}
    then = {_folded(label): entry.heir(sense) for label, sense in offered_senses(offered).items()}
    then = {label: sense for label, sense in then.items() if sense in entry.senses}
    return _former_labels(entry) | by_number | _SHORT_ANSWERS | own | by_label | then


def offered_senses(cell: str) -> dict[str, str]:
    """Reads a sheet's column `ids`, which has each sense's id by the label that it had when the sheet was made."""
    try:
        return {str(label): str(sense) for label, sense in json.loads(cell).items()}
    except (ValueError, AttributeError, RecursionError):
        return {}


def _former_labels(entry: Entry) -> dict[str, str]:
    """Gives the present sense for each label that only that sense, or one merged into it, has ever had."""
    holders = defaultdict[str, set[str]](set)
    for step in entry.steps:
        labelled = [(one["id"], one) for one in step.data.get("senses", ())]
        labelled += [(sense, step.data) for sense in step.needs if step.action in ("rename", "split")]
        for sense, saved in labelled:
            for label in filter(None, (saved.get("name"), saved.get("automatic"))):
                holders[_folded(label)].add(entry.heir(sense))
    return {label: min(own) for label, own in holders.items() if len(own) == 1 and own <= entry.senses.keys()}


def _folded(answer: str) -> str:
    return " ".join(unicodedata.normalize("NFC", unguarded(answer)).casefold().split())


def unguarded(cell: str) -> str:
    """Removes the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell)


def _why(cells: Mapping[str, str], drawn: bool, settle: bool) -> tuple[Asked, str]:
    if settle:
        return "settled", ""
    if (asked := cells.get("asked", "").lower()) in get_args(Asked):
        return cast(Asked, asked), cells.get("within", "") if asked == "check" else ""
    return "check" if drawn else "chosen", ""


def _time(cell: str) -> str:
    """Reads a time that has a time zone, as those that Polyseme writes do. Anything else gives an empty text."""
    try:
        return time.isoformat(timespec="seconds") if (time := datetime.fromisoformat(cell)).tzinfo else ""
    except ValueError:
        return ""


def _where(cells: Mapping[str, str]) -> str:
    return f"document {cells['document'] or '?'} at {cells['start'] or '?'}"


def _report(word: str, faults: Mapping[str, Sequence[str]]) -> None:
    if said := [f"These {what}: {some_of(own, _FAULTS_NAMED)}" for what, own in faults.items() if own]:
        raise PolysemeError(f"Nothing was saved for “{word}”. {'. '.join(said)}.")
