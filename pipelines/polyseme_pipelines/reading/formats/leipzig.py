"""The Leipzig Corpora Collection's sentences: on each line a number, a tab and a sentence."""

import re
from collections.abc import Iterator

from polyseme.errors import Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.sentences import Sentence, gathered
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, make_table

NUMBERED = re.compile(r"(\d+)\t(.*)", re.DOTALL)
# The other files of its archives, such as deu_news_2020_10K-words.txt.
STATISTICS = re.compile(r"[a-z]{3}[_-].*\d[KM]-(words|sources|co_[ns]|inv_(w|so)|sim_w_co|meta|import|\w+_pos\w*)\.\w+")
LINES_JUDGED = 50


def is_leipzig(head: str) -> bool:
    lines = [line.rstrip().split("\t") for line in head.split("\n", LINES_JUDGED)[:LINES_JUDGED] if line.strip()]
    # The last line of the sample may be cut short.
    return bool(lines) and all(len(cells) == 2 and cells[0].isdigit() for cells in lines[:-1] or lines)


def is_leipzig_statistics(name: str) -> bool:
    return bool(STATISTICS.fullmatch(name))


def open_leipzig(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    report.note(("Read as numbered sentences (", Setting("format", "text"), " keeps the numbers)"), source.title)
    return make_table(gathered(_sentences(source, options)), text_column="text")


def _sentences(source: Source, options: ReadOptions) -> Iterator[Sentence]:
    """They come in no order, so each is a document."""
    for number, line in limits.bounded_lines(source.text(options.encoding), source.label):
        place = "" if options.documents == "file" else f"line {number}"
        if numbered := NUMBERED.match(line):
            yield Sentence(place, numbered[2].strip(), {"id": numbered[1]})
        elif line.strip():
            yield Sentence(place, line.strip(), {})
