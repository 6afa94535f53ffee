"""Texts and categories as people hold them in Python: a data frame, one column, or a list."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from polyseme.errors import PolysemeError
from polyseme.maths.deferred import pd


def as_text(value: Any, number: int = 0) -> str:
    """Checks that a value is a string. A missing value is an empty text."""
    if isinstance(value, str):
        return value
    if value is None or pd.isna(value) is True:
        return ""
    raise PolysemeError(f"Text {number} is of type {type(value).__name__}, not a string.")


def as_texts(values: Iterable[Any]) -> list[str]:
    return [as_text(value, number) for number, value in enumerate(values)]


def as_table(documents: Any, text_column: str | None = None) -> tuple[list[str], "pd.DataFrame"]:
    """Splits documents into their texts and their other columns. One string is one text."""
    if not isinstance(documents, pd.DataFrame):
        texts = as_texts([documents] if isinstance(documents, str) else documents)
        return texts, pd.DataFrame(index=pd.RangeIndex(len(texts)))
    if documents.columns.has_duplicates:
        repeated = documents.columns[documents.columns.duplicated()][0]
        raise PolysemeError(f"The data frame has two columns called {repeated!r}.")
    name = text_column if text_column is not None else documents.columns[0] if documents.shape[1] == 1 else "text"
    if name not in documents:
        columns = ", ".join(map(repr, documents.columns))
        raise PolysemeError(f"The data frame has no column {name!r}; name one of {columns} with text_column=.")
    return as_texts(documents[name]), documents.drop(columns=name).reset_index(drop=True)


def category_key(text: str) -> str:
    """A key under which "News", "NEWS" and "news." are one, since categories are typed by hand."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()).rstrip(". ")
