"""Stage 1: the user's documents become parts of even size, which later stages take one at a time.

A part's rows are *pieces*: whole documents, or stretches of long ones.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.corpus.metadata import ColumnKind
from polyseme.errors import Message, Setting
from polyseme.text.tokenised import DOCUMENT, PARAGRAPH, SENTENCE, SPACE
from polyseme_pipelines.build.analysing import save_spans
from polyseme_pipelines.build.tasks import Output, Task, is_sound, read_info, stage_folder
from polyseme_pipelines.reading import Document, ReadOptions, ReadReport, list_files, read_documents
from polyseme_pipelines.reading.pieces import SENTENCE_END
from polyseme_pipelines.running.progress import progress

PART_CHARACTERS = 4_000_000

_AT_A_SENTENCE_END = re.compile(rf"(?:{SENTENCE_END})\Z")


class DocumentSource(Protocol):
    """Where a build's documents come from."""

    @property
    def kinds(self) -> dict[str, ColumnKind]:
        """The kinds of the columns, as far as they are known beforehand."""

    def identity(self) -> Any:
        """A value that changes whenever the documents do."""

    def documents(self, report: ReadReport) -> Iterator[Document]: ...


@dataclass(frozen=True)
class Files:
    inputs: Sequence[Path]
    options: ReadOptions

    @property
    def kinds(self) -> dict[str, ColumnKind]:
        return {}

    def identity(self) -> Any:
        files = list_files(self.inputs, self.options)
        stamps = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return [str(path.resolve()) for path in self.inputs], stamps, asdict(self.options)

    def documents(self, report: ReadReport) -> Iterator[Document]:
        return read_documents(self.inputs, self.options, report)


def origin_of(inputs: Sequence[Path], options: ReadOptions) -> dict[str, Any]:
    """What a corpus part records of how it was read. Files go by their names alone, since models are shared."""
    given = {name: value for name, value in asdict(options).items() if value != getattr(ReadOptions(), name)}
    paths = [path.expanduser().resolve() for path in inputs]
    if options.metadata:
        table = Path(options.metadata).expanduser().resolve()
        given["metadata"] = table.relative_to(next(filter(table.is_relative_to, paths), table).parent).as_posix()
    return {"inputs": [path.name for path in paths], "reading": given}


class Piece(NamedTuple):
    """`number` is its document's row in the input, and `gap` says what stands before its first word."""

    document: Document
    number: int
    gap: int


def read_corpus(
    source: DocumentSource, work: Path, on_part: Callable[[Path], None]
) -> tuple[list[Path], list[Message]]:
    """The parts, and the readers' report. `on_part` is told of each part as soon as it is written."""
    stage = stage_folder(work, "text", source.identity())

    def parts() -> list[Path]:
        return [stage / f"{number:06}" for number in range(read_info(stage / "summary")["parts"])]

    def save(name: str, write: Callable[..., None], content: object) -> Path:
        task = Task(stage / name, write, (content,))
        task.tidy()
        task.run()
        return task.folder

    if not (is_sound(stage / "summary") and all(map(is_sound, parts()))):
        report, count = ReadReport(), 0
        with progress("Reading") as update:
            for count, pieces in enumerate(in_parts(numbered(source.documents(report))), start=1):
                on_part(save(f"{count - 1:06}", write_part, pieces))
                update(report.bytes_read / max(report.bytes_total, 1))
        save("summary", Output.save_info, {"parts": count, "report": report.messages()})
    said = read_info(stage / "summary")["report"]
    return parts(), [tuple(one if isinstance(one, str) else Setting(*one) for one in message) for message in said]


def numbered(documents: Iterator[Document]) -> Iterator[Piece]:
    number, ending = -1, ""
    for document in documents:
        if document.offset:
            gap = PARAGRAPH if ending.endswith("\n\n") else SENTENCE if _AT_A_SENTENCE_END.search(ending) else SPACE
        else:
            number, gap = number + 1 + document.skipped_before, DOCUMENT
        # What follows a piece with no word, which may be all that its document has had so far, starts afresh.
        ending = document.text[-10:] if any(map(str.isalnum, document.text)) else "\n\n"
        yield Piece(document, number, gap)


def in_parts(pieces: Iterator[Piece]) -> Iterator[list[Piece]]:
    part: list[Piece] = []
    characters = 0
    for piece in pieces:
        if characters >= PART_CHARACTERS:
            yield part
            part, characters = [], 0
        part.append(piece)
        characters += len(piece.document.text) + sum(map(len, piece.document.metadata.values()))
    yield part


def write_part(output: Output, pieces: list[Piece]) -> None:
    documents = [piece.document for piece in pieces]
    columns = {name: [getattr(one, name) for one in documents] for name in ("text", "title", "url", "group")}
    columns["metadata"] = [json.dumps(columns_of(one)) for one in documents]
    table = pa.Table.from_arrays(list(map(strings, columns.values())), list(columns))
    pq.write_table(table, output.folder / "documents.parquet", use_dictionary=False, write_statistics=False)
    output.save(numbers=np.array([piece.number for piece in pieces]), gaps=np.array([piece.gap for piece in pieces]))
    names = dict.fromkeys(name for one in documents for name in columns_of(one))
    output.save_info({"columns": list(names)})
    save_spans(output, documents)


def columns_of(document: Document) -> dict[str, str]:
    return {name: value for name in ("title", "url") if (value := getattr(document, name))} | document.metadata


def strings(values: Sequence[str | None]) -> pa.StringArray:
    """Does what `pa.array` does, without importing pandas, which takes longer than reading a small corpus."""
    encoded = [(value or "").encode() for value in values]
    offsets = np.array([0, *accumulate(map(len, encoded))], np.int32)
    given = np.packbits(np.array([value is not None for value in values], bool), bitorder="little")
    return pa.StringArray.from_buffers(len(values), *map(pa.py_buffer, (offsets, b"".join(encoded), given)))


def read_column(part: Path, name: str) -> list[str]:
    with pq.ParquetFile(part / "documents.parquet") as file:
        return file.read([name], use_threads=False)[name].to_pylist()
