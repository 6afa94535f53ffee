"""A concordance of one word in a user's documents, with each occurrence's sense."""

from collections.abc import Iterable, Iterator
from itertools import islice

from polyseme.model import Model
from polyseme.text.context import Context
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.corpus import Document
from polyseme_pipelines.spreadsheet import as_cell

_OCCURRENCES_AT_ONCE = 2000
# Text with no punctuation is one endless sentence; an occurrence takes this many words on each side of it.
_REACH = 100


def label_occurrences(model: Model, word: str, documents: Iterable[Document]) -> Iterator[list[str]]:
    """A header, then a row for each occurrence."""
    senses = model.senses(word)
    occurrences = _occurrences(senses[0].word, documents, model.trained.vocabulary.tokeniser)
    batch = list(islice(occurrences, _OCCURRENCES_AT_ONCE))
    yield ["document", "before", "word", "after", "sense", "label", *(f"p{n + 1}" for n in range(len(senses)))]
    while batch:
        for (cells, _), row in zip(batch, model.inventory(word).assign([context for _, context in batch]), strict=True):
            best = int(row.argmax())
            yield [*map(as_cell, cells), str(best + 1), as_cell(senses[best].label), *(f"{p:.3f}" for p in row)]
        batch = list(islice(occurrences, _OCCURRENCES_AT_ONCE))


def _occurrences(word: str, documents: Iterable[Document], tokeniser: Tokeniser) -> Iterator[tuple[list[str], Context]]:
    for document in documents:
        for sentence in tokeniser.sentences(document.text):
            if word not in tokeniser.words(sentence):
                continue
            tokens = tokeniser.tokens(sentence)
            for place, token in enumerate(tokens):
                if token.word == word:
                    first, last = max(place - _REACH, 0), place + _REACH + 1
                    start, end = tokens[first].start if first else 0, tokens[last].start if last < len(tokens) else None
                    cells = [
                        sentence[start : token.start],
                        sentence[token.start : token.end],
                        sentence[token.end : end],
                    ]
                    yield (
                        [document.title, *map(str.strip, cells)],
                        Context(word, sentence, tokens[first:last], (place - first,)),
                    )
