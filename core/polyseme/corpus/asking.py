"""The one rule that turns typed text into a query."""

from polyseme.corpus.kept import Corpus
from polyseme.text.query import Query
from polyseme.text.vocabulary import Vocabulary


def query_of(typed: str, vocabulary: Vocabulary, corpus: Corpus | None) -> Query:
    """The text is asked before the vocabulary, which would take a rare Masse for Maße."""
    if corpus and (word := vocabulary.tokeniser.fold(typed)) in corpus.lexicon:
        return Query.of_word(word)
    if typed in vocabulary:
        return Query.of_word(vocabulary.fold(typed))
    return Query.parse(typed, vocabulary.tokeniser, corpus.lexicon if corpus else vocabulary)
