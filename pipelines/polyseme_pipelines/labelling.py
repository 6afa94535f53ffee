"""A concordance of some words in a user's documents, with each occurrence's sense."""

import json
import tempfile
from collections.abc import Iterator, Sequence

from polyseme.analysis.lines.uses import free_names
from polyseme.contents import Contents
from polyseme.corpus.new_text import NewText
from polyseme.text.tokenised import SENTENCE
from polyseme_pipelines.build.reading import Piece, columns_of, in_parts, numbered
from polyseme_pipelines.export.spreadsheet import as_cell
from polyseme_pipelines.reading import Document

# Text with no punctuation is one endless sentence; an occurrence shows this many words on each side of it.
_REACH = 100


def label_occurrences(model: Contents, words: Sequence[str], documents: Iterator[Document]) -> Iterator[list[str]]:
    """A header, then a row for each occurrence. Rows wait on disk, since the last document may bring a new column."""
    most = max(len(model.senses(word)) for word in words)
    header = ["document", "before", "word", "after", "sense", "label", *(f"p{n + 1}" for n in range(most))]
    header += ["query", "row", "start", "end"]
    columns: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for pieces in in_parts(numbered(documents)):
            columns |= {name: None for piece in pieces for name in columns_of(piece.document) if name != "title"}
            waiting.writelines(json.dumps(row) + "\n" for _, *row in sorted(_rows(model, words, pieces, most)))
        yield [*header, *map(as_cell, free_names(list(columns), header))]
        waiting.seek(0)
        for cells, metadata in map(json.loads, waiting):
            yield [*cells, *(as_cell(metadata.get(name, "")) for name in columns)]


def _rows(
    model: Contents, words: Sequence[str], pieces: list[Piece], most: int
) -> Iterator[tuple[tuple[int, str], list[str], dict[str, str]]]:
    text = NewText([piece.document.text for piece in pieces], model.tokeniser)
    for query, inventory in {model.query(word): model.inventory(word) for word in words}.items():
        tags = inventory.tag(text, uses := text.find(query))
        # The probabilities of senses by topics are not calibrated, and so cannot say when the model is unsure.
        senses = tags.senses if model.by == "uses" else tags.probabilities.argmax(axis=1)
        lines = text.lines(uses, _REACH, SENTENCE)
        for place, line, sense, chances in zip(uses.places, lines, senses, tags.probabilities, strict=True):
            document, row, _ = pieces[line.document]
            cells = [as_cell(" ".join(part.split())) for part in (document.title, line.before, line.word, line.after)]
            cells += [str(sense + 1), as_cell(inventory.senses[sense].label)] if sense >= 0 else ["", ""]
            cells += [*(f"{chance:.3f}" for chance in chances), *[""] * (most - len(chances)), as_cell(query.name)]
            cells += map(str, (row, document.offset + line.start, document.offset + line.end))
            yield (place, query.name), cells, columns_of(document)
