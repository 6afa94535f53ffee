"""Which word are two sentences about, and how alike are its two uses?"""

from collections.abc import Sequence

import numpy as np

from polyseme.contents import Contents
from polyseme.senses.sense import WEAK_SUPPORT
from polyseme.text.vocabulary import commonest_words


def words_to_ask_about(model: Contents, sentences: Sequence[str], named: Sequence[str | None]) -> list[str | None]:
    """For each sentence: the word named for it if it has that, else one that all share, else its own most telling.

    None for a sentence that has no known word.
    """
    own = [[word for word in model.tokeniser.words(text) if word in model.vocabulary] for text in sentences]
    written = [set(words) for words, text in zip(own, sentences, strict=True) if text]
    shared = [word for word in _content_words(model, own[0]) if all(word in words for words in written)]
    chosen: list[str | None] = []
    for text, words, name in zip(sentences, own, named, strict=True):
        candidates = [word for word in (name, *chosen[:1]) if word and model.context(word, text).positions]
        pool = (text and shared) or _content_words(model, words) or words
        chosen.append(candidates[0] if candidates else _most_telling(model, pool) if pool else None)
    return chosen


def clearly_ambiguous(model: Contents, words: Sequence[str]) -> set[str]:
    """Those of some folded words whose split is not weak."""
    ids = model.vocabulary.ids(words)
    return {word for word, n in zip(words, ids, strict=True) if n >= 0 and model.ranking.scores[n] >= WEAK_SUPPORT}


def _content_words(model: Contents, words: list[str]) -> list[str]:
    """Neither the commonest words, which are mostly grammar, nor single letters of an alphabet."""
    grammar = commonest_words(model.vocabulary.counts)
    return [w for w in words if model.vocabulary.id(w) >= grammar and (len(w) > 1 or w.upper() == w.lower())]


def _most_telling(model: Contents, words: list[str]) -> str:
    """The most polysemous, where a weak split counts for none; among equals, the rarest."""
    ids = model.vocabulary.ids(words)
    scores = model.ranking.scores[ids]
    return words[np.lexsort((ids, scores * (scores >= WEAK_SUPPORT)))[-1]]
