"""A blind sheet for a co-author, and the same sheet filled in."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.analysis.annotation.answers import read_answers, unguarded
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.entries.entry import CANNOT_TELL, NONE_OF_THESE, Answer
from polyseme_pipelines.export.tables import to_csv
from polyseme_pipelines.reading import ReadOptions, ReadReport, list_columns, read_documents
from polyseme_pipelines.reading.documents import NoDocumentsError

_WIDTHS = {"before": 60, "word": 14, "after": 60, "annotation": 22}
_LINES = "Lines"
WORKBOOKS = (".xlsx", ".xls", ".ods")
_NEEDED = ("document", "start", "annotation")


def blind_sheet(model: Contents, word: str, lines: pd.DataFrame, suffix: str) -> bytes:
    """Of `lines_to_annotate`, as "csv" or "xlsx". It has no tag, and no metadata, which could sway an answer."""
    sheet = lines[["before", "word", "after"]].map(lambda text: " ".join(text.split()))
    sheet = sheet.assign(annotation="", annotator="", query=model.query(word).name)
    sheet = sheet.join(lines[["document", "start", "asked", "within"]])
    answers = [(one.label, one.definition) for one in model.inventory(word).headings]
    answers += [(NONE_OF_THESE, "It has another sense."), (CANNOT_TELL, "The line does not show its sense.")]
    if suffix == "xlsx":
        return _workbook(sheet, answers)
    offered = " | ".join(f"{label}: {definition}" if definition else label for label, definition in answers)
    return to_csv(sheet.assign(answers=offered)).encode("utf-8-sig")


def read_sheet(file: Path, **options: Any) -> pd.DataFrame:
    """The rows that have an `annotation`. It is read as a corpus's tables are, with the same options.

    In a workbook, they are on the sheet that Polyseme wrote, or else the first, unless `sheet` names another.
    """
    reading = ReadOptions(**options, allow_non_prose=True, format="csv" if file.suffix.lower() == ".txt" else None)
    if file.suffix.lower() in WORKBOOKS and not reading.sheet:
        reading = replace(reading, sheet=_LINES)
        try:
            list_columns([file], reading)
        except PolysemeError:
            reading = replace(reading, sheet="1")
    columns = {name.strip().lower(): name for name in list_columns([file], reading)}
    if missing := [name for name in _NEEDED if name not in columns]:
        raise PolysemeError(f"{file.name} needs the columns {', '.join(_NEEDED)}, and lacks {missing[0]!r}.")
    reading = replace(reading, text_column=columns["annotation"])
    try:
        rows = [
            {name: one.metadata.get(column, "") for name, column in columns.items()} | {"annotation": one.text}
            for one in read_documents([file], reading, ReadReport())
        ]
    except NoDocumentsError as error:
        raise PolysemeError(f"{file.name} has no answer in its column `annotation`.") from error
    return pd.DataFrame(rows, columns=list(columns))


def answers_in_sheet(model: Contents, word: str | None, sheet: pd.DataFrame, annotator: str) -> dict[str, list[Answer]]:
    """For the word or, with none, for each in the column `query`.

    A sheet may come back after the senses have changed places, so a number names no sense in it.
    """
    if word is None and "query" not in sheet:
        raise PolysemeError("The file has no column `query` that says which word it is about: give the word before it.")
    named = {unguarded(name).strip().casefold() for name in sheet.get("annotator", ())} - {""}
    if annotator and named - {annotator.strip().casefold()}:
        raise PolysemeError(f"The file says whose answers these are, and not all are by {annotator}. Give no name.")
    if "sense" in sheet and "asked" not in sheet:
        # It showed each line's sense, so its answers are no second opinion.
        sheet = sheet.assign(asked="corrected")
    parts = {word: sheet} if word else {unguarded(str(name)): own for name, own in sheet.groupby("query", dropna=False)}
    return {query: read_answers(model, query, own, annotator, numbers=False) for query, own in parts.items()}


def _workbook(sheet: pd.DataFrame, answers: list[tuple[str, str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    lines, senses = book.active, book.create_sheet("Senses")
    lines.title, lines.freeze_panes = _LINES, "A2"
    tables: list[tuple[Any, list[Any]]] = [
        (lines, [list(sheet), *sheet.to_numpy().tolist()]),
        (senses, [("sense", "definition"), *answers]),
    ]
    for page, rows in tables:
        for number, row in enumerate(rows, start=1):
            for place, value in enumerate(row, start=1):
                cell = page.cell(number, place)
                if isinstance(value, str):
                    # Otherwise, text that starts with = is a formula.
                    cell.value, cell.data_type, cell.number_format = ILLEGAL_CHARACTERS_RE.sub(" ", value), "s", "@"
                else:
                    cell.value = value
                side = "right" if page is lines and place == 1 else "left"
                cell.alignment = Alignment(horizontal=side, vertical="center", wrap_text=place <= len(_WIDTHS))
                cell.font = Font(bold=number == 1 or (page is lines and place == 2))
    for letter, width in zip("ABCD", _WIDTHS.values(), strict=True):
        lines.column_dimensions[letter].width = width
    senses.column_dimensions["A"].width, senses.column_dimensions["B"].width = 30, 100
    lines.add_data_validation(
        menu := DataValidation(type="list", formula1=f"Senses!$A$2:$A${len(answers) + 1}", allow_blank=True)
    )
    menu.add(f"D2:D{max(len(sheet), 1) + 1}")
    book.save(content := io.BytesIO())
    return content.getvalue()
