"""What a TEI header says of its text. A header has many dates, and the text's own is seldom the first."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from polyseme_pipelines.reading.formats.xml_trees import inner_text, tidied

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


class Date(NamedTuple):
    kind: str
    name: str  # the type that the header gives it
    value: str
    source: Element


def header_facts(header: Element) -> tuple[dict[str, str], str]:
    """The facts, and the kind of date that `date` is. Each date is also a column, such as `date.printSource`."""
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
    """Of several editions the earliest is nearest to the writing. "n.d." gives way to any date with a year."""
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
