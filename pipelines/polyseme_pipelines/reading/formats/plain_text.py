"""Plain text: one document a file, or one a line, with or without an identifier before it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import IO

from polyseme.errors import Message, Setting
from polyseme_pipelines.reading.formats.sentences import Sentence, sentence_table
from polyseme_pipelines.reading.pieces import PIECE_CHARACTERS, SENTENCE_END, in_pieces
from polyseme_pipelines.reading.records import Document
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table

WIDEST_MARGIN = 120
LONGEST_WORD = 15
FEWEST_FULL_LINES = 4
BY_LINE = Setting("documents", "line")
ENDS_SENTENCE = re.compile(SENTENCE_END)

# An identifier, a tab and a text: the Leipzig Corpora Collection's sentences, ParlaMint's speeches.
NUMBERED = re.compile(r"((?=[^\s\d]*\d)\S+) *\t(.*)", re.DOTALL)
# ParlaMint's remarks by the transcriber, such as [[Applause]].
REMARK = re.compile(r" ?\[\[[^\[\]]*\]\]")
# The other files of Leipzig's archives, such as deu_news_2020_10K-words.txt.
STATISTICS = re.compile(r"[a-z]{3}[_-].*\d[KM]-(words|sources|co_[ns]|inv_(w|so)|sim_w_co|meta|import|\w+_pos\w*)\.\w+")
LINES_JUDGED = 50


def read_plain_text(source: SourceFile, about: Document) -> Iterator[Document]:
    by_line, decision = _decide_unit(source)
    source.note(decision)
    text = source.text()
    title = about.title or source.title
    if not by_line:
        yield from in_pieces(iter(partial(text.read, PIECE_CHARACTERS), ""), replace(about, title=title), source.report)
        return
    for number, start in enumerate(iter(partial(text.readline, PIECE_CHARACTERS), ""), 1):
        line = Document("", f"{title}, line {number}", about.url, about.group, about.metadata)
        yield from in_pieces(_whole_line(start, text), line, source.report)


def is_hard_wrapped(sample: str) -> bool:
    """Whether most lines run to one margin and stop there in mid-sentence."""
    lines = [line.rstrip() for line in sample.splitlines()]
    widths = sorted(len(line) for line in lines if line)
    if not widths or (margin := widths[len(widths) * 9 // 10]) > WIDEST_MARGIN:
        return False
    continued = [(line, after) for line, after in pairwise(lines) if line and after]
    full = [line for line, after in continued if len(line) + min(len(after.split()[0]), LONGEST_WORD) >= 0.9 * margin]
    broken_off = sum(not ENDS_SENTENCE.search(line[-3:] + " ") for line in full)
    # Without sentences, lines of even length are as likely to be headlines or tokenised documents.
    has_sentences = len(ENDS_SENTENCE.findall(sample)) >= len(widths) / 10
    return has_sentences and len(full) >= max(FEWEST_FULL_LINES, 0.6 * len(continued)) and broken_off > 0.7 * len(full)


def _decide_unit(source: SourceFile) -> tuple[bool, str | Message]:
    if source.options.documents != "auto":
        return source.options.documents == "line", f"Read as one document a {source.options.documents}"
    if not source.named_directly:
        return False, ("Read as one document a file (", BY_LINE, " changes that)")
    if is_hard_wrapped(source.head()):
        return False, ("Read as one document, being hard-wrapped prose (", BY_LINE, " changes that)")
    return True, ("Read as one document a line (", Setting("documents", "file"), " changes that)")


def _whole_line(block: str, text: IO[str]) -> Iterator[str]:
    yield block.removesuffix("\n")
    while not block.endswith("\n") and (block := text.readline(PIECE_CHARACTERS)):
        yield block.removesuffix("\n")


def is_numbered(head: str) -> bool:
    lines = [line.rstrip() for line in head.split("\n", LINES_JUDGED)[:LINES_JUDGED] if line.strip()]
    lines = lines[:-1] or lines  # The last line of the sample may be cut short.
    # A speech that was only a remark has no text.
    numbered = [line.count("\t") == 1 and NUMBERED.match(line) for line in lines if " " in line or "\t" in line]
    return sum(map(bool, numbered)) > 0.9 * len(numbered) and 2 * len(numbered) > len(lines)


def open_numbered_lines(source: SourceFile) -> Table:
    source.note(("Read as an identifier and a text on each line (", Setting("format", "text"), " keeps it whole)"))
    return sentence_table(_sentences(source))


def _sentences(source: SourceFile) -> Iterator[Sentence]:
    for number, line in source.lines():
        place = "" if source.options.documents == "file" else f"line {number}"
        if numbered := NUMBERED.match(line):
            yield Sentence(place, REMARK.sub("", numbered[2]).strip(), {"id": numbered[1]})
        elif line.strip():
            yield Sentence(place, line.strip(), {})
