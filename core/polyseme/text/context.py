"""A word in its context: the form in which every contextual computation takes its input."""

from dataclasses import dataclass, replace
from functools import cached_property

from polyseme.text.tokeniser import Token, Tokeniser


@dataclass(frozen=True)
class Context:
    """`word`, folded, stands at each of `positions` among the `tokens` of `text`, which may be nowhere."""

    word: str
    text: str
    tokens: list[Token]
    positions: tuple[int, ...]

    @classmethod
    def find(cls, word: str, text: str, tokeniser: Tokeniser) -> "Context":
        """Every occurrence of the word in the text."""
        word, tokens = tokeniser.fold(word), tokeniser.tokens(text)
        return cls(word, text, tokens, tuple(place for place, token in enumerate(tokens) if token.word == word))

    @classmethod
    def between(cls, word: str, before: str, after: str, tokeniser: Tokeniser) -> "Context":
        """The one occurrence that stands between two texts."""
        before, after = f"{before.rstrip()} ", f" {after.lstrip()}"
        left, end = tokeniser.tokens(before), len(before) + len(word)
        right = [Token(token.word, token.start + end, token.end + end) for token in tokeniser.tokens(after)]
        own = Token(tokeniser.fold(word), len(before), end)
        return cls(own.word, before + word + after, [*left, own, *right], (len(left),))

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def without(self, place: int) -> "Context":
        """With a blank for one word, which keeps the others at their distances."""
        blank = self.tokens[place]._replace(word="")
        return replace(self, tokens=[*self.tokens[:place], blank, *self.tokens[place + 1 :]])
