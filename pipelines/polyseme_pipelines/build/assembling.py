"""Stage 6: the spaces become the model's trained part, written in one pass with little held in memory."""

import zlib
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.errors import PolysemeError
from polyseme.settings import Training
from polyseme.storage.arrays import ArrayFolder, map_array, save_rows
from polyseme.storage.encoding import compact, quantise
from polyseme.training.pruning import choose_held_out, choose_vectors, usable_topics
from polyseme_pipelines.build.reading import read_column
from polyseme_pipelines.build.tasks import Output, read_info
from polyseme_pipelines.build.tokenising import first_numbers

_ROWS_AT_ONCE = 50_000
_LIBRARIES = ("polyseme", "numpy", "scipy", "numba", "gensim", "scikit-learn", "icu4py")


def assemble(
    task: Output,
    texts: list[Path],
    tokenised: list[Path],
    vocabulary: Path,
    topic_model: Path,
    global_space: Path,
    topic_spaces: list[Path],
    settings: Training,
    corpus: dict[str, Any],
) -> None:
    output = task.inside("part")
    spaces, whole = [ArrayFolder(space) for space in topic_spaces], ArrayFolder(global_space)
    usable = usable_topics(np.array([len(space["words"]) for space in spaces]), settings.dim)
    if usable.sum() < 2:
        raise PolysemeError(
            f"Fewer than two topics have enough different words to be aligned in {settings.dim} dimensions: "
            "add text, or lower --dim or --topics."
        )

    def column(name: str) -> np.ndarray:
        return np.concatenate([np.array(space[name]) for space in spaces])

    words = column("words")
    topics = np.repeat(np.arange(len(spaces)), [len(space["words"]) for space in spaces])
    kept = np.flatnonzero(usable[topics])
    tallies = column("counts")[kept], column("use")[kept]
    kept = kept[choose_vectors(words[kept], *tallies, whole["counts"], settings.max_vectors)]
    kept = kept[np.argsort(words[kept], kind="stable")]
    words, topics, rows = words[kept], topics[kept], kept - np.searchsorted(topics, topics[kept])

    def topic_vectors() -> Iterator[np.ndarray]:
        for start in range(0, len(kept), _ROWS_AT_ONCE):
            chunk = slice(start, start + _ROWS_AT_ONCE)
            vectors = np.empty((len(rows[chunk]), settings.dim), np.float32)
            for topic, space in enumerate(topic_spaces):
                vectors[topics[chunk] == topic] = map_array(space / "vectors.npy")[rows[chunk][topics[chunk] == topic]]
            output.report(start / len(kept))
            yield quantise(vectors, settings.precision)

    save_rows(output.folder / "topic_vectors.npy", len(kept), topic_vectors())
    output.save(
        **ArrayFolder(vocabulary),
        **ArrayFolder(topic_model),
        capitalised=whole["capitalised"],
        global_vectors=quantise(whole["vectors"], settings.precision),
        pair_offsets=compact(np.searchsorted(words, np.arange(len(whole["words"]) + 1))),
        pair_topics=compact(topics),
        pair_counts=compact(column("counts")[kept]),
        pair_shares=(column("use")[kept] / whole["counts"][words]).astype(np.float16),
        pair_capitalised=column("capitalised")[kept],
        topic_use=column("total_use"),
        held_out=choose_held_out(np.flatnonzero(np.bincount(words) == usable.sum()), settings.seed),
    )
    example_documents = _save_examples(output, tokenised, column("examples")[kept])
    references = {
        "pair_documents": column("documents")[kept],
        "topic_documents": np.stack([np.array(space["top_documents"]) for space in spaces]),
        "example_documents": example_documents,
    }
    _save_documents(output, texts, tokenised, references)
    checksum = zlib.crc32(whole["vectors"][:1000].tobytes() + topics.tobytes() + spaces[0]["vectors"][:1000].tobytes())
    libraries = {name: version(name) for name in _LIBRARIES}
    task.save_info({"id": f"{checksum:08x}", "training": asdict(settings), "corpus": corpus, "libraries": libraries})


def _renumber(numbers: np.ndarray, used: np.ndarray) -> np.ndarray:
    return compact(np.where(numbers < 0, -1, np.searchsorted(used, numbers)))


def _by_part(numbers: np.ndarray, tokenised: list[Path], unit: str) -> list[np.ndarray]:
    """Sorted numbers of the corpus's sentences or documents, as numbers within each part."""
    firsts = first_numbers([read_info(part)[unit] for part in tokenised])
    pieces = np.split(numbers, np.searchsorted(numbers, firsts[1:]))
    return [piece - first for piece, first in zip(pieces, firsts, strict=True)]


def _save_examples(output: Output, tokenised: list[Path], pair_examples: np.ndarray) -> np.ndarray:
    """Keeps the sentences that serve as examples, and returns their documents."""
    used = np.unique(pair_examples[pair_examples >= 0])
    chosen = list(zip(tokenised, _by_part(used, tokenised, "sentences"), strict=True))
    spans = [map_array(part / "spans.npy")[numbers] for part, numbers in chosen]
    offsets = np.append(0, np.cumsum(np.diff(np.concatenate(spans))))

    def text() -> Iterator[np.ndarray]:
        for part, part_spans in zip(tokenised, spans, strict=True):
            content = map_array(part / "text.npy").data
            yield np.frombuffer(b"".join(content[start:end] for start, end in part_spans.tolist()), np.uint8)

    save_rows(output.folder / "example_text.npy", int(offsets[-1]), text())
    output.save(pair_examples=_renumber(pair_examples, used), example_offsets=compact(offsets))
    firsts = first_numbers([read_info(part)["documents"] for part in tokenised])
    return np.concatenate(
        [
            map_array(part / "documents.npy")[numbers] + first
            for (part, numbers), first in zip(chosen, firsts, strict=True)
        ]
    )


def _save_documents(
    output: Output, texts: list[Path], tokenised: list[Path], references: dict[str, np.ndarray]
) -> None:
    """Keeps the title and link of each document that is referred to."""
    used = np.unique(np.concatenate([numbers[numbers >= 0] for numbers in references.values()]))
    columns: dict[str, list[str]] = {"title": [], "url": []}
    for part, numbers in zip(texts, _by_part(used, tokenised, "documents"), strict=True):
        for name, values in columns.items():
            values += map(read_column(part, name).__getitem__, numbers)
    pq.write_table(pa.table(columns), output.folder / "documents.parquet", compression="zstd", use_dictionary=False)
    output.save(**{name: _renumber(numbers, used) for name, numbers in references.items()})
