"""What has been said of which line, by whom, when and why?"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.stream import Uses
from polyseme.maths.deferred import pd
from polyseme.senses.entries.book import Book
from polyseme.senses.entries.entry import Annotation, Entry
from polyseme.senses.entries.verdicts import Answers, verdict_of

_COLUMNS = {"query": "str", "document": "Int64", "start": "Int64", "end": "Int64"}
_COLUMNS |= dict.fromkeys(["before", "word", "after", "annotation", "annotator", "time", "asked", "within"], "str")
_COLUMNS |= dict.fromkeys(["status", "recorded_at"], "str")


def annotations_by_code(model: Contents, word: str) -> dict[int, str]:
    """The label that stands for every annotated line. Where two entries have a line, the word's own wins."""
    if "uses" not in model.kinds:
        return {}
    own, labels = model.using("uses").method.entry(model.query(word)), dict[int, str]()
    for entry in sorted(_entries(model.book), key=lambda entry: entry is own):
        called, verdicts = entry.labels, model.located(entry).verdicts
        labels |= {code: called.get(verdict.answer, verdict.answer) for code, verdict in verdicts.items()}
    return labels


def annotations_table(model: Contents, word: str | None = None) -> "pd.DataFrame":
    """Each annotator's last answer to each line of the word, or of every word, and the last correction."""
    if not (model.has_text and "uses" in model.kinds):
        return stored_annotations(model.book, word and model.query(word).name)
    found = [(entry, *one) for entry in _entries(model.book) for one in _rows(entry, model.located(entry).codes)]
    if word is not None:
        query = model.query(word)
        wanted = set(model.corpus.find(query).codes.tolist())
        found = [
            (entry, code, row)
            for entry, code, row in found
            if code in wanted or (code < 0 and query.name in (entry.word, row["query"]))
        ]
    lines = model.corpus.lines(Uses.of_codes(np.array([code for _, code, _ in found if code >= 0], np.int64)))
    return _table([row | next(lines)._asdict() if code >= 0 else row for _, code, row in found])


def stored_annotations(book: Book, word: str | None = None) -> "pd.DataFrame":
    """The table of annotations from the store alone. With no text, each line is given as it was recorded."""
    rows = []
    for entry in _entries(book):
        keys = {one.line.id: one.line for one in entry.annotations}
        recorded = list(keys.values())
        for number, row in _rows(entry, {line: number for number, line in enumerate(keys)}):
            if word in (None, entry.word, row["query"]):
                rows.append(row | {"document": recorded[number].document, "start": recorded[number].start})
    return _table(rows)


def _entries(book: Book) -> list[Entry]:
    return [entry for word in book.words("uses") if (entry := book.entry(word, "uses")) and entry.annotations]


def _rows(entry: Entry, codes: Mapping[str, int]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields the table's rows for one entry, each with its line's code, or -1 if the line was not found."""
    lines: dict[int | str, list[Annotation]] = {}
    labels, parts = entry.retired | entry.labels, []
    for one in entry.annotations:
        lines.setdefault(codes.get(one.line.id, one.line.id), []).append(one)
    for code, own in lines.items():
        answers = Answers.of(own, entry.senses)
        kinds = {"sense replaced": answers.replaced, "outdated": answers.outdated, "": answers.current}
        parts += [(code, fault, verdict_of(some, answers.check)) for fault, some in kinds.items() if some]
    for code, fault, verdict in parts:
        for one in dict.fromkeys([*verdict.blind.values(), verdict.standing]):
            status = "disputed" if verdict.disputed else "stands" if one.answer == verdict.answer else "overruled"
            row = {"query": one.line.query, "annotation": labels.get(one.answer, one.answer)}
            row |= {"annotator": one.annotator, "time": one.time, "asked": one.asked, "within": one.within}
            if verdict.check and one.annotator == verdict.check.annotator and one in verdict.blind.values():
                row |= {"asked": "check", "within": verdict.check.within}
            row["status"] = "unplaced" if isinstance(code, str) else fault or status
            row["recorded_at"] = f"document {one.line.document} at {one.line.start}"
            yield -1 if isinstance(code, str) else code, row


def _table(rows: list[dict[str, Any]]) -> "pd.DataFrame":
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
