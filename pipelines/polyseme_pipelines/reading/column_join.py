"""Joins a table of metadata to the rows of a table of texts, by a column that they share, such as `id` or `speaker`."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.formats.delimited import open_delimited
from polyseme_pipelines.reading.metadata import as_metadata
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Label, Row, Table, find_name, folded, listed, make_table

OPTION = Setting("join_column")

Index = dict[str, dict[str, str]]


class ColumnJoin:
    def __init__(self, rows: list[dict[str, str]], columns: list[str], label: str) -> None:
        self._rows, self._columns, self._label = rows, columns, label
        self._indexes: dict[str, Index | None] = {}

    def joined(self, texts: Table, source: Source, options: ReadOptions, report: ReadReport) -> Table | None:
        """The texts with this table's columns beside their own, or None if no column joins them."""
        pair = (
            self._asked_for(options.join_column, texts, source) if options.join_column else self._found(texts, source)
        )
        if pair is None:
            return None
        own, other = pair
        index, taken = self._index(other) or {}, set(map(folded, texts.columns))
        added = [name for name in self._columns if name != other and folded(name) not in taken]
        report.note(
            f"Metadata joined by column {own!r}" + ("" if folded(own) == folded(other) else f" to {other!r}"),
            source.title,
        )

        def rows() -> Iterator[Row]:
            for place, cells in texts.rows:
                if (row := index.get(_key(cells, own))) is None:
                    report.note("No row of metadata", f"{source.title}, {place}")
                yield place, cells | {name: Label(row.get(name, "")) for name in added if row}

        return make_table(rows(), [*texts.columns, *added], texts.text_column)

    def _asked_for(self, wanted: str, texts: Table, source: Source) -> tuple[str, str]:
        first, _, second = wanted.partition("=")
        own, other = find_name(first, texts.columns), find_name(second or first, self._columns)
        if not own or not other:
            label, name, among = (
                (self._label, second or first, self._columns) if own else (source.label, first, texts.columns)
            )
            raise PolysemeError(f"{label} has no column {name!r} for ", OPTION, f". It has {listed(among)}.")
        if self._index(other) is None:
            raise PolysemeError(f"{self._label} has different rows with the same {other!r}. Keep one of each.")
        return own, other

    def _found(self, texts: Table, source: Source) -> tuple[str, str] | None:
        """Columns of the same name, or such as `speaker_id` and `id`, that have values in common."""
        matches: dict[tuple[str, str], list[Any]] = {}
        for own in texts.columns:
            for other in self._columns:
                if f" {folded(own)}".endswith(f" {folded(other)}") and (index := self._index(other)):
                    rows = [index.get(_key(cells, own)) for cells in texts.sample]
                    if any(rows) and rows not in matches.values():
                        matches[own, other] = rows
        if len(matches) > 1:
            choices = listed([f"{own}={other}" for own, other in matches])
            raise PolysemeError(
                f"{self._label} could be joined to {source.label} in several ways. Give ", OPTION, f" one of {choices}."
            )
        return next(iter(matches), None)

    def _index(self, column: str) -> Index | None:
        """The row for each of the column's values, or None if a value has several."""
        if column not in self._indexes:
            index: Index = {}
            is_unique = all(index.setdefault(_key(row, column), row) == row for row in self._rows if column in row)
            self._indexes[column] = index if is_unique else None
        return self._indexes[column]


def with_companion(texts: Table, source: Source, options: ReadOptions, report: ReadReport) -> Table:
    """The texts with the columns of the table that lies beside their file, if there is one."""
    if source.companion is None:
        return texts
    label = f"the table beside {source.label}"
    beside = replace(source, stream=io.BufferedReader(io.BytesIO(source.companion())), label=label)
    table = open_delimited(beside, ReadOptions(options.encoding, format="tsv", header_row=1), ReadReport())
    join = ColumnJoin([as_metadata(cells) for _, cells in table.rows], table.columns, label)
    if joined := join.joined(texts, source, options, report):
        return joined
    report.skip("table beside a text, with no row for its documents", source.title)
    return texts


def _key(cells: dict[str, Any], column: str) -> str:
    """TEI refers to the speaker `AnnLee` as `#AnnLee`."""
    return folded(as_metadata({column: cells.get(column)}).get(column, "")).removeprefix("#")
