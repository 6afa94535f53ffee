"""The documents' own columns. They are kept as text, and read a column at a time."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from polyseme.errors import PolysemeError
from polyseme.maths.deferred import pa, pd, pq

# "unknown" is for a column of a file, which may or may not hold numbers.
ColumnKind = Literal["unknown", "text", "integer", "unsigned", "number", "boolean", "date"]

_INTEGER = r"0|-?[1-9]\d{0,17}"
_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?"


class Metadata:
    """A table with a row for each document, whose bytes `parquet` holds."""

    def __init__(self, parquet: np.ndarray, kinds: dict[str, ColumnKind]) -> None:
        self._parquet, self._kinds = parquet, kinds
        self._read: dict[str, pd.Series] = {}

    @property
    def columns(self) -> list[str]:
        return list(self._kinds)

    def __getitem__(self, name: str) -> "pd.Series":
        if name not in self._kinds:
            offered = f"Its columns are {', '.join(map(repr, self._kinds))}" if self._kinds else "It has no columns"
            raise PolysemeError(f"The corpus has no column {name!r}. {offered}.")
        if name not in self._read:
            # Parquet takes a dot in a name for nesting, so columns are stored by number.
            stored = pq.ParquetFile(pa.BufferReader(pa.py_buffer(self._parquet)))
            texts = stored.read([str(self.columns.index(name))], use_threads=False).column(0).to_pandas()
            self._read[name] = typed(texts.rename(name), self._kinds[name])
        return self._read[name]

    def rows(self, documents: np.ndarray, columns: Iterable[str] | None = None) -> "pd.DataFrame":
        names = self.columns if columns is None else [name for name in columns if name in self._kinds]
        return pd.DataFrame({name: self[name].array.take(documents) for name in names}, pd.RangeIndex(len(documents)))

    def titles_and_links(self, documents: Iterable[int]) -> list[tuple[str, str]]:
        names = ["title", "url"]
        rows = self.rows(np.fromiter(documents, np.int64), names).reindex(columns=names).astype("string").fillna("")
        return list(zip(rows["title"], rows["url"], strict=True))


def typed(texts: "pd.Series", kind: ColumnKind = "unknown") -> "pd.Series":
    """Gives a column of text its type. A file's column holds numbers only if all are written as such: 007 is text."""
    texts = texts.astype("str")
    given = texts.dropna()
    if kind == "unknown" and len(given):
        if given.str.fullmatch(_INTEGER).all():
            kind = "integer"
        elif given.str.fullmatch(_NUMBER).all():
            kind = "number"
    complete = len(given) == len(texts)
    if kind == "integer":
        return texts.astype("int64[pyarrow]").astype("int64" if complete else "Int64")
    if kind == "unsigned":
        return texts.astype("uint64[pyarrow]").astype("uint64" if complete else "UInt64")
    if kind == "number":
        return texts.astype(float)
    if kind == "boolean":
        return texts.map({"True": True, "False": False}).astype(bool if complete else "boolean")
    if kind == "date":
        return pd.to_datetime(texts, format="ISO8601", utc=bool(given.str.contains(r"[+-]\d\d:\d\d$").any()))
    return texts


def kind_of(column: "pd.Series") -> ColumnKind:
    """The kind under which `typed` restores this column from its text."""
    kinds: dict[str, ColumnKind] = {"i": "integer", "u": "unsigned", "f": "number", "b": "boolean", "M": "date"}
    return kinds.get(column.dtype.kind, "text")
