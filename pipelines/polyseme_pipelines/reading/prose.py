"""Judges a file's text by its opening: whether it is prose, and whether every word has a tag, as in `bank_NN`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, filterfalse

from polyseme.errors import Setting
from polyseme_pipelines.reading.records import Document, ReadReport, UnusableFileError
from polyseme_pipelines.reading.tokens import TokenColumns, Tokens, TokenSpan

NOT_PROSE = ("mostly numbers, code or markup, and not prose; ", Setting("allow_non_prose"), " reads it all the same")
CHARACTERS_JUDGED = 100_000
# They are judged by this many stretches, evenly spread, of this many characters.
STRETCHES, STRETCH_CHARACTERS = 10, 250
FEWEST_JUDGED = 20
# Brackets and slashes touch few words in prose, and most in trees, code and markup. So do digits in data.
CODE = re.compile(r"[()\[\]{}<=|\\/%$^]|^[\W_]*\d[\W\d_]*$|(?:\d+[^\W\d]+){3}")
SYNTAX = set("()[]{}=")
# Scripts that are written without spaces, in which two characters are about a word.
UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]")

# Between a word and its annotations: bank/NN, bank_NN or banks|bank|NOUN.
SEPARATORS = "/_|"
CHARACTERS_JUDGED_FOR_TAGS = 5_000
FEWEST_TAGS = 3
TAGGED_SHARE = 0.9
LONGEST_TAG = 24
CHUNK = re.compile(r"(\s*)(\S*)")


def checked_as_prose(documents: Iterator[Document]) -> Iterator[Document]:
    """Refuses a file whose opening is numbers, code, or the markup of a format that no reader knows."""
    opening, documents = _with_opening(documents, CHARACTERS_JUDGED)
    if not is_prose(opening):
        raise UnusableFileError(*NOT_PROSE)
    return documents


def is_prose(text: str) -> bool:
    """Whether at least half of what stands between spaces is words. Punctuation, drawings and links do not count."""
    step = max(len(text) // STRETCHES, STRETCH_CHARACTERS)
    sample = "".join(text[start : start + STRETCH_CHARACTERS] for start in range(0, len(text), step))
    chunks = sample.split()
    doubtful = list(filterfalse(str.isalpha, chunks))
    if 2 * len(doubtful) < len(chunks):  # Most prose is settled here, quickly.
        return True
    words, others = len(chunks) - len(doubtful) + len(UNSPACED.findall(sample)) / 2, 0
    for chunk in doubtful:
        if "://" in chunk or not (chunk in SYNTAX or any(map(str.isalnum, chunk))):
            continue
        if CODE.search(chunk):
            others += 1 + len(chunk) // 10
        else:
            words += 1
    return words >= others or words + others < FEWEST_JUDGED


def with_tags_apart(documents: Iterator[Document], place: str, report: ReadReport) -> Iterator[Document]:
    """Takes the tags out of the documents' text, if nearly every word at their start has one."""
    sample, documents = _with_opening(documents, CHARACTERS_JUDGED_FOR_TAGS)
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
        spans: list[TokenSpan] = []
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


def _with_opening(documents: Iterator[Document], characters: int) -> tuple[str, Iterator[Document]]:
    """The start of the documents' text, to judge it by, and all the documents."""
    first, size = [], 0
    for document in documents:
        first.append(document)
        size += len(document.text)
        if size > characters:
            break
    return "\n".join(document.text for document in first)[:characters], chain(first, documents)
