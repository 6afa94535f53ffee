"""Stage 1: the user's files become parts of even size, which later stages take one at a time."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme_pipelines.build.tasks import Output, Task, read_info, stage_folder
from polyseme_pipelines.corpus import Document, ReadOptions, ReadReport, list_files, read_documents
from polyseme_pipelines.progress import progress

PART_CHARACTERS = 4_000_000


def read_corpus(
    inputs: Sequence[Path], options: ReadOptions, work: Path, on_part: Callable[[Path], None]
) -> tuple[list[Path], list[str]]:
    """The parts, and the readers' report. `on_part` is told of each part as soon as it is written."""
    files = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in list_files(inputs)]
    stage = stage_folder(work, "text", [str(path.resolve()) for path in inputs], files, asdict(options))
    if not (stage / "summary").exists():
        documents: list[Document] = []
        report, characters, parts = ReadReport(), 0, 0

        def finish_part() -> None:
            task = Task(stage / f"{parts:06}", _write_part, (documents,))
            task.run()
            on_part(task.folder)

        with progress("Reading") as update:
            for document in read_documents(inputs, options, report):
                if characters >= PART_CHARACTERS:
                    finish_part()
                    documents, characters, parts = [], 0, parts + 1
                    update(report.bytes_read / max(report.bytes_total, 1))
                documents.append(document)
                characters += len(document.text)
            finish_part()
        Task(stage / "summary", Output.save_info, ({"parts": parts + 1, "report": report.lines()},)).run()
    summary = read_info(stage / "summary")
    return [stage / f"{number:06}" for number in range(summary["parts"])], summary["report"]


def _write_part(output: Output, documents: list[Document]) -> None:
    names = ["text", "title", "url", "group"]
    table = pa.Table.from_arrays([_strings([getattr(one, name) for one in documents]) for name in names], names)
    pq.write_table(table, output.folder / "documents.parquet", use_dictionary=False, write_statistics=False)


def _strings(values: list[str]) -> pa.StringArray:
    """As `pa.array`, which imports pandas, and so takes longer than reading a small corpus."""
    encoded = [value.encode() for value in values]
    offsets = np.array([0, *accumulate(map(len, encoded))], np.int32)
    return pa.StringArray.from_buffers(len(values), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def read_column(part: Path, name: str) -> list[str]:
    return pq.ParquetFile(part / "documents.parquet").read([name], use_threads=False)[name].to_pylist()
