"""Treebanks: CoNLL-U, as Universal Dependencies and most parsers write it, and bracketed trees."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.sentences import Sentence, sentence_table
from polyseme_pipelines.reading.records import ReadOptions
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table
from polyseme_pipelines.reading.tokens import TaggedWord

FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
# CoNLL-X, its forerunner, has the same first columns and no comments.
FIRST_WORD = r"1(?:-\d+)?\t(?:[^\t\n]+\t){5}(?:\d+|_)(?:\t[^\t\n]+){3}\t*$"
CONLLU_OPENING = re.compile(rf"# global\.columns|(?:#.*\n+)*{FIRST_WORD}", re.MULTILINE)
NOT_OF_THE_DOCUMENT = re.compile(r"text(_\w+|\[\w+\])?$|translit|newpar|newdoc$|global\.")
DOCUMENT_PREFIX = re.compile(r"^(newdoc[ _]|meta::)")

# As in the Penn Treebank: (S (NP (DT The) (NN bank)) (VP (VBD closed)))
TREE_OPENING = re.compile(r"(?:[*#;%].*\n+)*\(\s*(?:[^()\s]+\s*)?(?:\([^()\s]+\s*)*\([^()\s]+ [^()\s]+\)\s*[()]")
NODE = re.compile(r"\(([^()\s]+)\s+([^()\s]+)\)|([()])")
# Traces and empty categories, and the historical corpora's identifiers and comments.
NOT_WORDS = ("-NONE-", "ID", "CODE")
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


def open_conllu(source: SourceFile) -> Table:
    return sentence_table(_sentences(source))


def _sentences(source: SourceFile) -> Iterator[Sentence]:
    from conllu import parse_token_and_metadata
    from conllu.exceptions import ParseException

    # Only the words are wanted, so a fault in the syntax does no harm and takes no time.
    unparsed: Any = dict.fromkeys(("xpos", "feats", "head", "deps", "misc"), lambda cells, at: cells[at])
    columns, document = list(FIELDS), ""
    of_document: dict[str, str] = {}
    for number, block in limits.bounded_blocks(source.text(), source.label):
        if declared := re.match(r"(?:#.*\n)*?# global\.columns *=(.*)", block):
            columns = declared[1].lower().split()
        try:
            tokens = parse_token_and_metadata(block, columns, unparsed)
        except ParseException as error:
            raise _not_conllu(source, number, str(error)) from error
        if any(len(token) < len(columns) or "form" not in token for token in tokens):
            raise _not_conllu(source, number, f"a word lacks some of the {len(columns)} columns")
        comments = {name: value for name, value in tokens.metadata.items() if not NOT_OF_THE_DOCUMENT.match(name)}
        fields = {DOCUMENT_PREFIX.sub("", name): value for name, value in comments.items()}
        if any(name.startswith(("newdoc id", "newdoc_id")) or name == "newdoc" for name in tokens.metadata):
            # Documents are told apart by their places, so the same id twice must not give the same place.
            given = fields.get("id")
            document = given if given and given != document else f"line {number}"
            # What stands above the first sentence's own comments is true of the whole document.
            above = takewhile(lambda name: name not in ("sent_id", "text"), tokens.metadata)
            of_document = {name: fields[name] for name in above if name in fields}
        of_document |= {name: fields[name] for name in fields.keys() - comments.keys()}
        sentence_id = fields.pop("sent_id", "")
        if not tokens:
            continue
        text, words = _words(tokens, columns, source.options)
        text = tokens.metadata.get("text") or text
        if source.options.documents == "line":
            yield Sentence(f"line {number}", text, of_document | fields | {"sent_id": sentence_id}, words)
        else:
            yield Sentence(document, text, of_document | fields, words)


def _words(tokens: Any, columns: list[str], options: ReadOptions) -> tuple[str, list[TaggedWord]]:
    """The sentence as it was written, where "du" stands for the words "de le", and its words."""

    def given(token: Any, column: int | None, *usual: str) -> str:
        names = usual if column is None else columns[max(column - 1, 0) : column]
        return next((str(token[name]) for name in names if token.get(name) not in (None, "_")), "")

    written: list[str] = []
    words: list[TaggedWord] = []
    parts: list[TaggedWord] = []
    contraction, last_part = "", 0
    for token in tokens:
        position, form = token.get("id") or 0, token["form"]
        word = TaggedWord(
            form, given(token, options.lemma_column, "lemma"), given(token, options.tag_column, "upos", "xpos")
        )
        if isinstance(position, tuple):
            if position[1] == ".":  # A word that the annotator supplied.
                continue
            contraction, last_part, parts = form, position[2], []
        elif 0 < position <= last_part:
            parts.append(word)
            words += _sharing(contraction, parts) if position == last_part else []
            continue
        else:
            words.append(word)
        written += form, "" if "SpaceAfter=No" in token.get("misc", "") else " "
    return "".join(written).strip(), words


def _sharing(written: str, words: list[TaggedWord]) -> list[TaggedWord]:
    """Each word with its own letters of a contraction: do and n't of "don't". "du" has room only for its first."""
    first, last = words[0].form, words[-1].form
    if len(words) > 1 and 0 < len(first) < len(written) and written.lower().startswith(first.lower()):
        return [words[0]._replace(form=written[: len(first)]), *_sharing(written[len(first) :], words[1:])]
    if len(words) > 1 and 0 < len(last) < len(written) and written.endswith(last):
        return [*_sharing(written[: -len(last)], words[:-1]), words[-1]]
    return [next((word for word in words if word.form == written), words[0])._replace(form=written)]


def _not_conllu(source: SourceFile, number: int, cause: str) -> PolysemeError:
    fault = f"{source.label}: the sentence at line {number} is cut short or is not CoNLL-U ({cause.rstrip('.')}). "
    return PolysemeError(fault, Setting("format", "vertical"), " reads other files with one word a line.")


def open_trees(source: SourceFile) -> Table:
    return sentence_table(_trees(source))


def _trees(source: SourceFile) -> Iterator[Sentence]:
    words: list[TaggedWord] = []
    depth = start = 0
    for number, line in source.lines():
        for tag, form, bracket in NODE.findall(line) if depth or line.lstrip().startswith("(") else ():
            start = start if depth else number
            depth += {"(": 1, ")": -1, "": 0}[bracket]
            # 0 is an empty complementiser, unless it is tagged as a number.
            if form and tag not in NOT_WORDS and form[0] != "*" and (form != "0" or tag in ("CD", "NUM")):
                words.append(TaggedWord(ESCAPES.get(form, form.replace("\\", "")), "", tag))
            if depth < 0:
                raise limits.damaged(source.label, f"line {number} closes a bracket that is not open")
            if not depth and words:
                place = f"line {start}" if source.options.documents == "line" else ""
                yield Sentence(place, " ".join(word.form for word in words), {}, words)
                words = []
    if depth:
        raise limits.damaged(source.label, f"the tree at line {start} is never closed")
