"""Reads a table of answers, as a notebook or a spreadsheet has it. Every fault is reported before anything is saved."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast, get_args

import numpy as np

from polyseme.analysis.annotation.checked import groups_within
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.entries.entry import CANNOT_TELL, MOST_ANSWERS, NONE_OF_THESE, Answer, Asked
from polyseme.senses.entries.verdicts import OVERRULING

if TYPE_CHECKING:
    import pandas as pd

_NEEDED = ("document", "start")
_SHORT_ANSWERS = {"none": NONE_OF_THESE, "?": CANNOT_TELL, "can't tell": CANNOT_TELL, "can’t tell": CANNOT_TELL}
# The rows of `annotations` that are about no present line or sense.
UNUSABLE = ("unplaced", "sense replaced", "outdated")
_FAULTS_NAMED = 8
# So many words on one side of a row's line must be as in the corpus, if the row has them.
_WORDS_COMPARED = 3


def codes_of_lines(model: Contents, word: str, lines: "pd.DataFrame") -> list[int]:
    """For a table with `document` and `start`."""
    cells = _cells(lines, _NEEDED)
    rows = _rows(model, word, cells)
    _report(word, {"match no line": [_where(one) for one, row in zip(cells, rows, strict=True) if row < 0]})
    return model.word(word).lines.codes[rows].tolist()


def read_answers(
    model: Contents, word: str, table: "pd.DataFrame", annotator: str, *, settle: bool = False, numbers: bool = True
) -> list[Answer]:
    """A row with no `annotation` is passed over. Senses are named by label or id or, with `numbers`, by number."""
    cells = [one for one in _cells(table, (*_NEEDED, "annotation")) if one["annotation"]]
    if len(cells := [one for one in cells if one.get("status") not in UNUSABLE]) > MOST_ANSWERS:
        raise PolysemeError(f"At most {MOST_ANSWERS:,} lines are annotated at once, not {len(cells):,}.")
    rows, meanings, query = _rows(model, word, cells).tolist(), _meanings(model, word, numbers), model.query(word)
    drawn, codes = model.store.draws(query.name, model.corpus.id), model.word(word).lines.codes
    answers: dict[tuple[int, str, bool], Answer] = {}
    unknown, unmatched, twice = dict[str, None](), [], []
    for one, row in zip(cells, rows, strict=True):
        if (meant := meanings.get(_folded(one["annotation"]))) is None:
            unknown[f"“{one['annotation']}”"] = None
        if row < 0:
            unmatched.append(_where(one))
        if row < 0 or meant is None:
            continue
        asked, within = _why(one, drawn.get(code := int(codes[row])), settle)
        name = annotator or unguarded(one.get("annotator", ""))
        answer = Answer(code, meant, asked, within, name, _time(one.get("time", "")))
        if answers.setdefault((row, name, asked in OVERRULING), answer).answer != meant:
            twice.append(_where(one))
    labels = ", ".join(f"“{heading.label}”" for heading in model.inventory(word).headings)
    faults = {f"are not among its senses ({labels}), “{NONE_OF_THESE}” or “{CANNOT_TELL}”": list(unknown)}
    _report(word, faults | {"match no line": unmatched, "have two different answers": twice})
    for within in {answer.within for answer in answers.values()}:
        groups_within(model, within)
    # Whatever the rows' order, a line's check comes before its other answers, and a correction after them.
    return sorted(answers.values(), key=lambda one: (one.asked in OVERRULING, one.asked != "check", one.time))


def _cells(table: "pd.DataFrame", needed: Sequence[str]) -> list[dict[str, str]]:
    """Each row's cells as text, by their columns' names in lower case."""
    import pandas as pd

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
    import pandas as pd

    if hasattr(cell, "id"):
        return str(cell.id)
    if pd.isna(cell) is True:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()


def _rows(model: Contents, word: str, cells: Sequence[Mapping[str, str]]) -> np.ndarray:
    """A row made before the corpus changed may point at another use, which its words then give away."""
    model.line_editor()
    corpus, uses = model.corpus, model.word(word).lines.uses
    rows = corpus.rows_of([(_whole(one["document"]), _whole(one["start"])) for one in cells], uses)
    found, words = np.flatnonzero(rows >= 0), model.tokeniser.words
    for place, line in zip(found.tolist(), corpus.lines(uses.take(rows[found])), strict=True):
        before, after = (words(cells[place].get(side, "")) for side in ("before", "after"))
        same = [before[-_WORDS_COMPARED:] == words(line.before)[-min(len(before), _WORDS_COMPARED) :]] * bool(before)
        same += [after[:_WORDS_COMPARED] == words(line.after)[: min(len(after), _WORDS_COMPARED)]] * bool(after)
        rows[place] = rows[place] if any(same) or not same else -1
    return rows


def _whole(cell: str) -> int:
    """A spreadsheet may have added separators of thousands, or decimals, and R writes 1e+05. -1 for anything else."""
    if re.fullmatch(r"\de\+?0?\d", cell):
        return int(float(cell))
    if re.fullmatch(r"\d{1,3}([,.'’\s])\d{3}(?:\1\d{3})*", cell):
        return int(re.sub(r"\D", "", cell))
    return int(found[1]) if (found := re.fullmatch(r"(\d{1,15})(?:[.,]0+)?", cell)) else -1


def _meanings(model: Contents, word: str, numbers: bool) -> dict[str, str]:
    """Where senses have numbers for names, a number is only ever a name."""
    headings = model.inventory(word).headings
    by_label = {_folded(one.label): one.id for one in headings}
    numbers = numbers and not any(map(str.isdecimal, by_label))
    by_number = {str(number): one.id for number, one in enumerate(headings, start=1) if numbers}
    own = {answer: answer for answer in (NONE_OF_THESE, CANNOT_TELL, *by_label.values())}
    return by_number | _SHORT_ANSWERS | own | by_label


def _folded(answer: str) -> str:
    return " ".join(unicodedata.normalize("NFC", unguarded(answer)).casefold().split())


def unguarded(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a cell."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell)


def _why(cells: Mapping[str, str], drawn_within: str | None, settle: bool) -> tuple[Asked, str]:
    if settle:
        return "settled", ""
    if (asked := cells.get("asked", "").lower()) in get_args(Asked):
        return cast(Asked, asked), (cells.get("within") or drawn_within or "") * (asked == "check")
    return ("chosen", "") if drawn_within is None else ("check", drawn_within)


def _time(cell: str) -> str:
    """Only a time that Polyseme wrote is kept."""
    try:
        return time.isoformat(timespec="seconds") if (time := datetime.fromisoformat(cell)).tzinfo else ""
    except ValueError:
        return ""


def _where(cells: Mapping[str, str]) -> str:
    return f"document {cells['document'] or '?'} at {cells['start'] or '?'}"


def _report(word: str, faults: Mapping[str, Sequence[str]]) -> None:
    said = [
        f"These {what}: {', '.join(own[:_FAULTS_NAMED])}"
        + f", and {len(own) - _FAULTS_NAMED:,} more" * (len(own) > _FAULTS_NAMED)
        for what, own in faults.items()
        if own
    ]
    if said:
        raise PolysemeError(f"Nothing was saved for “{word}”. {'. '.join(said)}.")
