"""From documents to the runs of word ids that Bi-RAE trains on."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from pathlib import Path

import numpy as np

from polyseme.encoders.birae.batches import Sentences
from polyseme.encoders.birae.settings import Settings
from polyseme.errors import PolysemeError, Setting
from polyseme.text.vocabulary import Vocabulary
from polyseme_pipelines.reading import ReadOptions, ReadReport, read_documents
from polyseme_pipelines.running.progress import progress, say

_GOLDEN_RATIO = (5**0.5 - 1) / 2


def read_passages(
    inputs: Sequence[Path], options: ReadOptions, vocabulary: Vocabulary, settings: Settings, max_words: int
) -> Sentences:
    """The text's passages. From a text of over `max_words` known words, they are sampled evenly."""
    report = ReadReport()
    with progress("Reading") as update:

        def texts() -> Iterator[str]:
            for document in read_documents(inputs, options, report):
                update(report.bytes_read / max(report.bytes_total, 1))
                yield document.text

        found, total = sample_evenly(passages(texts(), vocabulary, settings), max_words)
    if (used := sum(map(len, found))) < total:
        say(
            f"{used:,} of the {total:,} known words are used, from all over the text; ",
            Setting("max_words"),
            " raises that.",
        )
    for message in report.messages():
        say(*message)
    if not found:
        raise PolysemeError("No sentence of the input has two words that the model knows.")
    return Sentences(np.concatenate(found), np.cumsum([0, *map(len, found)]))


def sample_evenly(passages: Iterable[np.ndarray], words: int) -> tuple[list[np.ndarray], int]:
    """The fewest passages that have so many words, in their order, and how many words all had. One pass is enough."""
    kept: list[tuple[float, int, np.ndarray]] = []
    held = total = 0
    for number, passage in enumerate(passages):
        total, held = total + len(passage), held + len(passage)
        # Those with the highest keys stay. Multiples of the golden ratio spread them more evenly than chance would.
        heapq.heappush(kept, (number * _GOLDEN_RATIO % 1, number, passage.copy()))
        while held - len(kept[0][2]) >= words:
            held -= len(heapq.heappop(kept)[2])
    return [passage for _, _, passage in sorted(kept, key=itemgetter(1))], total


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
