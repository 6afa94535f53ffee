"""TEI, and the British National Corpus's form of it: the reading text, with its words' lemmas and tags."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from polyseme_pipelines.reading.formats import xml_trees
from polyseme_pipelines.reading.formats.tei_header import FACTS, header_facts
from polyseme_pipelines.reading.formats.xml_trees import BREAK, GLUE, NEW_LINE, Record
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Row, Table, make_table

DOCUMENTS = ("TEI", "TEI.2", "tei", "bncDoc")
DIVISIONS = {"div", *(f"div{level}" for level in range(8)), "text", "front", "body", "back", "u", "sp", "titlePage"}
BLOCKS = {"p", "ab", "head", "s", "lg", "item", "cell", "stage", "opener", "closer", "trailer", "byline", "titlePart"}
BLOCKS |= {"dateline", "salute", "signed", "castItem", "addrLine", "epigraph", "argument", *DIVISIONS}
# Paragraphs where they lie directly in a division, and parts of a sentence elsewhere.
LOOSE_BLOCKS = {"seg", "label", "quote", "q", "said", "cit", "bibl", "docAuthor", "docImprint", "docDate"}
# Not what the author wrote: headers, running heads, deletions, variants, descriptions, speakers' names, annotation.
UNREAD = {"teiHeader", "facsimile", "sourceDoc", "standOff", "fw", "del", "surplus", "rdg", "figDesc", "desc"}
UNREAD |= {"speaker", "formula", "binaryObject", "linkGrp", "spanGrp", "interpGrp", "fs", "index", "listBibl"}
SPACES = ("space", "pause", "vocal", "kinesic", "incident")
# Of a <choice>, the editor's reading.
PREFERRED = ("corr", "reg", "expan")
WORDS = ("w", "pc", "c")
# These stand for a gap, a new page, and a new line inside a word, until `_mended`.
GAP, NEW_PAGE, IN_WORD = "\x05", "\x06", "\x07"
NOT_LETTERS = re.compile(r"word|line|page|para|span|foreign|sampl|audib|editorial")
# It shows where letters are lost. Unicode counts it as a letter, so "kingˍom" is one word and no use of "king".
LOST_LETTERS = "\u02cd"


def open_tei(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    return make_table(_rows(source, options, report), (*FACTS, "date"), text_column="text")


def _rows(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Row]:
    def facts_of(header: Element) -> dict[str, str]:
        facts, kind = header_facts(header)
        if kind:
            report.note(f"Dated by the {kind}", source.title)
        return facts

    known: dict[Element, dict[str, str]] = {}
    for record in xml_trees.records_named(DOCUMENTS, source, options, report):
        headers = [one[0] for one in (*record.ancestors, record.element) if len(one) and one[0].tag == "teiHeader"]
        known = {header: known[header] if header in known else facts_of(header) for header in headers}
        yield record.place, {name: fact for facts in known.values() for name, fact in facts.items()} | _cells(record)


def _cells(record: Record) -> dict[str, object]:
    notes: list[str] = []

    def read(element: Element) -> str:
        tag = element.tag
        if tag in UNREAD or (tag == "note" and element.get("type") == "speaker"):
            return ""
        if tag in ("lb", "pb", "cb"):
            return IN_WORD if element.get("break") == "no" else NEW_LINE if tag == "lb" else NEW_PAGE
        if tag in ("gap", *SPACES):
            return GAP if tag == "gap" and not NOT_LETTERS.search(" ".join(element.attrib.values())) else " "
        if tag == "choice" and len(element):
            return read(next((child for child in element if child.tag in PREFERRED), element[0]))
        text = xml_trees.inner_text(
            element, read_in_division if tag in DIVISIONS and not xml_trees.has_own_text(element) else read
        )
        if tag == "note" and element is not record.element:
            notes.append(text)  # In its place, it would break into a sentence.
            return ""
        if tag in WORDS:
            return _word(element, text)
        return BREAK + text + BREAK if tag in BLOCKS else text + NEW_LINE if tag == "l" else text

    def read_in_division(element: Element) -> str:
        return BREAK + read(element) + BREAK if element.tag in LOOSE_BLOCKS else read(element)

    text = xml_trees.unmarked(xml_trees.tidied(_mended(BREAK.join([read(record.element), *notes]))))
    speaker = record.element.findtext("speaker", "").strip(" \n\t.:")
    outer = {f"{parent.tag}.{name}": value for parent in record.ancestors for name, value in parent.items()}
    return {**outer, **record.element.attrib, **({"speaker": speaker} if speaker else {}), "text": text}


def _word(element: Element, text: str) -> str:
    join = element.get("join", "")
    is_joined = element.tag != "w" or element.get("hw") or element.get("part") in ("M", "F") or not text.strip()
    before = GLUE if join in ("left", "both") else "" if is_joined else " "
    return before + xml_trees.marked(element, text) + (GLUE if join in ("right", "both") else "")


def _mended(text: str) -> str:
    """A word goes on across the end of a line or page, and across lost letters."""

    def at_break(found: re.Match[str]) -> str:
        hyphen, between = found[1], found[2]
        if IN_WORD in between:
            return "" if text[found.end() : found.end() + 1].islower() else hyphen
        # The tokeniser joins a word at a hyphen that ends a line.
        return hyphen + (NEW_LINE if hyphen or NEW_LINE in between else " ")

    breaks = NEW_LINE + NEW_PAGE + IN_WORD
    text = xml_trees.single_spaced(text)
    text = re.sub(rf"([-¬\xad]?)( ?[{breaks}][ {breaks}]*)", at_break, text)
    return (
        re.sub(rf"(?<=[^\W\d_]){GAP}+|{GAP}(?=[^\W\d_])", LOST_LETTERS, text).replace(GAP, " ") if GAP in text else text
    )
