"""Stages 5 and 6: trains the global space and each topic's, and assembles them into the model's trained part."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.errors import PolysemeError, Setting
from polyseme.maths.vectors import unit
from polyseme.settings import TrainerName, Training
from polyseme.storage.arrays import ArrayFolder, compact, map_array, quantise, save_rows
from polyseme.text import tokeniser
from polyseme.training import word2vec
from polyseme.training.pruning import choose_held_out, choose_vectors, usable_topics
from polyseme.training.usage import Usage
from polyseme_pipelines.build.reading import read_column
from polyseme_pipelines.build.tasks import Output, read_info
from polyseme_pipelines.build.tokenising import first_numbers

_DOCUMENTS_OF_A_TOPIC = 10

_ROWS_AT_ONCE = 50_000
_LIBRARIES = ("polyseme", "numpy", "scipy", "numba", "gensim", "scikit-learn", "icu4py")


@dataclass(frozen=True)
class Selection:
    """The sentences of one part that belong to one topic, or with no `members`, all of them."""

    indexed: Path
    members: Path | None = None
    topic: int = 0
    first_document: int = 0

    def chosen(self) -> tuple[np.ndarray, np.ndarray]:
        """The sentences' numbers in the part, and the topic's share of each."""
        if self.members is None:
            count = len(map_array(self.indexed / "documents.npy"))
            return np.arange(count), np.ones(count, np.float32)
        members = ArrayFolder(self.members)
        span = slice(*members["offsets"][self.topic : self.topic + 2])
        return members["sentences"][span].astype(np.int64), members["shares"][span].copy()

    def sentences(self) -> word2vec.SentenceSpans:
        offsets, (numbers, _) = map_array(self.indexed / "offsets.npy"), self.chosen()
        return word2vec.SentenceSpans(map_array(self.indexed / "tokens.npy"), offsets[numbers], offsets[numbers + 1])


def train_space(
    output: Output,
    selections: list[Selection],
    vocabulary_size: int,
    settings: word2vec.Word2Vec,
    trainer: TrainerName,
    min_count: int,
    threads: int,
) -> None:
    """Trains one space, and records how its sentences use each word."""
    usage, leading = Usage(vocabulary_size), []
    for selection in selections:
        part, (numbers, shares) = ArrayFolder(selection.indexed), selection.chosen()
        tokens, starts, ends = selection.sentences()
        documents = part["documents"][numbers]
        usage.add(tokens, part["cases"], starts, ends, shares, documents + selection.first_document)
        # Words in the topic, times their share of the document: long, and about nothing else.
        in_topic = np.bincount(documents, shares * (ends - starts), part["documents"].max(initial=0) + 1)
        scores = in_topic**1.25 / np.maximum(np.bincount(part["documents"], np.diff(part["offsets"]), 1), 1)
        best = np.argsort(-scores, kind="stable")[:_DOCUMENTS_OF_A_TOPIC]
        leading += [(-scores[number], number + selection.first_document) for number in best if scores[number]]

    counts = usage.counts * (usage.counts >= min_count)
    words, vectors = np.flatnonzero(counts), np.zeros((0, settings.dim), np.float32)
    if len(words):
        train = partial(word2vec.train_with_gensim if trainer == "gensim" else word2vec.train, threads=threads)
        vectors = train([selection.sentences for selection in selections], counts, settings, output.report)
    if not np.isfinite(np.square(vectors).sum(axis=1)).all():
        raise PolysemeError("Training diverged: lower ", Setting("learning_rate"), ".")
    top = [number for _, number in sorted(leading)] + [-1] * _DOCUMENTS_OF_A_TOPIC
    output.save(
        words=words,
        vectors=unit(vectors),
        counts=counts[words],
        use=usage.use[words].astype(np.float32),
        capitalised=usage.capitalised[words].astype(np.float16),
        documents=usage.documents[words],
        top_documents=np.array(top[:_DOCUMENTS_OF_A_TOPIC], np.int64),
        total_use=np.array([usage.use.sum()]),
    )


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
    """Writes the part with little held in memory. If fewer than two topics can be aligned, it has no topic vectors."""
    output, whole = task.inside("part"), ArrayFolder(global_space)
    spaces = [ArrayFolder(space) for space in topic_spaces] or [whole] * settings.topics
    sizes = np.array([len(space["words"]) for space in spaces])
    usable = usable_topics(sizes, settings.dim)
    usable &= bool(topic_spaces) and usable.sum() >= 2

    def column(name: str) -> np.ndarray:
        return np.concatenate([np.array(space[name]) for space in spaces])

    words, topics = column("words"), np.repeat(np.arange(len(spaces)), sizes)
    kept = np.flatnonzero(usable[topics])
    tallies = column("counts")[kept], column("use")[kept]
    kept = kept[choose_vectors(words[kept], *tallies, whole["counts"], settings.max_vectors)]
    kept = kept[np.argsort(words[kept], kind="stable")]
    words, topics, rows = words[kept], topics[kept], kept - np.searchsorted(topics, topics[kept])

    def topic_vectors() -> Iterator[np.ndarray]:
        for start in range(0, len(kept) or 1, _ROWS_AT_ONCE):
            chunk = slice(start, start + _ROWS_AT_ONCE)
            vectors = np.empty((len(rows[chunk]), settings.dim), np.float32)
            for topic, space in enumerate(spaces):
                vectors[topics[chunk] == topic] = space["vectors"][rows[chunk][topics[chunk] == topic]]
            output.report(start / (len(kept) or 1))
            yield quantise(vectors, settings.precision)

    save_rows(output.folder / "topic_vectors.npy", len(kept), topic_vectors())
    output.save(
        **{name: ArrayFolder(vocabulary)[name] for name in ("words", "counts")},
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
    references = {
        "pair_documents": column("documents")[kept],
        "topic_documents": column("top_documents").reshape(len(spaces), -1),
    }
    _save_documents(output, texts, tokenised, references)
    checksum = zlib.crc32(whole["vectors"][:1000].tobytes() + topics.tobytes() + spaces[0]["vectors"][:1000].tobytes())
    task.save_info(
        {
            "id": f"{checksum:08x}",
            "training": asdict(settings),
            "tokeniser_version": tokeniser.VERSION,
            "topic_spaces": int(usable.sum()),
            "corpus": corpus,
            "libraries": _library_versions(),
        }
    )


def _library_versions() -> dict[str, str]:
    versions = {}
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions


def _save_documents(
    output: Output, texts: list[Path], tokenised: list[Path], references: dict[str, np.ndarray]
) -> None:
    """Keeps the title and link of each piece that is referred to."""
    used = np.unique(np.concatenate([numbers[numbers >= 0] for numbers in references.values()]))
    firsts = first_numbers([read_info(part)["pieces"] for part in tokenised])
    columns: dict[str, list[str]] = {"title": [], "url": []}
    for part, first, numbers in zip(texts, firsts, np.split(used, np.searchsorted(used, firsts[1:])), strict=True):
        for name, values in columns.items():
            values += map(read_column(part, name).__getitem__, numbers - first)
    pq.write_table(pa.table(columns), output.folder / "documents.parquet", compression="zstd", use_dictionary=False)
    for name, numbers in references.items():
        output.save(**{name: compact(np.where(numbers < 0, -1, np.searchsorted(used, numbers)))})
