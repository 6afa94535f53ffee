"""A data frame as CSV, LaTeX or an Excel sheet. Text stays text, numbers stay numbers, and the index is left out."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
from pandas.api.types import is_number, is_numeric_dtype

from polyseme_pipelines.export.latex import cell_text, to_latex
from polyseme_pipelines.export.title import Title

_FORMULA_STARTS = ("=", "+", "-", "@")

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_csv(frame: pd.DataFrame, *, header: bool = True, digits: int = 6) -> str:
    """The frame as CSV. Save it as `utf-8-sig`, without which Excel misreads letters beyond ASCII."""
    columns = {
        place: column if is_numeric_dtype(column) else column.astype(object).map(_cell)
        for place, (_, column) in enumerate(frame.reset_index(drop=True).items())
    }
    names = [_guarded(str(name)) for name in frame.columns]
    return pd.DataFrame(columns).to_csv(
        index=False, header=header and names, float_format=f"%.{digits}g", lineterminator="\r\n"
    )


def table_bytes(frame: pd.DataFrame, file_format: str, title: Title | None = None) -> bytes:
    """A CSV or LaTeX file. In CSV the title is a last column, `view`, since a line above would trip programs."""
    if file_format == "csv":
        return to_csv(frame.assign(view=str(title)) if title else frame).encode("utf-8-sig")
    return to_latex(frame, str(title or "")).encode()


def _cell(cell: object) -> str:
    return cell_text(cell) if is_number(cell) else _guarded(cell_text(cell))


def _guarded(text: str) -> str:
    """Puts an apostrophe before text that starts like a formula, which a spreadsheet would otherwise run."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def fill_sheet(sheet: Any, table: pd.DataFrame, widths: Sequence[int]) -> None:
    """Writes the table under a heading that stays in view. The first columns have these `widths`, and wrap."""
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    for number, row in enumerate([list(table), *table.astype(object).to_numpy().tolist()], start=1):
        for place, value in enumerate(row, start=1):
            cell = sheet.cell(number, place)
            if isinstance(value, str):
                # Otherwise, text that starts with = is a formula.
                cell.value, cell.data_type, cell.number_format = _NOT_IN_XML.sub(" ", value), "s", "@"
            elif not pd.isna(value):
                cell.value = value
            cell.alignment = Alignment(horizontal="left", vertical="center", wrap_text=place <= len(widths))
            cell.font = Font(bold=number == 1)
    for place, width in enumerate(widths, start=1):
        sheet.column_dimensions[get_column_letter(place)].width = width
    sheet.freeze_panes = "A2"
