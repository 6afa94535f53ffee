"""Which forms belong to which lemmas: as the corpus's files say, or as a dictionary of the language does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from polyseme.errors import PolysemeError, Setting
from polyseme.text.tokeniser import Tokeniser

# Languages whose dictionaries simplemma keeps under other codes.
_DICTIONARIES = {"no": ("nb", "nn"), "fil": ("tl",), **dict.fromkeys(("hr", "sr", "bs", "sh", "cnr"), ("hbs",))}
# Elsewhere, a capitalised twin of a word is a name.
_CAPITALISING_NOUNS = ("de", "lb")
# A lemma's peers end in the same so many letters.
_ENDING, _LEAST_PEERS, _MOST_PEERS = 3, 5, 200
# A peer has this share of the lemma's own changes, and a change is expected if this share of the peers has it.
_ALIKE = 0.9
_USUAL = 0.7

# How many letters a lemma loses at its end, and which it gains.
EndingChange = tuple[int, str]


class Paradigms:
    """Folded words and their lemmas. A form may have several, as *leaves* has. `listed` has each lemma's forms."""

    def __init__(self, forms_with_lemmas: Iterable[tuple[str, str]] = ()) -> None:
        self.listed: dict[str, list[str]] = defaultdict(list)
        self._lemmas: dict[str, list[str]] = defaultdict(list)
        for form, lemma in forms_with_lemmas:
            self.listed[lemma].append(form)
            self._lemmas[form].append(lemma)

    def forms_of(self, lemma: str) -> set[str]:
        """The lemma's forms, or none if it is no lemma."""
        return set(self.listed.get(lemma, ()))

    def lemmas_of(self, form: str) -> set[str]:
        return set(self._lemmas.get(form, ()))

    def headwords(self, word: str) -> set[str]:
        """The word itself if it is a lemma or unknown, and otherwise its lemmas."""
        return {word} if self.forms_of(word) else self.lemmas_of(word) or {word}

    def inflections(self, word: str) -> set[str]:
        return {word, *(form for lemma in self.headwords(word) for form in (lemma, *self.forms_of(lemma)))}

    def words_spelt(self, form: str) -> set[str]:
        """Every lemma that the form can be read as, itself included."""
        return self.lemmas_of(form) | self.headwords(form)


class FormDictionary(Paradigms):
    """simplemma's dictionary of a language, which gives one lemma for each spelling."""

    def __init__(self, language: str, tokeniser: Tokeniser) -> None:
        super().__init__()
        self._fold, self._nouns_have_capitals = tokeniser.fold, language in _CAPITALISING_NOUNS
        self._tables = _tables(language)
        for table in self._tables:
            for form, lemma in table.items():
                self.listed[lemma.lower()].append(form)
        self._peers: dict[str, list[set[EndingChange]]] = {}

    def forms_of(self, lemma: str) -> set[str]:
        if not (listed := self._listed_forms(lemma)):
            return listed
        # An expected form is missing for one of two reasons: it does not exist, or it is listed under another lemma.
        return listed | set(map(self._fold, filter(self.lemmas_of, self._expected_forms(lemma)))) - {""}

    def lemmas_of(self, form: str) -> set[str]:
        lemmas = set()
        for table in self._tables:
            spellings = [one for one in (form, form.capitalize(), form.upper()) if one in table]
            for spelling in spellings if self._nouns_have_capitals else spellings[:1]:
                if not _is_fragment(spelling, table):
                    lemmas.add(table[spelling].lower())
        return lemmas

    def _listed_forms(self, lemma: str) -> set[str]:
        forms = [form for form in self.listed.get(lemma, ()) if lemma in self.lemmas_of(form.lower())]
        return {lemma, *map(self._fold, forms)} - {""} if forms else set()

    def _expected_forms(self, lemma: str) -> set[str]:
        """The forms that the lemma lacks, although most lemmas that inflect like it have such a form.

        A dictionary that gives each spelling one lemma files French *porte* under the noun, and so *porter* lacks it.
        """
        if len(lemma) <= _ENDING or not (own := self._changes(lemma)):
            return set()
        peers = [one for one in self._ending_in(lemma[-_ENDING:]) if len(own & one) >= _ALIKE * len(own)]
        if len(peers) < _LEAST_PEERS:
            return set()
        counts = Counter(change for peer in peers for change in peer - own)
        usual = [change for change, count in counts.items() if count >= _USUAL * len(peers) and change[0] < len(lemma)]
        return {lemma[: len(lemma) - lost] + gained for lost, gained in usual}

    def _ending_in(self, ending: str) -> list[set[EndingChange]]:
        if ending not in self._peers:
            lemmas = [lemma for lemma in self.listed if lemma.endswith(ending)]
            self._peers[ending] = list(map(self._changes, lemmas[:: len(lemmas) // _MOST_PEERS + 1]))
        return self._peers[ending]

    def _changes(self, lemma: str) -> set[EndingChange]:
        forms = {form.lower() for form in self.listed.get(lemma, ())} - {lemma}
        return {_change(lemma, form) for form in forms}


class EnglishDictionary(FormDictionary):
    """English forms come from LemmInflect, which knows that *left* is also *leave*. simplemma adds rare ones."""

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
    """Whether a form is what other tokenisers leave of a contraction: the m of I'm, the isn of isn't, the d of d'eau.

    Ours keeps contractions whole, so in our text these are initials and other words.
    """
    contractions = [f"'{form}", f"{form}'t", f"{form}’t", *([f"{form}'"] if len(form) == 1 else [])]
    return table[form] != form and any(table.get(one) == table[form] for one in contractions)


def _change(lemma: str, form: str) -> EndingChange:
    kept = min(len(lemma), len(form))
    while not form.startswith(lemma[:kept]):
        kept -= 1
    return len(lemma) - kept, form[kept:]
