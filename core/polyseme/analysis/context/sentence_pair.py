"""Which word are two sentences about, and how alike are its two uses?"""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from polyseme.analysis.word.forms import forms_of
from polyseme.analysis.word.queries import known_form
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.sense import WEAK_SUPPORT
from polyseme.spaces.trained import are_grammar

# The few words that make up this much of any text, such as "the" and "of", are shared by accident.
_EVERYWHERE = 1 / 3


def words_to_ask_about(model: Contents, sentences: Sequence[str], named: Sequence[str | None]) -> list[str | None]:
    """For each of two sentences: the word named for it or for the other, else the one that both share, else its own.

    A word is shared in any of its forms. None for a sentence that has no known word.
    """
    own = [_known_words(model, text) for text in sentences]
    chosen = [
        next(filter(None, (form_in(model, word, text) for word in names if word)), None)
        for text, names in zip(sentences, (named, named[::-1]), strict=True)
    ]
    if not any(chosen) and (shared := _shared_word(model, *own)):
        return [form_in(model, shared, text) for text in sentences]
    return [word or _most_telling(model, words) for word, words in zip(chosen, own, strict=True)]


def form_in(model: Contents, word: str, sentence: str) -> str | None:
    """The word if the sentence has it, or else another of its forms that it has, as *bats* for *bat*."""
    if model.context(word, sentence).positions:
        return word
    words = model.tokeniser.words(sentence)
    return next((form for form in _forms(model, word) if form in words), None) if words else None


def unknown_shared_words(model: Contents, sentences: Sequence[str]) -> list[str]:
    first, second = (dict.fromkeys(model.tokeniser.words(text)) for text in sentences)
    return [word for word in first if word in second and any(map(str.isalpha, word)) and not known_form(model, word)]


def clearly_ambiguous(model: Contents, words: Sequence[str]) -> set[str]:
    """The folded words, among these, that have senses whose split is not weak."""
    ids = model.vocabulary.ids(words)
    return {word for word, n in zip(words, ids, strict=True) if n >= 0 and model.ranking.scores[n] >= WEAK_SUPPORT}


def _known_words(model: Contents, sentence: str) -> list[str]:
    return [word for word in dict.fromkeys(model.tokeniser.words(sentence)) if known_form(model, word)]


def _forms(model: Contents, word: str) -> list[str]:
    """The word's forms. There are none for a phrase, or in a language that has no dictionary of forms."""
    with suppress(PolysemeError):
        return forms_of(model, word)
    return []


def _shared_word(model: Contents, first: list[str], second: list[str]) -> str | None:
    counts = model.vocabulary.counts
    everywhere = int(np.searchsorted(counts.cumsum(), _EVERYWHERE * model.trained.corpus["words"]))
    ranks = dict(zip(first, _ranks(model, first).tolist(), strict=True))
    words = [word for word in first if ranks[word] >= everywhere and not _is_letter(word)]
    shared = [word for word in words if word in second]
    # The dictionary of forms takes a moment to load, and is not needed if an uncommon word is shared as it stands.
    if second and all(ranks[word] < model.vocabulary.commonest for word in shared):
        shared = [word for word in words if word in second or set(_forms(model, word)) & set(second)]
    return _most_telling(model, shared)


def _most_telling(model: Contents, words: list[str]) -> str | None:
    """The most polysemous word, where a weak split counts for none; among equals, the rarest. Grammar comes last."""
    if not words:
        return None
    ranks = _ranks(model, words)
    scores = np.append(model.ranking.scores, 0)[ranks]
    grammar = are_grammar(model.trained, ranks) | np.array(list(map(_is_letter, words)))
    common = ranks < model.vocabulary.commonest
    return words[np.lexsort((ranks, scores * (scores >= WEAK_SUPPORT), ~common, ~grammar))[-1]]


def _ranks(model: Contents, words: list[str]) -> np.ndarray:
    """Each word's rank by frequency. One that is too rare for the vocabulary comes after all of it."""
    ids = model.vocabulary.ids(words)
    return np.where(ids < 0, len(model.vocabulary), ids)


def _is_letter(word: str) -> bool:
    """Whether the word is one letter of an alphabet, as a Chinese character is not."""
    return len(word) == 1 and word.upper() != word.lower()
