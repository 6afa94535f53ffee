"""TEI, and the British National Corpus's form of it: the reading text, the header's facts, and any lemmas."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from polyseme_pipelines.reading.formats.xml_trees import (
    BREAK,
    GLUE,
    NEW_LINE,
    PROLOGUE,
    Parser,
    Record,
    blocks_of,
    inner_text,
    marked,
    no_such_element,
    tidied,
    unmarked,
)
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Row, Table, make_table

DOCUMENTS = ("TEI", "TEI.2", "tei", "bncDoc")
OPENING = re.compile(PROLOGUE + r"<(?:\w+:)?(?:TEI|TEI\.2|tei|teiCorpus|teiCorpus\.2|bncDoc)[\s>]")
BLOCKS = {"p", "ab", "head", "s", "u", "sp", "lg", "item", "cell", "stage", "opener", "closer", "trailer", "byline"}
BLOCKS |= {"div", *(f"div{level}" for level in range(8)), "text", "front", "body", "back", "titlePart", "dateline"}
# Not what the author wrote: headers, running heads, deletions, variants, descriptions, speakers' names, annotation.
UNREAD = {"teiHeader", "facsimile", "sourceDoc", "standOff", "fw", "del", "surplus", "rdg", "figDesc", "desc"}
UNREAD |= {"speaker", "formula", "binaryObject", "linkGrp", "spanGrp", "interpGrp", "fs", "index", "listBibl"}
# Of a <choice>, the editor's reading.
PREFERRED = ("corr", "reg", "expan")
WORDS = ("w", "pc", "c")
# Each fact is at the first of its paths that the header has.
FACTS = {
    "title": ("fileDesc/titleStmt/title",),
    "author": ("fileDesc/titleStmt/author", "fileDesc/sourceDesc//author", ".//correspAction[@type='sent']/persName"),
    "date": (
        ".//creation//date",
        ".//correspAction[@type='sent']/date",
        ".//setting/date",
        ".//origDate",
        "fileDesc/sourceDesc//date",
        "fileDesc/publicationStmt/date",
    ),
    "publisher": ("fileDesc/sourceDesc//publisher",),
    "place": ("fileDesc/sourceDesc//pubPlace",),
    "language": (".//langUsage/language",),
    "keywords": (".//textClass//term",),
    "class": (".//textClass/classCode",),
}
LISTS = ("author", "keywords", "language")


def is_tei(head: str) -> bool:
    return bool(OPENING.match(head))


def open_tei(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    return make_table(_rows(source, options, report), FACTS, text_column="text")


def _rows(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Row]:
    parser = Parser(source, report, [options.element] if options.element else DOCUMENTS)
    headers: dict[Element, dict[str, str]] = {}
    found = False
    for record in parser.records(blocks_of(source, options)):
        found = True
        around = [*record.ancestors, record.element]
        headers = {element: headers.get(element) or _facts(element) for element in around if _has_header(element)}
        facts = {name: fact for header in headers.values() for name, fact in header.items()}
        yield f"line {record.line}" if record.ancestors else "", facts | _cells(record)
    if not found:
        raise no_such_element(parser, options.element or DOCUMENTS[0])


def _has_header(element: Element) -> bool:
    return len(element) > 0 and element[0].tag == "teiHeader"


def _facts(document: Element) -> dict[str, str]:
    facts = {}
    for name, paths in FACTS.items():
        found = next(filter(None, (list(filter(None, map(_fact, document[0].findall(path)))) for path in paths)), [])
        if found:
            facts[name] = "; ".join(dict.fromkeys(found)) if name in LISTS else found[0]
    return facts


def _fact(element: Element) -> str:
    def words(part: Element) -> str:
        if part.tag in ("idno", "note", "affiliation", "email"):
            return ""
        return inner_text(part, words) + " " * (part.tag in ("forename", "surname"))

    stated = next(filter(None, map(element.get, ("when", "when-iso", "value", "ident"))), "")
    return stated or tidied(words(element)).replace(" ,", ",") or element.get("from") or element.get("notBefore", "")


def _cells(record: Record) -> dict[str, object]:
    notes: list[str] = []

    def read(element: Element) -> str:
        tag = element.tag
        if tag in UNREAD:
            return ""
        if tag in ("lb", "pb", "cb"):
            return GLUE if element.get("break") == "no" else NEW_LINE if tag == "lb" else " "
        if tag == "choice" and len(element):
            return read(next((child for child in element if child.tag in PREFERRED), element[0]))
        text = inner_text(element, read)
        if tag == "note" and element is not record.element:
            notes.append(text)  # In its place, it would break into a sentence.
            return ""
        if tag in WORDS:
            return token(element, text)
        if tag in BLOCKS:
            return BREAK + text + BREAK
        return text + NEW_LINE if tag == "l" else " " if tag in ("gap", "space", "pause") else text

    def token(element: Element, text: str) -> str:
        join = element.get("join", "")
        is_joined = element.tag != "w" or element.get("hw") or element.get("part") in ("M", "F") or not text.strip()
        before = GLUE if join in ("left", "both") else "" if is_joined else " "
        return before + marked(element, text) + GLUE * (join in ("right", "both"))

    text = unmarked(tidied(BREAK.join([read(record.element), *notes])))
    speaker = record.element.findtext("speaker", "").strip(" \n\t.:")
    outer = {f"{parent.tag}.{name}": value for parent in record.ancestors for name, value in parent.items()}
    cells = {**outer, **record.element.attrib, **({"speaker": speaker} if speaker else {})}
    return {**cells, "text": text}
