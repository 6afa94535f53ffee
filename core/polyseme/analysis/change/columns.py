"""By which columns can this model's documents be compared?"""

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.columns import Column
from polyseme.corpus.dates import Dates

NO_COLUMNS = (
    "This model's documents have no column to compare by, such as a year or an author. Build it from a table that has "
    "one, or join one to a folder of texts with `--metadata FILE`."
)

_MOST_BOOKS = 40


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
