"""Which documents have a certain value in a column of their metadata, or one within a range?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polyseme.analysis.change.comparison import read_column
from polyseme.contents import Contents
from polyseme.corpus.columns import NO_VALUE
from polyseme.corpus.dates import Dates
from polyseme.errors import PolysemeError
from polyseme.maths.deferred import pd
from polyseme.text.ordering import alphabetical_ranks, alphabetically

MOST_VALUES_OFFERED = 500


@dataclass(frozen=True)
class Condition:
    """A filter on a column, as people type it. A range includes both its ends, and a year is the whole year.

    Each of the `values` may be anything that `Column.matching` takes. A `reading` overrules how the column is read.
    """

    column: str
    values: tuple[str, ...] = ()
    low: str = ""
    high: str = ""
    reading: Dates | None = None

    def passes(self, model: Contents, dates: Dates | None = None) -> np.ndarray:
        """A mask of the documents that match."""
        column = read_column(model, self.column, self.reading or dates)
        passing = column.matching(self.values) if self.values else np.ones(len(column.values), bool)
        if self.low or self.high:
            if not column.ordered:
                raise PolysemeError(f"The column {self.column!r} holds neither numbers nor dates, so it has no ranges.")
            start = column.span(self.low)[0] if self.low else -np.inf
            passing &= column.inside(start, column.span(self.high)[1] if self.high else np.inf)
        return passing


def choices_of(model: Contents, name: str, dates: Dates | None = None) -> tuple[list[str], tuple[str, str] | None]:
    """What a column can be narrowed to: its commonest values or, if it is ordered, the ends of its range."""
    column = read_column(model, name, dates)
    given = ~np.isnan(column.values)
    if column.ordered and given.any():
        cells, ends = model.corpus.metadata[name], (np.nanargmin(column.values), np.nanargmax(column.values))
        return [], (as_written(cells.iloc[ends[0]]), as_written(cells.iloc[ends[1]]))
    commonest = np.argsort(-np.bincount(column.values[given].astype(int)), kind="stable")[:MOST_VALUES_OFFERED]
    values = alphabetically([column.categories[place] for place in commonest], model.language)
    return (values if given.all() else [*values, NO_VALUE]), None


def ranks_of_documents(model: Contents, name: str, dates: Dates | None = None, *, reverse: bool = False) -> np.ndarray:
    """Numbers by which the documents sort as this column does. Those with no value come last."""
    column = read_column(model, name, dates)
    values = column.values
    if not column.ordered:
        alphabetical = alphabetical_ranks(column.categories, model.language)
        values = np.append(alphabetical, np.nan)[np.nan_to_num(values, nan=-1).astype(int)]
    return np.where(np.isnan(values), np.inf, -values if reverse else values)


def as_written(value: Any) -> str:
    """A value of any column, as text."""
    if pd.isna(value):
        return ""
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
