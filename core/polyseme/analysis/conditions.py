"""Which documents have a certain value in a column of their metadata, or one within a range?"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polyseme.contents import Contents
from polyseme.errors import PolysemeError

MOST_VALUES_OFFERED = 500

_ISO_DATE = r"\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d\S*)?)?"


class Choices(NamedTuple):
    """What a column can be narrowed to: some of its `values` or, if it has an `extent`, a range within that."""

    values: list[str]
    extent: tuple[str, str] | None


@dataclass(frozen=True)
class Condition:
    """As people type them, and empty if not asked for. A range includes both its ends, and a day is the whole day."""

    column: str
    values: tuple[str, ...] = ()
    low: str = ""
    high: str = ""

    def passes(self, model: Contents) -> np.ndarray:
        """For each document. One with no value passes nothing."""
        written = model.corpus.metadata[self.column]
        column, passing = _comparable(written), written.notna()
        if self.values and column.dtype.kind == "M":
            passing &= np.logical_or.reduce([column.between(*self._span(column, value)) for value in self.values])
        elif self.values:
            passing &= column.isin([self._span(column, value)[0] for value in self.values])
        if self.low:
            passing &= column >= self._span(column, self.low)[0]
        if self.high:
            passing &= column <= self._span(column, self.high)[1]
        return passing.to_numpy(bool, na_value=False)

    def _span(self, column: pd.Series, typed: str) -> tuple[Any, Any]:
        """The least and the greatest value that the text stands for."""
        try:
            if column.dtype.kind == "M":
                moment = pd.Timestamp(typed)
                if moment.tzinfo:
                    return (moment.tz_convert(None),) * 2
                period = pd.Period(typed)
                return period.start_time, period.end_time
            return (pd.to_numeric(typed) if column.dtype.kind in "iuf" else typed,) * 2
        except (ValueError, OverflowError) as error:
            kind = "dates, such as 2020-03-31" if column.dtype.kind == "M" else "numbers"
            raise PolysemeError(f"The column “{self.column}” holds {kind}, and “{typed[:80]}” is not one.") from error


def columns_of(model: Contents) -> list[str]:
    return model.corpus.metadata.columns


def choices_of(model: Contents, name: str) -> Choices:
    """Of very many values, the commonest."""
    column = _comparable(model.corpus.metadata[name]).dropna()
    if column.dtype.kind in "iufM" and len(column):
        return Choices([], (as_written(column.min()), as_written(column.max())))
    return Choices(sorted(column.value_counts().index[:MOST_VALUES_OFFERED]), None)


def ranks_of_documents(model: Contents, name: str, *, reverse: bool = False) -> np.ndarray:
    """Each document's place by this column. Those with no value come last."""
    ranks = _comparable(model.corpus.metadata[name]).rank(method="dense", ascending=not reverse, na_option="bottom")
    return ranks.to_numpy(np.int64)


def as_written(value: Any) -> str:
    """A value of any column, as a `Condition` takes it."""
    if pd.isna(value):
        return ""
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)


def _comparable(column: pd.Series) -> pd.Series:
    """Numbers, moments with no zone, or text. A file's dates are text until here."""
    if column.dtype.kind in "iuf":
        return column
    if column.dtype.kind != "M":
        column = column.astype("str")
        given = column.dropna()
        if not (len(given) and given.head(1).str.fullmatch(_ISO_DATE).all() and given.str.fullmatch(_ISO_DATE).all()):
            return column
    dates = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce").dt.tz_localize(None)
    return dates if dates.count() == column.count() else column
