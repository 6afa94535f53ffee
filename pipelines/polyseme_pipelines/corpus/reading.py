"""From the inputs to their documents."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from polyseme.errors import PolysemeError
from polyseme_pipelines.corpus.records import Document, ReadOptions, ReadReport


def list_files(inputs: Sequence[Path]) -> list[Path]:
    files = []
    for path in inputs:
        if not path.exists():
            raise PolysemeError(f"{path} does not exist.")
        files += sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]
    return files


def read_documents(inputs: Sequence[Path], options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    import smart_open

    files = list_files(inputs)
    report.bytes_total = sum(path.stat().st_size for path in files)
    for path in files:
        with smart_open.open(path.absolute(), encoding=options.encoding) as lines:
            for number, line in enumerate(lines, 1):
                if line.strip() and ".jsonl" in path.suffixes:
                    row = json.loads(line)
                    yield Document(row[options.text_column or "text"], row.get("title", ""), row.get("url", ""))
                elif line.strip():
                    yield Document(line.strip(), f"{path.name}, line {number}")
        report.bytes_read += path.stat().st_size


def list_columns(inputs: Sequence[Path], options: ReadOptions) -> list[str]:
    for path in list_files(inputs):
        if path.suffix == ".jsonl":
            with path.open(encoding=options.encoding) as lines:
                return list(json.loads(lines.readline()))
    return []
