"""Tells prose from numbers, code and the markup of formats that no reader knows."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from polyseme.errors import Setting
from polyseme_pipelines.reading.pieces import with_opening
from polyseme_pipelines.reading.records import Document, UnusableFileError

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


def checked_as_prose(documents: Iterator[Document]) -> Iterator[Document]:
    """A file's documents as they are, unless their opening is not prose."""
    opening, documents = with_opening(documents, CHARACTERS_JUDGED)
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
