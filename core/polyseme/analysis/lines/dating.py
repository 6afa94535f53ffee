"""Which column says when a line was written?"""

from polyseme.analysis.change.columns import comparable_columns, read_column
from polyseme.contents import Contents
from polyseme.corpus.columns import Column
from polyseme.errors import PolysemeError, Setting


def date_column(model: Contents, name: str | None = None) -> Column | None:
    """The one that is named, or else the corpus's first column of dates, if it has any."""
    if name is None:
        names = comparable_columns(model)[:1] if model.has_text else []
        return next((column for column in (read_column(model, one) for one in names) if column.kind == "date"), None)
    if not (column := read_column(model, name)).ordered:
        raise PolysemeError(Setting("date"), f" takes a column of dates or numbers, and {name!r} holds categories.")
    return column
