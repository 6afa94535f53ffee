"""Parquet, a few rows at a time."""

from collections.abc import Iterator

from polyseme_pipelines.corpus import limits
from polyseme_pipelines.corpus.records import ReadOptions, ReadReport
from polyseme_pipelines.corpus.sources import Source
from polyseme_pipelines.corpus.tables import Row, Table, flatten, make_table

BATCH_ROWS = 128


def open_parquet(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    return make_table(_rows(source))


def _rows(source: Source) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(source.random_access(), buffer_size=1 << 20, pre_buffer=False)
        size = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
        source.meter.check_expansion(size, of_whole_file=True)
        batches = file.iter_batches(BATCH_ROWS, use_threads=False)
        for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
            yield f"row {number}", flatten(record)
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise limits.damaged(source.label, error) from error
