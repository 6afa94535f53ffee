"""A data frame as CSV or LaTeX. Text stays text, numbers stay numbers, and the index is left out."""

import pandas as pd
from pandas.api.types import is_number, is_numeric_dtype

from polyseme_pipelines.export.latex import to_latex
from polyseme_pipelines.export.spreadsheet import as_cell, cell_text
from polyseme_pipelines.export.title import Title


def to_csv(frame: pd.DataFrame, *, header: bool = True, digits: int = 6) -> str:
    """Encode it as `utf-8-sig`, without which Excel misreads letters beyond ASCII."""
    columns = {
        place: column if is_numeric_dtype(column) else column.astype(object).map(_cell)
        for place, (_, column) in enumerate(frame.reset_index(drop=True).items())
    }
    names = [as_cell(str(name)) for name in frame.columns]
    return pd.DataFrame(columns).to_csv(
        index=False, header=header and names, float_format=f"%.{digits}g", lineterminator="\r\n"
    )


def table_bytes(frame: pd.DataFrame, file_format: str, title: Title | None = None) -> bytes:
    """In CSV the title is a last column, `view`: a line above the table would trip the programs that read it."""
    if file_format == "csv":
        return to_csv(frame.assign(view=str(title)) if title else frame).encode("utf-8-sig")
    return to_latex(frame, str(title or "")).encode()


def _cell(cell: object) -> str:
    return cell_text(cell) if is_number(cell) else as_cell(cell_text(cell))
