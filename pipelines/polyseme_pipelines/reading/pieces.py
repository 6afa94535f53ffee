"""Cuts a long text into pieces, so that no later step holds much of it at once."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain

from polyseme_pipelines.reading.records import Document, ReadReport

PIECE_CHARACTERS = 200_000
SENTENCE_END = r"[.!?…؟][\"'”’»)]*\s|[。！？।][」』”]*"
# Best first. The greedy prefix finds the last such place.
BREAKS = [re.compile(f"(?s).*(?:{mark})") for mark in (r"\n\n", SENTENCE_END, r"\n", r"\s", "[，、；,;]")]


def in_pieces(blocks: Iterable[str], about: Document, report: ReadReport) -> Iterator[Document]:
    """Documents that join to exactly the text that `blocks` spell; none, with a report, if it is blank."""
    pieces, opening = cut(blocks), []
    for piece in pieces:
        opening.append(piece)
        if piece and not piece.isspace():
            break
    else:
        report.skip("empty document", about.title)
        return
    start, skipped = 0, about.skipped_before
    for count, piece in enumerate(chain(opening, pieces), 1):
        if count == 2:
            report.note(f"Cut into parts of up to {PIECE_CHARACTERS:,} characters", about.title)
        tokens, offset = about.tokens.within(start, start + len(piece)), about.offset + start
        yield Document(piece, about.title, about.url, about.group, dict(about.metadata), tokens, offset, skipped)
        start, skipped = start + len(piece), 0


def cut(blocks: Iterable[str], size: int = PIECE_CHARACTERS) -> Iterator[str]:
    """Pieces of at most `size` characters that join to the same text as `blocks`."""
    held = ""
    for block in blocks:
        held += block
        start = 0
        while len(held) - start > size:
            end = _best_break(held, start + size // 2, start + size)
            yield held[start:end]
            start = end
        held = held[start:]
    yield held


def _best_break(text: str, earliest: int, latest: int) -> int:
    for pattern in BREAKS:
        if found := pattern.match(text, earliest, latest):
            return found.end()
    return next((at for at in range(latest, earliest, -1) if unicodedata.category(text[at])[0] != "M"), latest)
