"""A word in its context: the form in which every contextual computation takes its input."""

from typing import NamedTuple

from polyseme.text.tokeniser import Tokeniser


class Context(NamedTuple):
    """`word` stands at each of `positions` in `words`, which may be nowhere. All are folded."""

    word: str
    words: list[str]
    positions: tuple[int, ...]

    @classmethod
    def find(cls, word: str, text: str, tokeniser: Tokeniser) -> "Context":
        """Every occurrence of the word in the text."""
        word, words = tokeniser.fold(word), tokeniser.words(text)
        return cls(word, words, tuple(place for place, other in enumerate(words) if other == word))

    @classmethod
    def between(cls, word: str, before: str, after: str, tokeniser: Tokeniser) -> "Context":
        """The one occurrence that stands between two texts."""
        word, left = tokeniser.fold(word), tokeniser.words(before)
        return cls(word, [*left, word, *tokeniser.words(after)], (len(left),))
