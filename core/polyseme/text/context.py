"""A word in its context: the form in which every contextual computation takes its input."""

from dataclasses import dataclass, replace
from functools import cached_property

from polyseme.text.query import Query
from polyseme.text.tokeniser import Token, Tokeniser


@dataclass(frozen=True)
class Context:
    """`word`, folded, stands at each of `positions` among the `tokens` of `text`, which may be nowhere.

    The word may be any query's name. A phrase is then one token.
    """

    word: str
    text: str
    tokens: list[Token]
    positions: tuple[int, ...]

    @classmethod
    def find(cls, query: Query, text: str, tokeniser: Tokeniser) -> "Context":
        """Finds every occurrence of the query in the text."""
        name, tokens = query.name, tokeniser.tokens(text)
        if not query.is_word:
            tokens = _joining_matches(query, tokens)
        return cls(name, text, tokens, tuple(place for place, token in enumerate(tokens) if token.word == name))

    @classmethod
    def between(cls, word: str, before: str, after: str, tokeniser: Tokeniser, form: str = "") -> "Context":
        """The one occurrence that stands between two texts, written as `form` if not as `word`."""
        form = form or word
        before, after = f"{before} " if before[-1:].isalnum() else before, f" {after}" if after[:1].isalnum() else after
        left, end = tokeniser.tokens(before), len(before) + len(form)
        right = [Token(token.word, token.start + end, token.end + end) for token in tokeniser.tokens(after)]
        own = Token(tokeniser.fold(word), len(before), end)
        return cls(own.word, before + form + after, [*left, own, *right], (len(left),))

    @cached_property
    def words(self) -> list[str]:
        return [token.word for token in self.tokens]

    def without(self, place: int) -> "Context":
        """The same context with one word blanked, so that the others keep their distances."""
        blank = self.tokens[place]._replace(word="")
        return replace(self, tokens=[*self.tokens[:place], blank, *self.tokens[place + 1 :]])


def _joining_matches(query: Query, tokens: list[Token]) -> list[Token]:
    words, joined, place = [token.word for token in tokens], [], 0
    while place < len(tokens):
        length = query.length_at(words, place)
        token = tokens[place]
        joined.append(Token(query.name, token.start, tokens[place + length - 1].end) if length else token)
        place += length or 1
    return joined
