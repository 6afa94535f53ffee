"""Text that goes into a CSV file stays text."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe before it prevents that."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
