"""Bracketed trees, as in the Penn Treebank: `(S (NP (DT The) (NN bank)) (VP (VBD closed)))`. Words keep their tags."""

import re
from collections.abc import Iterator

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.sentences import Sentence, gathered
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, make_table
from polyseme_pipelines.reading.tokens import TaggedWord

OPENING = re.compile(r"(?:[*#;%].*\n+)*\(\s*(?:[^()\s]+\s*)?(?:\([^()\s]+\s*)*\([^()\s]+ [^()\s]+\)\s*[()]")
NODE = re.compile(r"\(([^()\s]+)\s+([^()\s]+)\)|([()])")
# Traces and empty categories, and the historical corpora's identifiers and comments.
NOT_WORDS = ("-NONE-", "ID", "CODE")
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def open_trees(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    return make_table(gathered(_sentences(source, options)), text_column="text")


def _sentences(source: Source, options: ReadOptions) -> Iterator[Sentence]:
    words: list[TaggedWord] = []
    depth = start = 0
    for number, line in limits.bounded_lines(source.text(options.encoding), source.label):
        for tag, form, bracket in NODE.findall(line) if depth or line.lstrip().startswith("(") else ():
            start = start if depth else number
            depth += {"(": 1, ")": -1, "": 0}[bracket]
            # 0 is an empty complementiser, unless it is tagged as a number.
            if form and tag not in NOT_WORDS and form[0] != "*" and (form != "0" or tag in ("CD", "NUM")):
                words.append(TaggedWord(ESCAPES.get(form, form.replace("\\", "")), "", tag))
            if depth < 0:
                raise limits.damaged(source.label, f"line {number} closes a bracket that is not open")
            if not depth and words:
                place = f"line {start}" if options.documents == "line" else ""
                yield Sentence(place, " ".join(word.form for word in words), {}, words)
                words = []
    if depth:
        raise limits.damaged(source.label, f"the tree at line {start} is never closed")
