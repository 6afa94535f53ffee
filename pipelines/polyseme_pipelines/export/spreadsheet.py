"""Text that goes into a CSV file stays text."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe before it prevents that."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def cell_text(cell: object) -> str:
    """Of a data frame's cell: a list is joined, and a gap is empty."""
    import pandas as pd

    if pd.api.types.is_list_like(cell):
        return ", ".join(map(str, cell))  # type: ignore[call-overload]
    return "" if pd.isna(cell) else str(cell)
