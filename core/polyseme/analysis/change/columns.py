"""By which columns can this model's documents be compared, and which one says when they were written?"""

from contextlib import suppress
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.columns import Column
from polyseme.corpus.dates import AmbiguousDatesError, Dates
from polyseme.corpus.kept import Corpus
from polyseme.errors import PolysemeError, Setting

NO_COLUMNS = (
    "This model's documents have no column to compare by, such as a year or an author. Build it from a table that has "
    "one, or join one to a folder of texts with `--metadata FILE`."
)

_MOST_BOOKS = 40

# A page asks after every answer, and finding it means parsing every column.
_usual_dates: WeakKeyDictionary[Corpus, Column | None] = WeakKeyDictionary()


def read_column(model: Contents, name: str, dates: Dates | None = None) -> Column:
    return Column.read(model.corpus.metadata[name], dates)


def comparable_columns(model: Contents) -> list[str]:
    """The columns that put the documents into groups: dates first, and then those with the fewest values."""
    ranks, corpus = {}, model.corpus
    # A few long books can be compared with each other, by their passages.
    books = corpus.documents <= _MOST_BOOKS
    for name in corpus.metadata.columns:
        column = read_column(model, name, "day-first")
        given = column.values[~np.isnan(column.values)]
        distinct = len(np.unique(given))
        if distinct > 1 and (column.ordered or distinct <= len(given) / 2 or (books and name != "url")):
            ranks[name] = (0, 0) if column.kind == "date" else (1, distinct)
    return sorted(ranks, key=ranks.__getitem__)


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
