"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import PlacedRow, Table, flatten, make_table

BATCH_ROWS = 128
BATCH_BYTES = 32_000_000
# A date past the year 9999, a time zone that this computer lacks, or a time finer than a microsecond.
NOT_FOR_PYTHON = (OverflowError, ValueError, KeyError)


def open_parquet(source: SourceFile) -> Table:
    return make_table(_rows(source))


def _rows(source: SourceFile) -> Iterator[PlacedRow]:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(source.random_access(), buffer_size=1 << 20, pre_buffer=False)
        number = size = 0
        for batch in file.iter_batches(_batch_rows(file.metadata, source), use_threads=False):
            size += batch.nbytes
            source.meter.check_expansion(size, of_whole_file=True)
            try:
                records = batch.to_pylist()
            except NOT_FOR_PYTHON:
                records = _cell_by_cell(batch, number, source)
            for record in records:
                number += 1
                yield f"row {number}", flatten(record)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise limits.damaged(source.label, error) from error


def _batch_rows(metadata: Any, source: SourceFile) -> int:
    """The rows in a batch. A file stores a repeated value once and a batch once a row, so long values get fewer."""
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    chunks = [[group.column(column) for column in range(group.num_columns)] for group in groups]
    source.meter.check_expansion(sum(group.total_byte_size for group in groups), of_whole_file=True)
    in_lists = (
        sum(chunk.num_values for of_group in chunks for chunk in of_group) - metadata.num_rows * metadata.num_columns
    )
    source.meter.check_expansion(8 * in_lists, of_whole_file=True)
    widest_row = max((sum(map(_largest_repeat, of_group)) for of_group in chunks), default=0)
    return max(1, min(BATCH_ROWS, BATCH_BYTES // max(widest_row, 1)))


def _largest_repeat(chunk: Any) -> int:
    """About the most bytes that one stored value can add to every row: the size of the chunk's dictionary."""
    if "DELTA_BYTE_ARRAY" in chunk.encodings:  # Each value may repeat the one before.
        return chunk.total_uncompressed_size
    if chunk.physical_type != "BYTE_ARRAY" or not any("DICTIONARY" in encoding for encoding in chunk.encodings):
        return 0
    stored = chunk.data_page_offset - chunk.dictionary_page_offset if chunk.has_dictionary_page else 0
    share = stored / chunk.total_compressed_size if 0 < stored < chunk.total_compressed_size else 1
    return int(share * chunk.total_uncompressed_size)


def _cell_by_cell(batch: Any, rows_before: int, source: SourceFile) -> list[dict[str, Any]]:
    import pyarrow

    def value(cell: Any, name: str, row: int) -> Any:
        try:
            return cell.as_py()
        except UnicodeError:
            raise
        except NOT_FOR_PYTHON:
            if pyarrow.types.is_struct(cell.type):
                return {field: value(cell[field], f"{name}.{field}", row) for field in cell}
            if isinstance(cell, pyarrow.ListScalar):
                return [value(part, name, row) for part in cell.values]
            source.note(f"Left out a value of {name!r} that is no usable date", f"row {row}")
            return None

    named = list(zip(batch.schema.names, batch.columns, strict=True))
    return [
        {name: value(column[row], name, rows_before + row + 1) for name, column in named}
        for row in range(batch.num_rows)
    ]
