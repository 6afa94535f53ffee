"""A blind sheet for a co-author."""

import io
import json
from contextlib import suppress

import pandas as pd

from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.entries.entry import CANNOT_TELL, NONE_OF_THESE
from polyseme.senses.entries.steps import Step
from polyseme_pipelines.export.tables import fill_sheet, to_csv

SENSES = "Senses"
COLUMNS = {"before", "word", "after", "annotation", "annotator", "query", "document", "start", "asked", "within"}
COLUMNS |= {"ids", "answers"}

_WIDTHS = {"before": 60, "word": 14, "after": 60, "annotation": 22}


def blind_sheet(model: Contents, word: str, lines: pd.DataFrame, suffix: str) -> bytes:
    """The `lines_to_annotate` as "csv" or "xlsx", with no tag and no metadata, which could sway an answer."""
    _keep_draft(model, word)
    sheet = lines[["before", "word", "after"]].map(lambda text: " ".join(text.split()))
    sheet = sheet.assign(annotation="", annotator="", query=model.query(word).name)
    sheet = sheet.join(lines[["document", "start", "asked", "within"]])
    headings = model.inventory(word).headings
    # The senses may be renamed while the sheet is out.
    sheet["ids"] = json.dumps({one.label: one.id for one in headings})
    answers = [(one.label, one.definition) for one in headings]
    answers += [(NONE_OF_THESE, "It has another sense."), (CANNOT_TELL, "The line does not show its sense.")]
    if suffix == "xlsx":
        return _workbook(sheet, answers)
    offered = " | ".join(f"{label}: {definition}" if definition else label for label, definition in answers)
    return to_csv(sheet.assign(answers=offered)).encode("utf-8-sig")


def draft_step(model: Contents, word: str) -> Step:
    """The step that makes the word's present draft its entry."""
    draft = model.using("uses").method.draft(query := model.query(word))
    return Step(query.name, "uses", "start", json.dumps(draft), effect={"told": "Started from the model's draft"})


def _keep_draft(model: Contents, word: str) -> None:
    """A sheet offers the drafted senses, which a rebuild would replace unless they were the word's entry."""
    if not model.word(word).edited:
        step = draft_step(model, word)
        # A folder that cannot be written is not rebuilt either.
        with suppress(PolysemeError), model.store.writing() as transaction:
            if not transaction.book.entry(step.word, step.by):
                transaction.append([step])


def _workbook(sheet: pd.DataFrame, answers: list[tuple[str, str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    lines, senses = book.active, book.create_sheet(SENSES)
    lines.title = "Lines"
    fill_sheet(lines, sheet, list(_WIDTHS.values()))
    fill_sheet(senses, pd.DataFrame(answers, columns=["sense", "definition"]), (30, 100))
    for before, word in lines.iter_rows(max_col=2):
        before.alignment, word.font = Alignment("right", "center", wrap_text=True), Font(bold=True)
    menu = DataValidation(type="list", formula1=f"{SENSES}!$A$2:$A${len(answers) + 1}", allow_blank=True)
    lines.add_data_validation(menu)
    menu.add(f"D2:D{max(len(sheet), 1) + 1}")
    book.save(content := io.BytesIO())
    return content.getvalue()
