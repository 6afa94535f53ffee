"""Rows in an Excel sheet, where text stays text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fill_sheet(sheet: Any, rows: Iterable[Sequence[Any]], widths: Sequence[int]) -> None:
    """The first row is a heading, which stays in view. The first columns have these `widths`, and wrap their text."""
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    for number, row in enumerate(rows, start=1):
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
