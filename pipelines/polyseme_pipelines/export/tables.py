"""A data frame as CSV or LaTeX. Text stays text, and the index is left out."""

import re

import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_list_like, is_numeric_dtype

from polyseme_pipelines.spreadsheet import as_cell

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, the \\ or the rule before would take these for its argument.
        "[": "{[}",
        "*": "{*}",
    }
)
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f]+")


def to_csv(frame: pd.DataFrame) -> str:
    """Encode it as `utf-8-sig`, without which Excel misreads letters beyond ASCII."""
    columns = {
        place: column if is_numeric_dtype(column) else column.astype(object).map(lambda cell: as_cell(_text(cell)))
        for place, (_, column) in enumerate(frame.reset_index(drop=True).items())
    }
    header = [as_cell(str(name)) for name in frame.columns]
    return pd.DataFrame(columns).to_csv(index=False, header=header, float_format="%.6g", lineterminator="\r\n")


def to_latex(frame: pd.DataFrame) -> str:
    """A `tabular` for the package booktabs."""
    columns = [column for _, column in frame.items()]
    sides = "".join("r" if _holds_numbers(column) else "l" for column in columns)
    rows = [[_latex_text(name) for name in frame.columns], *zip(*map(_latex_cells, columns), strict=True)]
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", header, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _holds_numbers(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def _latex_cells(column: pd.Series) -> list[str]:
    if not _holds_numbers(column):
        return [_latex_text(cell) for cell in column]
    style = ",d"
    if is_float_dtype(column):
        style = ",.3f" if column.abs().fillna(0).max() < 10 else ",.1f"
    return ["" if pd.isna(number) else format(number, style).replace("-", "$-$") for number in column]


def _latex_text(cell: object) -> str:
    return _BLANKS.sub(" ", _text(cell)).strip().translate(_LATEX)


def _text(cell: object) -> str:
    if is_list_like(cell):
        return ", ".join(map(str, cell))  # type: ignore[call-overload]
    return "" if pd.isna(cell) else str(cell)
