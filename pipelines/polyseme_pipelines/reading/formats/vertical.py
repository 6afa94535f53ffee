"""Vertical files, as Sketch Engine, CWB and TreeTagger write them: a word a line, its annotation after tabs.

They look like XML but need not be, having no root and bare ampersands, so no XML library reads them.
"""

import html
import re
from collections.abc import Iterator

from polyseme.errors import Setting
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.sentences import Sentence, sentence_table
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table, not_among
from polyseme_pipelines.reading.tokens import TaggedWord, TokenColumns

TAG = re.compile(r"<(?P<closes>/?)(?P<name>[A-Za-z_][\w:.-]*)(?P<attributes>\s.*?)?(?P<empty>/?)>")
ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:(.*?)-->")
ENTITY = re.compile(r"&#?\w+;")
DOCUMENT_NAMES = ("doc", "text", "document", "article", "file", "speech")
SENTENCE_NAMES = {"s", "sentence", "seg", "p", "paragraph", "head", "u", "l", "item", "div"}
LINES_JUDGED = 2000
FEWEST_WORDS = 4
# Where no sentences are marked, text is handed on at a full stop after this many words, or after twice as many.
WORDS_HELD = 5000


def is_vertical(head: str) -> bool:
    if "\t" not in head and "\n<s>\n" not in head:
        return False
    words = _word_lines(head)
    if not head.startswith("<"):  # A tagger's output has no structure, but a word and its tag on every line.
        is_tagged = sum(len(cells) > 1 and " " not in "".join(cells) for cells in words) > 0.9 * len(words)
        return is_tagged and len(words) >= FEWEST_WORDS and bool(TokenColumns(words).tag)
    is_annotated = sum(len(cells) > 1 and " " not in cells[0] and cells[0] != "" for cells in words) > 0.9 * len(words)
    is_bare = "\n<s>\n" in head and sum(len(cells[0].split()) == 1 for cells in words) > 0.9 * len(words)
    return (is_annotated or is_bare) and not any(re.search("</[a-zA-Z]", cells[0]) for cells in words)


def open_vertical(source: SourceFile) -> Table:
    head = source.head()
    opened = [tag["name"] for line in head.split("\n") if (tag := TAG.fullmatch(line.strip())) and not tag["closes"]]
    element = source.options.element or next((name for name in DOCUMENT_NAMES if name in opened), "")
    names = declared[1].split() if (declared := DECLARED.search(head)) else []
    lemma = _declared(names, "lemma") if source.options.lemma_column is None else source.options.lemma_column
    tags = _declared(names, "pos", "upos", "tag") if source.options.tag_column is None else source.options.tag_column
    columns = TokenColumns(_word_lines(head), lemma, tags)
    for what, setting, column in (("Lemmas", "lemma_column", columns.lemma), ("Tags", "tag_column", columns.tag)):
        if column and getattr(source.options, setting) is None:
            source.note((f"{what} taken from column {column} (", Setting(setting), " changes that)"))
    return sentence_table(_sentences(source, element, columns))


def _declared(names: list[str], *wanted: str) -> int | None:
    return next((names.index(name) + 1 for name in wanted if name in names), None)


def _word_lines(head: str) -> list[list[str]]:
    lines = head.split("\n", LINES_JUDGED)[:LINES_JUDGED]
    return [line.split("\t") for line in lines if line.strip() and not _is_markup(line.strip())]


def _is_markup(line: str) -> bool:
    return line.startswith("<") and line.endswith(">") and len(line) > 2 and "\t" not in line


def _sentences(source: SourceFile, element: str, columns: TokenColumns) -> Iterator[Sentence]:
    written: list[str] = []
    words: list[TaggedWord] = []
    around: dict[str, dict[str, str]] = {}  # the attributes of each open element
    fields: dict[str, str] = {}
    met: dict[str, None] = {}
    document, space = "", " "
    for number, line in source.lines():
        line = line.strip()
        is_markup = _is_markup(line)
        tag = TAG.fullmatch(line) if is_markup else None
        name = tag["name"] if tag else ""
        is_long = len(words) > WORDS_HELD and (words[-1].form == "." or len(words) > 2 * WORDS_HELD)
        if words and (not line or is_long or name in SENTENCE_NAMES or (name and name == element)):
            yield Sentence(document, "".join(written).strip(), fields, words)
            written, words = [], []
        if name in ("g", "glue"):
            space = ""
        elif tag and tag["closes"]:
            around.pop(name, None)
            if name == element:
                document, fields = f"line {number + 1}", {}
        elif tag and not tag["empty"]:
            met[name] = None
            around[name] = {
                key: _unescaped("".join(value)) for key, *value in ATTRIBUTE.findall(tag["attributes"] or "")
            }
            if name == element:
                document, fields = f"line {number}", _fields(around, element)
        elif line and not is_markup:
            words.append(columns.word(_unescaped(line).split("\t")))
            written += space, words[-1].form
            space = " "
    if source.options.element and element not in met:
        raise not_among("element", element, "element", met)
    if element in around:
        raise limits.damaged(source.label, f"the <{element}> at {document} is never closed")
    if words:
        yield Sentence(document, "".join(written).strip(), fields, words)


def _fields(around: dict[str, dict[str, str]], element: str) -> dict[str, str]:
    """The document's attributes, and under dotted names those of the elements around it."""
    return {
        key if name == element else f"{name}.{key}": value
        for name, attributes in around.items()
        for key, value in attributes.items()
    }


def _unescaped(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
