"""Which forms belong to which lemmas: as the corpus's files say, or as a dictionary of the language does."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from polyseme.corpus.analogy import Analogies
from polyseme.errors import PolysemeError, Setting
from polyseme.text.tokeniser import Tokeniser

# Languages whose dictionaries simplemma keeps under other codes.
_DICTIONARIES = {"no": ("nb", "nn"), "fil": ("tl",), **dict.fromkeys(("hr", "sr", "bs", "sh", "cnr"), ("hbs",))}
# Elsewhere, a capitalised twin of a word is a name.
_CAPITALISING_NOUNS = ("de", "lb")


class Paradigms(ABC):
    """Words and lemmas are folded. A form may have several lemmas, as *leaves* has."""

    @property
    @abstractmethod
    def lemmas(self) -> Iterable[str]: ...

    @abstractmethod
    def forms_of(self, lemma: str) -> set[str]:
        """The lemma's forms, or none if it is no lemma."""

    @abstractmethod
    def lemmas_of(self, form: str) -> set[str]: ...

    def headwords(self, word: str) -> set[str]:
        """The word itself if it is a lemma or unknown, and otherwise its lemmas."""
        return {word} if self.forms_of(word) else self.lemmas_of(word) or {word}

    def inflections(self, word: str) -> set[str]:
        return {word, *(form for lemma in self.headwords(word) for form in (lemma, *self.forms_of(lemma)))}

    def words_spelt(self, form: str) -> set[str]:
        """Every lemma that the form can be read as, itself included."""
        return self.lemmas_of(form) | self.headwords(form)


class ListedParadigms(Paradigms):
    def __init__(self, forms_with_lemmas: Iterable[tuple[str, str]]) -> None:
        self._forms: dict[str, list[str]] = defaultdict(list)
        self._lemmas: dict[str, list[str]] = defaultdict(list)
        for form, lemma in forms_with_lemmas:
            self._forms[lemma].append(form)
            self._lemmas[form].append(lemma)

    @property
    def lemmas(self) -> Iterable[str]:
        return self._forms

    def forms_of(self, lemma: str) -> set[str]:
        return set(self._forms.get(lemma, ()))

    def lemmas_of(self, form: str) -> set[str]:
        return set(self._lemmas.get(form, ()))


class FormDictionary(Paradigms):
    """simplemma's dictionary of a language, which gives one lemma for each spelling."""

    def __init__(self, language: str, tokeniser: Tokeniser) -> None:
        self._fold, self._nouns_have_capitals = tokeniser.fold, language in _CAPITALISING_NOUNS
        self._tables = _tables(language)
        self._forms: dict[str, list[str]] = defaultdict(list)
        for table in self._tables:
            for form, lemma in table.items():
                self._forms[lemma.lower()].append(form)
        self._analogies = Analogies(self._forms)

    @property
    def lemmas(self) -> Iterable[str]:
        return self._forms

    def forms_of(self, lemma: str) -> set[str]:
        if not (listed := self._listed_forms(lemma)):
            return listed
        # An expected form is missing for one of two reasons: it does not exist, or it is listed under another lemma.
        return listed | set(map(self._fold, filter(self.lemmas_of, self._analogies.expected_forms(lemma)))) - {""}

    def lemmas_of(self, form: str) -> set[str]:
        lemmas = set()
        for table in self._tables:
            spellings = [one for one in (form, form.capitalize(), form.upper()) if one in table]
            for spelling in spellings if self._nouns_have_capitals else spellings[:1]:
                if not _is_fragment(spelling, table):
                    lemmas.add(table[spelling].lower())
        return lemmas

    def _listed_forms(self, lemma: str) -> set[str]:
        forms = [form for form in self._forms.get(lemma, ()) if lemma in self.lemmas_of(form.lower())]
        return {lemma, *map(self._fold, forms)} - {""} if forms else set()


class EnglishDictionary(FormDictionary):
    """LemmInflect gives every lemma of a form, so *left* is also *leave*. simplemma adds rare and old forms."""

    def forms_of(self, lemma: str) -> set[str]:
        from lemminflect import getAllInflections

        inflected = {self._fold(form) for forms in getAllInflections(lemma).values() for form in forms} - {""}
        return inflected | self._listed_forms(lemma)

    def lemmas_of(self, form: str) -> set[str]:
        from lemminflect import getAllInflections, getAllLemmas

        lemmas = {lemma for lemmas in getAllLemmas(form).values() for lemma in lemmas}
        # LemmInflect lists pronouns without their cases.
        return lemmas if any(map(getAllInflections, lemmas)) else super().lemmas_of(form) or lemmas


@lru_cache(maxsize=1)
def dictionary(language: str, tokeniser: Tokeniser) -> FormDictionary:
    if not language:
        raise PolysemeError("A word's forms depend on its language: build the model with ", Setting("language"), ".")
    return (EnglishDictionary if language == "en" else FormDictionary)(language, tokeniser)


def commonest_forms(words: list[str], lemmas: list[tuple[str, str]], language: str) -> list[int]:
    """For each of the words, commonest first, the place of the first that has the same lemma."""
    lemma_of: Mapping[str, str] = dict(lemmas)
    if language and not lemmas:
        with suppress(PolysemeError):
            lemma_of = _tables(language)[0]
    firsts: dict[str, int] = {}
    return [firsts.setdefault(lemma_of.get(word, word), place) for place, word in enumerate(words)]


def _tables(language: str) -> list[Mapping[str, str]]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        factory = DefaultDictionaryFactory(cache_max_size=0)
        return [factory.get_dictionary(code) for code in _DICTIONARIES.get(language, (language,))]
    except ValueError as error:
        raise PolysemeError(f"There is no dictionary of forms for {language!r}; join them yourself, as a|b.") from error


def _is_fragment(form: str, table: Mapping[str, str]) -> bool:
    """Whether it is what other tokenisers leave of a contraction: the m of I'm, the isn of isn't, the d of d'eau.

    Ours keeps contractions whole, so in our text these are initials and other words.
    """
    contractions = [f"'{form}", f"{form}'t", f"{form}’t", *([f"{form}'"] if len(form) == 1 else [])]
    return table[form] != form and any(table.get(one) == table[form] for one in contractions)
