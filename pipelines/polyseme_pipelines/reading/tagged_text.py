"""Text with a tag on every word, such as `bank/NN`, `bank_NN` or `banks|bank|NOUN`: the tags leave the text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from polyseme.errors import Setting
from polyseme_pipelines.reading.pieces import with_opening
from polyseme_pipelines.reading.records import Document, ReadReport
from polyseme_pipelines.reading.token_columns import TokenColumns
from polyseme_pipelines.reading.tokens import Span, Tokens

SEPARATORS = "/_|"
CHARACTERS_JUDGED = 5_000
FEWEST_TAGS = 3
TAGGED_SHARE = 0.9
LONGEST_TAG = 24
CHUNK = re.compile(r"(\s*)(\S*)")


def with_tags_apart(documents: Iterator[Document], place: str, report: ReadReport) -> Iterator[Document]:
    """The documents as they are, unless nearly every word at their start has a tag."""
    sample, documents = with_opening(documents, CHARACTERS_JUDGED)
    for separator in SEPARATORS:
        if sample.count(separator) < max(FEWEST_TAGS, sample.count(" ") / 10):  # Most text is settled here, quickly.
            continue
        chunks = [chunk for chunk in sample.split() if any(map(str.isalpha, chunk))] or [""]
        fields = Counter(chunk.count(separator) for chunk in chunks).most_common(1)[0][0]
        rows = [chunk.rsplit(separator, fields) for chunk in chunks if chunk.find(separator, 1, -1) > 0]
        if fields not in (1, 2) or len(rows) < TAGGED_SHARE * len(chunks):
            continue
        columns = TokenColumns(rows)
        tags = {columns.word(cells).tag for cells in rows}
        # A tag set is small and its names are short, which paths and names_like_this are not.
        if columns.tag and len(tags) <= 10 + len(rows) / 3 and max(map(len, tags)) <= LONGEST_TAG:
            kept = Setting("tags", "keep")
            report.note((f"Tags after {separator!r} taken out of the words (", kept, " leaves them in)"), place)
            return _separated(documents, separator, fields, columns)
    return documents


def _separated(documents: Iterator[Document], separator: str, fields: int, columns: TokenColumns) -> Iterator[Document]:
    offset = 0
    for document in documents:
        parts: list[str] = []
        spans: list[Span] = []
        end = 0
        for space, chunk in CHUNK.findall(document.text):
            cells = chunk.rsplit(separator, fields)
            form, lemma, tag = columns.word(cells if cells[0] else [chunk])
            parts += space, form
            end += len(space) + len(form)
            spans += [(end - len(form), end, lemma, tag)] if lemma or tag else []
        offset = offset if document.offset else 0
        yield replace(document, text="".join(parts), tokens=Tokens.of(spans), offset=offset)
        offset += end
