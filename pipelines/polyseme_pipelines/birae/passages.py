"""From documents to the runs of word ids that Bi-RAE trains on."""

from collections.abc import Iterable, Iterator

import numpy as np

from polyseme.birae.batches import Sentences
from polyseme.birae.settings import Settings
from polyseme.errors import PolysemeError
from polyseme.vocabulary import Vocabulary


def read_passages(texts: Iterable[str], vocabulary: Vocabulary, settings: Settings, max_words: int) -> Sentences:
    """The texts' first `max_words` known words or so. A word with no known word beside it is left out."""
    passages, total = [], 0
    for run in _runs(texts, vocabulary, settings):
        for start in range(0, len(run) - 1, settings.longest):
            passages.append(run[start : start + settings.longest])
            total += len(passages[-1])
            if total >= max_words:
                return _joined(passages)
    if not passages:
        raise PolysemeError("No sentence of the input has two words that the model knows.")
    return _joined(passages)


def _runs(texts: Iterable[str], vocabulary: Vocabulary, settings: Settings) -> Iterator[np.ndarray]:
    tokeniser = vocabulary.tokeniser
    for number, text in enumerate(texts):
        # Contexts come as lone sentences and as stretches of running text, so training alternates between the two.
        for run in [text] if settings.passage and number % 2 else tokeniser.sentences(text):
            ids = vocabulary.ids(tokeniser.words(run))
            yield ids[ids >= 0].astype(np.int32)


def _joined(passages: list[np.ndarray]) -> Sentences:
    return Sentences(np.concatenate(passages), np.cumsum([0, *map(len, passages)]))
