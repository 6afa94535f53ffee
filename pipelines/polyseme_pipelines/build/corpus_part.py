"""The parts become the model's corpus part, with little held in memory."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.corpus.lexicon import Lexicon
from polyseme.corpus.metadata import Kind
from polyseme.storage.arrays import ArrayFolder, save_rows
from polyseme.storage.encoding import compact
from polyseme.text.tokenised import DOCUMENT
from polyseme_pipelines.build.analysing import write_analyses
from polyseme_pipelines.build.reading import read_column, strings
from polyseme_pipelines.build.tasks import Output, read_info
from polyseme_pipelines.build.tokenising import first_numbers

_PLACES_AT_ONCE = 4_000_000
_BYTES_AT_ONCE = 1 << 24


def write_corpus(
    task: Output,
    texts: list[Path],
    tokenised: list[Path],
    indexed: list[Path],
    lexicon: Path,
    repeats: Path,
    kinds: dict[str, Kind],
) -> None:
    output, words = task.inside("part"), ArrayFolder(lexicon)
    sizes = [read_info(part)["words"] for part in tokenised]
    place_offsets = np.append(0, np.cumsum(words["counts"], dtype=np.int64))
    save_rows(output.folder / "tokens.npy", sum(sizes), (ArrayFolder(part)["tokens"] for part in indexed))
    save_rows(output.folder / "places.npy", sum(sizes), _places(task, indexed, sizes, place_offsets))
    blocks = np.concatenate([np.zeros((1, 3), np.int64), *(np.array(ArrayFolder(p)["blocks"]) for p in tokenised)])
    save_rows(output.folder / "text.npy", int(blocks[:, 2].sum()), (ArrayFolder(part)["text"] for part in tokenised))

    numbers = np.concatenate([np.array(ArrayFolder(part)["numbers"]) for part in texts])
    pieces = np.hstack([np.zeros((2, 1), np.int64), *(np.array(ArrayFolder(p)["piece_sizes"]) for p in tokenised)])
    document_tokens, document_starts = pieces.cumsum(axis=1)[:, np.searchsorted(numbers, np.arange(numbers[-1] + 2))]
    output.save(
        **{name: words[name] for name in ("words", "word_offsets", "counts")},
        place_offsets=compact(place_offsets),
        blocks=np.ascontiguousarray(blocks.cumsum(axis=0).T),
        document_tokens=document_tokens,
        document_starts=document_starts,
        originals=ArrayFolder(repeats)["originals"],
    )
    write_analyses(output, tokenised, indexed, Lexicon(words["words"], words["word_offsets"], words["counts"]))
    found: dict[str, Kind] = {name: "unknown" for part in texts for name in read_info(part)["columns"]}
    columns = kinds or found | {name: "text" for name in ("title", "url", "file") if name in found}
    _write_metadata(task.folder / "metadata.parquet", output.folder / "metadata.npy", texts, list(columns))
    task.save_info({"columns": columns})


def _places(task: Output, indexed: list[Path], sizes: list[int], offsets: np.ndarray) -> Iterator[np.ndarray]:
    """Every token's number, word by word. A few words are gathered from all the parts at a time."""
    kind = np.uint32 if sum(sizes) < 1 << 32 else np.int64
    low = 0
    yield np.zeros(0, kind)
    while low < len(offsets) - 1:
        high = max(int(np.searchsorted(offsets, offsets[low] + _PLACES_AT_ONCE, side="right")) - 1, low + 1)
        found = (
            _places_in(ArrayFolder(p), low, high, first) for p, first in zip(indexed, first_numbers(sizes), strict=True)
        )
        if high == low + 1:
            yield from (places.astype(kind) for _, _, places in found)
        else:
            gathered, cursors = np.empty(offsets[high] - offsets[low], kind), offsets[low:high] - offsets[low]
            for words, counts, places in found:
                gathered[np.repeat(cursors[words] - (np.cumsum(counts) - counts), counts) + np.arange(len(places))] = (
                    places
                )
                cursors[words] += counts
            yield gathered
        task.report(offsets[low := high] / offsets[-1])


def _places_in(part: ArrayFolder, low: int, high: int, first: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The part's words in this range, counted from `low`, how often each occurs, and where."""
    start, end = np.searchsorted(present := part["present"], [low, high])
    firsts = part["firsts"][start : end + 1]
    return present[start:end] - low, np.diff(firsts), part["order"][firsts[0] : firsts[-1]] + np.int64(first)


def _write_metadata(scratch: Path, file: Path, texts: list[Path], columns: list[str]) -> None:
    """A Parquet table, wrapped as an array of bytes so that it is mapped like the rest."""
    schema, written = pa.schema([(str(number), pa.string()) for number in range(len(columns) or 1)]), 0
    with pq.ParquetWriter(scratch, schema, compression="zstd", write_statistics=False) as writer:
        for part in texts:
            arrays = ArrayFolder(part)
            rows: list[dict[str, str]] = []
            for number, gap, row in zip(arrays["numbers"], arrays["gaps"], read_column(part, "metadata"), strict=True):
                if gap == DOCUMENT:
                    rows += [{}] * (number - written) + [json.loads(row)]
                    written = number + 1
            values = [strings([row.get(name) for row in rows]) for name in columns or [""]]
            writer.write_table(pa.Table.from_arrays(values, schema=schema))
    with scratch.open("rb") as stream:
        chunks = (np.frombuffer(chunk, np.uint8) for chunk in iter(lambda: stream.read(_BYTES_AT_ONCE), b""))
        save_rows(file, scratch.stat().st_size, chunks)
    scratch.unlink()
