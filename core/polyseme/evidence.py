"""What a context says about its word: the topics it is in, and the words around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme.context import Context
from polyseme.spaces import Spaces
from polyseme.storage.encoding import unit

# A word that makes up this much of the corpus counts half.
_COMMON_SHARE = 1e-3
_REACH = 20


class Evidence(NamedTuple):
    """For n contexts: the words' ids (-1 if unknown), `posteriors` (n, K), and the `surroundings` (n, d)."""

    words: np.ndarray
    posteriors: np.ndarray
    surroundings: np.ndarray


def informativeness(counts: np.ndarray, total: float) -> np.ndarray:
    """Near 1 for a rare word, and near 0 for the commonest."""
    return (_COMMON_SHARE / (_COMMON_SHARE + counts / total)).astype(np.float32)


def gather_evidence(spaces: Spaces, contexts: Sequence[Context]) -> Evidence:
    trained = spaces.trained
    vocabulary = trained.vocabulary
    words = vocabulary.ids(context.word for context in contexts)
    texts = [vocabulary.ids(context.words) for context in contexts]
    texts = [np.where(text == word, -1, text) for text, word in zip(texts, words, strict=True)]
    surroundings = np.zeros((len(contexts), spaces.dim), np.float32)
    for number, (text, context) in enumerate(zip(texts, contexts, strict=True)):
        places = np.flatnonzero(text >= 0)
        if context.positions:
            places = places[np.abs(places[:, None] - np.array(context.positions)).min(axis=1) <= _REACH]
        weights = informativeness(vocabulary.counts[text[places]], trained.corpus["words"])
        surroundings[number] = weights @ spaces.global_vectors(text[places])
    return Evidence(words, trained.topic_model.posteriors(texts), unit(surroundings))
