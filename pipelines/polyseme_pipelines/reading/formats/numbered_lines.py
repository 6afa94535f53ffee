"""An identifier, a tab and a text on each line: the Leipzig Corpora Collection's sentences, ParlaMint's speeches."""

import re
from collections.abc import Iterator

from polyseme.errors import Setting
from polyseme_pipelines.reading.formats.sentences import Sentence, sentence_table
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table

NUMBERED = re.compile(r"((?=[^\s\d]*\d)\S+) *\t(.*)", re.DOTALL)
# ParlaMint's remarks by the transcriber, such as [[Applause]].
REMARK = re.compile(r" ?\[\[[^\[\]]*\]\]")
# The other files of its archives, such as deu_news_2020_10K-words.txt.
STATISTICS = re.compile(r"[a-z]{3}[_-].*\d[KM]-(words|sources|co_[ns]|inv_(w|so)|sim_w_co|meta|import|\w+_pos\w*)\.\w+")
LINES_JUDGED = 50


def is_numbered(head: str) -> bool:
    lines = [line.rstrip() for line in head.split("\n", LINES_JUDGED)[:LINES_JUDGED] if line.strip()]
    lines = lines[:-1] or lines  # The last line of the sample may be cut short.
    # A speech that was only a remark has no text.
    numbered = [line.count("\t") == 1 and NUMBERED.match(line) for line in lines if " " in line or "\t" in line]
    return sum(map(bool, numbered)) > 0.9 * len(numbered) and 2 * len(numbered) > len(lines)


def is_leipzig_statistics(name: str) -> bool:
    return bool(STATISTICS.fullmatch(name))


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
