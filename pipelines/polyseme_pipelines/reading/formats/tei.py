"""TEI, and the British National Corpus's form of it: the reading text, its lemmas and tags, and the header's facts."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from polyseme_pipelines.reading.formats import xml_trees
from polyseme_pipelines.reading.formats.xml_trees import BREAK, GLUE, NEW_LINE, Record, inner_text, tidied
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import PlacedRow, Table, make_table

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

# Each fact is at the first of its paths that the header has.
FACTS = {
    "title": ("fileDesc/titleStmt/title",),
    "author": ("fileDesc/titleStmt/author", "fileDesc/sourceDesc//author", ".//correspAction[@type='sent']/persName"),
    "language": (".//langUsage/language",),
    "keywords": (".//textClass//term",),
    "class": (".//textClass/classCode",),
    "category": (".//textClass/catRef",),
}
LISTS = ("author", "keywords", "language", "category")
IMPRINT = {"publisher": ".//publisher", "place": ".//pubPlace"}
# Where a header says when its text was written or spoken.
CREATION = (
    *(".//creation//date", ".//creation[@date]", ".//correspAction[@type='sent']/date", ".//setting/date"),
    *(".//origDate", ".//recording[@date]", ".//recording/date"),
)
SOURCES = ("bibl", "biblStruct", "biblFull", "msDesc")
# The dates inside these are of a person or a remark.
NOT_OF_THE_TEXT = ("author", "editor", "respStmt", "persName", "note", "availability", "acquisition", "provenance")
# Kinds of date, best first. The last is when the text was digitised, and never dates it.
KINDS = FIRST_EDITION, WRITTEN, SOURCE, DIGITAL = "first edition", "creation", "source's edition", "digital edition"
SIGNS = {FIRST_EDITION: "first|orig", WRITTEN: "creat|compos|writ", DIGITAL: "digital|electronic|online|access"}


def open_tei(source: SourceFile) -> Table:
    return make_table(_rows(source), (*FACTS, "date"), text_column="text")


def _rows(source: SourceFile) -> Iterator[PlacedRow]:
    def facts_of(header: Element) -> dict[str, str]:
        facts, kind = _header_facts(header)
        if kind:
            source.note(f"Dated by the {kind}")
        return facts

    known: dict[Element, dict[str, str]] = {}
    for record in xml_trees.records_named(DOCUMENTS, source):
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
        holds_blocks = tag in DIVISIONS and not xml_trees.has_own_text(element)
        text = inner_text(element, read_in_division if holds_blocks else read)
        if tag == "note" and element is not record.element:
            notes.append(text)  # In its place, it would break into a sentence.
            return ""
        if tag in WORDS:
            return _word(element, text)
        return BREAK + text + BREAK if tag in BLOCKS else text + NEW_LINE if tag == "l" else text

    def read_in_division(element: Element) -> str:
        return BREAK + read(element) + BREAK if element.tag in LOOSE_BLOCKS else read(element)

    text = xml_trees.unmarked(tidied(_mended(BREAK.join([read(record.element), *notes]))))
    speaker = record.element.findtext("speaker", "").strip(" \n\t.:")
    outer = {f"{parent.tag}.{name}": value for parent in record.ancestors for name, value in parent.items()}
    return {**outer, **record.element.attrib, **({"speaker": speaker} if speaker else {}), "text": text}


def _word(element: Element, text: str) -> str:
    join = element.get("join", "")
    is_joined = element.tag != "w" or element.get("hw") or element.get("part") in ("M", "F") or not text.strip()
    before = GLUE if join in ("left", "both") else "" if is_joined else " "
    return before + xml_trees.marked(element, text) + (GLUE if join in ("right", "both") else "")


def _mended(text: str) -> str:
    """Joins the words that the end of a line or page, or lost letters, have cut."""

    def at_break(found: re.Match[str]) -> str:
        hyphen, between = found[1], found[2]
        if IN_WORD in between:
            return "" if text[found.end() : found.end() + 1].islower() else hyphen
        # The tokeniser joins a word at a hyphen that ends a line.
        return hyphen + (NEW_LINE if hyphen or NEW_LINE in between else " ")

    breaks = NEW_LINE + NEW_PAGE + IN_WORD
    text = xml_trees.single_spaced(text)
    text = re.sub(rf"([-¬\xad]?)( ?[{breaks}][ {breaks}]*)", at_break, text)
    if GAP not in text:
        return text
    return re.sub(rf"(?<=[^\W\d_]){GAP}+|{GAP}(?=[^\W\d_])", LOST_LETTERS, text).replace(GAP, " ")


class Date(NamedTuple):
    kind: str
    name: str  # the type that the header gives it
    value: str
    source: Element


def _header_facts(header: Element) -> tuple[dict[str, str], str]:
    """What a header says of its text, and which kind of date `date` is.

    A header has many dates, and the text's own is seldom the first. Each is also a column, such as `date.printSource`.
    """
    facts = {}
    for name, paths in FACTS.items():
        found = next(filter(None, (list(filter(None, map(_fact, header.findall(path)))) for path in paths)), [])
        facts[name] = "; ".join(dict.fromkeys(found if name in LISTS else found[:1]))
    dates = [date for date in _dates(header) if date.value.strip("0")]
    best = min((date for date in dates if date.kind != DIGITAL), key=_merit, default=None)
    facts["date"] = best.value if best else ""
    printed = [one for one in header.iterfind("fileDesc/sourceDesc/*") if _kind(one.get("type", "")) != DIGITAL]
    for name, path in IMPRINT.items():
        sources = [best.source] if best and best.kind != WRITTEN else printed
        facts[name] = next((_fact(one) for source in sources for one in source.iterfind(path)), "")
    for date in dates:
        facts.setdefault(f"date.{date.name}", date.value)
    for code in header.iterfind(".//textClass/classCode[@scheme]"):
        facts.setdefault("class." + re.split("[#/]", code.attrib["scheme"].rstrip("/"))[-1], _fact(code))
    for description in header.iterfind(".//textDesc/*"):
        facts.setdefault(description.tag, _fact(description) or "; ".join(description.attrib.values()))
    return {name: fact for name, fact in facts.items() if fact}, best.kind if best else ""


def _dates(header: Element) -> Iterator[Date]:
    for path in CREATION:
        yield from (Date(WRITTEN, "creation", _fact(one), header) for one in header.iterfind(path))
    sources = header.findall("fileDesc/sourceDesc")
    for source in sources:
        yield from _source_dates(source, source, "")
    is_born_digital = all(re.search("(?i)born.digital", "".join(source.itertext())) for source in sources)
    for date in header.iterfind("fileDesc/publicationStmt//date"):
        yield Date(SOURCE if is_born_digital else DIGITAL, "file", _fact(date), header)


def _source_dates(element: Element, source: Element, around: str) -> Iterator[Date]:
    """`around` is the type of the nearest element around it that has one."""
    stated = element.get("type") or around
    if element.tag == "date":
        # A date of the type "publication" is of whatever edition it lies in.
        name = stated if _kind(stated) != SOURCE else around or stated
        yield Date(_kind(name), name or "source", _fact(element), source)
    elif element.tag not in NOT_OF_THE_TEXT:
        for child in element:
            yield from _source_dates(child, child if child.tag in SOURCES else source, stated)


def _kind(stated: str) -> str:
    return next((kind for kind, sign in SIGNS.items() if re.search(sign, stated.lower())), SOURCE)


def _merit(date: Date) -> tuple[bool, int, str]:
    """Sorts the best date first: one with a year before "n.d.", and of several editions the earliest."""
    year = re.search(r"\d{3,4}", date.value)
    return not year, KINDS.index(date.kind), year[0].zfill(4) if year and date.kind != WRITTEN else ""


def _fact(element: Element) -> str:
    def words(part: Element) -> str:
        if part.tag in ("idno", "note", "affiliation", "email"):
            return ""
        return inner_text(part, words) + (" " if part.tag in ("forename", "surname") else "")

    stated = next(filter(None, map(element.get, ("when", "when-iso", "date", "value", "ident"))), "")
    limits = dict.fromkeys(filter(None, map(element.get, ("from", "notBefore", "to", "notAfter"))))
    span = "-".join(dict.fromkeys(limit[:4] for limit in limits)) if len(limits) > 1 else "".join(limits)
    return stated or span or tidied(words(element)).replace(" ,", ",") or element.get("target", "").replace("#", "")
