"""Gathers a stream of sentences into documents, for the formats that mark their sentences."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from polyseme_pipelines.reading.pieces import PIECE_CHARACTERS
from polyseme_pipelines.reading.tables import OFFSET, Annotated, PlacedRow, Table, make_table
from polyseme_pipelines.reading.tokens import TaggedWord, Tokens, TokenSpan, located

# The tokeniser ends a sentence here, whatever its punctuation.
BETWEEN_SENTENCES = "\n\n"


class Sentence(NamedTuple):
    document: str  # the place where its document starts, such as "line 7"
    text: str
    fields: dict[str, str]  # of its document
    words: Sequence[TaggedWord] = ()


def sentence_table(sentences: Iterable[Sentence], columns: Iterable[str] = ()) -> Table:
    return make_table(_rows(sentences), columns, text_column="text")


def _rows(sentences: Iterable[Sentence]) -> Iterator[PlacedRow]:
    """A row for each document, or several for a long one. A field that its sentences disagree on is left out."""
    for place, of_document in groupby(sentences, key=lambda sentence: sentence.document):
        fields: dict[str, str] = {}
        offset = 0
        for part in _parts(of_document):
            for sentence in part:
                for name, value in sentence.fields.items():
                    fields[name] = value if fields.get(name, value) == value else ""
            gap = BETWEEN_SENTENCES if offset else ""
            text = gap + BETWEEN_SENTENCES.join(sentence.text for sentence in part)
            tokens = Tokens.of(_spans(part, len(gap)))
            agreed = {name: value for name, value in fields.items() if value}
            yield place, {**agreed, "text": Annotated.of(text, tokens), OFFSET: offset}
            offset += len(text)


def _spans(sentences: list[Sentence], start: int) -> Iterator[TokenSpan]:
    for sentence in sentences:
        yield from located(sentence.words, sentence.text, start)
        start += len(sentence.text) + len(BETWEEN_SENTENCES)


def _parts(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    part: list[Sentence] = []
    size = 0
    for sentence in sentences:
        length = len(sentence.text) + len(BETWEEN_SENTENCES)
        if part and size + length > PIECE_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(sentence)
        size += length
    yield part
