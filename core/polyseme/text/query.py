"""What a user looks for: a word, a phrase, or several of these between bars."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from polyseme.errors import PolysemeError
from polyseme.text.spelling import MAX_WORD_LENGTH
from polyseme.text.tokeniser import Tokeniser

MAX_PHRASE_WORDS = 5
MAX_ALTERNATIVES = 200


@dataclass(frozen=True)
class Query:
    """Each alternative is a run of folded words. They are sorted, so that the order of typing changes nothing."""

    alternatives: tuple[tuple[str, ...], ...]

    @classmethod
    def of_word(cls, word: str) -> "Query":
        return cls(((word,),))

    @classmethod
    def parse(cls, typed: str, tokeniser: Tokeniser, known: Container[str] = ()) -> "Query":
        """A `known` word stays whole. So do tagged words such as `bank|NOUN`, between bars that stand apart."""
        if len(typed) > MAX_ALTERNATIVES * MAX_WORD_LENGTH:
            raise PolysemeError(f"A query has at most {MAX_ALTERNATIVES * MAX_WORD_LENGTH:,} characters.")
        bar = " | " if tokeniser.name == "whitespace" and " | " in typed else "|"
        pieces = [typed] if tokeniser.fold(typed) in known else typed.split(bar)
        runs = [[word] if (word := tokeniser.fold(piece)) in known else tokeniser.words(piece) for piece in pieces]
        alternatives = sorted({tuple(run) for run in runs if run})
        if (longest := max(map(len, alternatives), default=0)) > MAX_PHRASE_WORDS:
            raise PolysemeError(f"A phrase has at most {MAX_PHRASE_WORDS} words, and this one has {longest}.")
        if len(alternatives) > MAX_ALTERNATIVES:
            raise PolysemeError(f"A query has at most {MAX_ALTERNATIVES} alternatives, not {len(alternatives)}.")
        return cls(tuple(alternatives))

    @cached_property
    def name(self) -> str:
        """It parses to this query again."""
        phrases = [" ".join(words) for words in self.alternatives]
        return (" | " if any("|" in phrase for phrase in phrases) else "|").join(phrases)

    @property
    def is_word(self) -> bool:
        return len(self.alternatives) == 1 and len(self.alternatives[0]) == 1

    @property
    def single_words(self) -> list[str]:
        return [words[0] for words in self.alternatives if len(words) == 1]
