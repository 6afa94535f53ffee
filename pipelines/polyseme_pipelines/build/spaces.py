"""Stage 5: the global space and each topic's space, with how its sentences use each word."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from polyseme.errors import PolysemeError, Setting
from polyseme.maths.vectors import unit
from polyseme.settings import Trainer
from polyseme.storage.arrays import ArrayFolder, map_array
from polyseme.training import word2vec
from polyseme.training.usage import Usage
from polyseme_pipelines.build.tasks import Output

_DOCUMENTS_OF_A_TOPIC = 10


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
    trainer: Trainer,
    min_count: int,
    threads: int,
) -> None:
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
