"""A word's inflections."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from polyseme.errors import PolysemeError, Setting
from polyseme.text.tokeniser import Tokeniser


def forms_by_annotation(word: str, lemmas: list[tuple[str, str]]) -> set[str]:
    """If the word is a lemma, its own forms; otherwise those of its lemmas."""
    own = {word} if any(lemma == word for _, lemma in lemmas) else {lemma for form, lemma in lemmas if form == word}
    return {form for form, lemma in lemmas if lemma in own} | own | {word}


def forms_by_dictionary(word: str, language: str, tokeniser: Tokeniser) -> set[str]:
    """The same, from simplemma's dictionary."""
    if not language:
        raise PolysemeError("A word's forms depend on its language: build the model with ", Setting("language"), ".")
    forms_of, lemmas_of = _dictionary(language)
    spellings = {word, word.capitalize()}
    own = {one for one in spellings if one in forms_of and (one == word or word not in lemmas_of)}
    own = own or {lemmas_of[one] for one in spellings if one in lemmas_of}
    return {tokeniser.fold(form) for lemma in own for form in (lemma, *forms_of[lemma])} - {""} | {word}


def commonest_forms(words: list[str], lemmas: list[tuple[str, str]], language: str) -> list[int]:
    """For each of the words, commonest first, the place of the first that has the same lemma."""
    lemma_of: Mapping[str, str] = dict(lemmas)
    if language and not lemmas:
        with suppress(PolysemeError):
            lemma_of = _lemmas(language)
    firsts: dict[str, int] = {}
    return [firsts.setdefault(lemma_of.get(word, word), place) for place, word in enumerate(words)]


def _lemmas(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory(cache_max_size=0).get_dictionary(language)
    except ValueError as error:
        raise PolysemeError(f"There is no dictionary of forms for {language!r}; join them yourself, as a|b.") from error


@lru_cache(maxsize=1)
def _dictionary(language: str) -> tuple[dict[str, list[str]], dict[str, str]]:
    lemmas_of = dict(_lemmas(language).items())
    forms_of: dict[str, list[str]] = {}
    for form, lemma in lemmas_of.items():
        forms_of.setdefault(lemma, []).append(form)
    return forms_of, lemmas_of
