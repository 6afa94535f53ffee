"""Which column says when a line was written?"""

from contextlib import suppress
from weakref import WeakKeyDictionary

from polyseme.analysis.change.columns import comparable_columns, read_column
from polyseme.contents import Contents
from polyseme.corpus.columns import Column
from polyseme.corpus.dates import AmbiguousDatesError
from polyseme.corpus.kept import Corpus
from polyseme.errors import PolysemeError, Setting

# A page asks after every answer, and finding it means parsing every column.
_usual_dates: WeakKeyDictionary[Corpus, Column | None] = WeakKeyDictionary()


def date_column(model: Contents, name: str | None = None) -> Column | None:
    """The column that is named, or else the corpus's first column of dates that can be read in only one way."""
    if name is not None:
        if not (column := read_column(model, name)).ordered:
            raise PolysemeError(Setting("date"), f" takes a column of dates or numbers, and {name!r} holds categories.")
        return column
    if not model.has_text:
        return None
    if model.corpus not in _usual_dates:
        _usual_dates[model.corpus] = _first_dates(model)
    return _usual_dates[model.corpus]


def _first_dates(model: Contents) -> Column | None:
    for name in comparable_columns(model):
        with suppress(AmbiguousDatesError):
            column = read_column(model, name)
            return column if column.kind == "date" else None
    return None
