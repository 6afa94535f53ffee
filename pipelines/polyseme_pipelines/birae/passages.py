"""From documents to the runs of word ids that Bi-RAE trains on."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from polyseme.encoders.birae.batches import Sentences
from polyseme.encoders.birae.settings import Settings
from polyseme.errors import PolysemeError, Setting
from polyseme.text.vocabulary import Vocabulary
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents
from polyseme_pipelines.running.progress import progress, say


def read_passages(
    inputs: Sequence[Path], options: ReadOptions, vocabulary: Vocabulary, settings: Settings, max_words: int
) -> Sentences:
    """Up to the passage that holds the `max_words`th known word."""
    report, found, total = ReadReport(), [], 0
    texts = (document.text for document in read_documents(inputs, options, report))
    with progress("Reading") as update:
        for passage in passages(texts, vocabulary, settings):
            found.append(passage)
            if (total := total + len(passage)) >= max_words:
                say(f"Only the first {total:,} known words are used; ", Setting("max_words"), " raises that.")
                break
            update(max(total / max_words, report.bytes_read / max(report.bytes_total, 1)))
    for line in report.lines():
        say(line)
    if not found:
        raise PolysemeError("No sentence of the input has two words that the model knows.")
    return Sentences(np.concatenate(found), np.cumsum([0, *map(len, found)]))


def passages(texts: Iterable[str], vocabulary: Vocabulary, settings: Settings) -> Iterator[np.ndarray]:
    """Unknown words are left out, and so is a word with no known one beside it."""
    tokeniser = vocabulary.tokeniser
    for number, text in enumerate(texts):
        # Contexts come as lone sentences and as stretches of running text, so training alternates between the two.
        for run in [text] if settings.passage and number % 2 else tokeniser.sentences(text):
            ids = vocabulary.ids(tokeniser.words(run))
            ids = ids[ids >= 0].astype(np.int32)
            for start in range(0, len(ids) - 1, settings.longest):
                yield ids[start : start + settings.longest]
