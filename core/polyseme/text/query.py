"""What a user looks for: words, patterns, lemmas and phrases of these. `syntax` reads it from typed text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

# In a pattern, these stand for themselves only after a backslash.
_SIGN = re.compile(r"[\\*?+_|{}\[\]()<>^=~]|^-")
# Of the many words that a pattern may match, so many stand for it.
_WORDS_NAMED = 200

_PIECES = re.compile(r"\\.|.")
# A Greek word's last sigma has its own form, and a pattern does not show where the word ends.
_AS_REGEX = {"*": ".*", "?": ".", "σ": "[σς]", "ς": "[σς]"}


@dataclass(frozen=True)
class Pattern:
    """A pattern for one word, in which * is any letters and ? is one. A backslash makes the next character plain."""

    text: str

    @classmethod
    def exactly(cls, word: str) -> "Pattern":
        return cls(_SIGN.sub(r"\\\g<0>", word))

    @cached_property
    def _pieces(self) -> list[str]:
        return _PIECES.findall(self.text)

    @cached_property
    def literal(self) -> str | None:
        """The one word that it matches, if it has no wildcard."""
        return None if {"*", "?"} & set(self._pieces) else "".join(piece[-1] for piece in self._pieces)

    @property
    def prefix(self) -> str:
        """What every match starts with."""
        end = next((place for place, piece in enumerate(self._pieces) if piece in _AS_REGEX), None)
        return "".join(piece[-1] for piece in self._pieces[:end])

    @cached_property
    def regex(self) -> str:
        """The pattern as a regular expression, in the syntax that Python and RE2 share."""
        return "".join(_AS_REGEX.get(piece) or re.escape(piece[-1]) for piece in self._pieces)

    def matches(self, word: str) -> bool:
        return re.fullmatch(self.regex, word) is not None


ANYTHING = Pattern("*")


@dataclass(frozen=True)
class Term:
    """One token of a query, where a plain word does not say enough. The `tag` is in capitals.

    `pattern` is for the word or, with `is_lemma`, for its lemma. Text with no lemmas is searched for the lemma's
    `forms`, which are looked up in the model and are no part of the term's identity.
    """

    pattern: Pattern = ANYTHING
    is_lemma: bool = False
    tag: Pattern | None = None
    optional: bool = False
    forms: frozenset[str] = field(default=frozenset(), compare=False, repr=False)

    def __str__(self) -> str:
        if self.is_gap:
            return "*" if self.optional else "+"
        word = f"{{{self.pattern.text}}}" if self.is_lemma else "" if self.pattern == ANYTHING else self.pattern.text
        return f"{word}_{self.tag.text}" if self.tag else word

    @property
    def is_gap(self) -> bool:
        return self.pattern == ANYTHING and not (self.is_lemma or self.tag)

    def matches(self, word: str) -> bool:
        """Whether the word fits, by its form alone and with no regard to the tag."""
        return word in self.forms if self.is_lemma else self.pattern.matches(word)


ONE_WORD, ONE_WORD_OR_NONE = Term(), Term(optional=True)

# A plain word is its folded form.
QueryStep = str | Term
Run = tuple[QueryStep, ...]


@dataclass(frozen=True)
class Query:
    """A use is a match of one of the `alternatives` that is not also a match of one of the `excluded`.

    `matched` has the single words that its terms match in the model, commonest first.
    """

    alternatives: tuple[Run, ...]
    excluded: tuple[Run, ...] = ()
    matched: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(cls, alternatives: Sequence[Run], excluded: Sequence[Run] = ()) -> "Query":
        """Makes a query whose runs are sorted, so that the order of typing changes nothing."""
        return cls(_in_order(alternatives), _in_order(excluded))

    @classmethod
    def of_word(cls, word: str) -> "Query":
        return cls(((word,),))

    @cached_property
    def name(self) -> str:
        """The query's canonical text, which parses to the same query."""
        phrases, excluded = list(map(written, self.alternatives)), list(map(written, self.excluded))
        bar = " | " if any("|" in phrase for phrase in phrases + excluded) else "|"
        return " -".join([bar.join(phrases), *excluded])

    @property
    def terms(self) -> list[Term]:
        return [step for run in self.alternatives + self.excluded for step in run if isinstance(step, Term)]

    @property
    def is_word(self) -> bool:
        return self.is_one_form and len(self.alternatives[0]) == 1

    @property
    def is_one_form(self) -> bool:
        """Whether it is one plain word or phrase."""
        return len(self.alternatives) == 1 and not (self.terms or self.excluded)

    @cached_property
    def single_words(self) -> list[str]:
        """The words that are a use by themselves."""
        plain = [run[0] for run in self.alternatives if len(run) == 1 and isinstance(run[0], str)]
        words = list(dict.fromkeys([*plain, *self.matched]))
        return [word for word in words if not any(1 in lengths_of(run, [word]) for run in self._excluded_forms)]

    @property
    def words(self) -> list[str]:
        """Its commonest single words, and the words and lemmas that its phrases name."""
        named = [step if isinstance(step, str) else step.pattern.literal for run in self.alternatives for step in run]
        return list(dict.fromkeys([*self.single_words[:_WORDS_NAMED], *filter(None, named)]))

    def could_match(self, words: Sequence[str]) -> bool:
        """Whether an alternative matches just these words. Tags are not looked at."""
        return any(len(words) in lengths_of(run, words) for run in self.alternatives)

    def length_at(self, words: Sequence[str], place: int = 0) -> int:
        """How many of the words the use that starts here has, or 0. Tags are not looked at."""
        length = max((min(lengths_of(run, words, place), default=0) for run in self.alternatives), default=0)
        return 0 if any(length in lengths_of(run, words, place) for run in self._excluded_forms) else length

    @cached_property
    def _excluded_forms(self) -> list[Run]:
        return [run for run in self.excluded if not any(isinstance(step, Term) and step.tag for step in run)]


def written(run: Run) -> str:
    return " ".join(map(str, run))


def _in_order(runs: Sequence[Run]) -> tuple[Run, ...]:
    return tuple(sorted(set(runs), key=lambda run: list(map(str, run))))


def lengths_of(run: Run, words: Sequence[str], place: int = 0) -> Iterator[int]:
    """The length of each match of the run that starts at this place."""
    ends = {place}
    for step in run:
        matching = step.__eq__ if isinstance(step, str) else step.matches
        further = {end + 1 for end in ends if end < len(words) and matching(words[end])}
        if not (ends := ends | further if step == ONE_WORD_OR_NONE else further):
            break
    return (end - place for end in ends)
