"""Scholarly articles in XML (PubMed and JATS), and exported references (RIS, Web of Science and MEDLINE).

The text of a reference is its abstract.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.delimited import open_delimited
from polyseme_pipelines.reading.formats.xml_trees import BREAK, inner_text, records_named, tidied
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import PlacedRow, Table, make_table

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
DATE = re.compile(r"(\d{4})(?: ([A-Za-z]{3}|\d\d?\b)[a-z]*(?: (\d\d?)\b)?)?")
BLOCKS = {"p", "title", "sec", "list-item", "def-item", "term", "disp-quote", "verse-group", "AbstractText"}
UNREAD = {"table", "table-wrap-foot", "disp-formula", "inline-formula", "math", "tex-math", "label", "object-id"}
UNREAD |= {"ref-list", "code", "preformat", "graphic", "media", "supplementary-material", "permissions", "speaker"}
# They may lie in the middle of a sentence, and are read after the text.
ASIDES = {"fig", "table-wrap", "boxed-text", "fn"}
PUBMED_FACTS = {
    "title": (".//ArticleTitle", ".//BookTitle"),
    "pmid": ("*/PMID",),
    "doi": ("PubmedData/ArticleIdList/ArticleId[@IdType='doi']",),
    "journal": (".//Journal/Title",),
    "language": (".//Language",),
    "type": (".//PublicationType",),
    "mesh": (".//MeshHeading/DescriptorName",),
    "keywords": (".//Keyword",),
}
JATS_OPENING = re.compile(r"<.*<article-meta", re.DOTALL)
JATS_FACTS = {
    "title": ("front/article-meta/title-group/article-title",),
    "pmid": ("front//article-id[@pub-id-type='pmid']",),
    "doi": ("front//article-id[@pub-id-type='doi']",),
    "journal": ("front//journal-title",),
    "subjects": ("front//subj-group/subject",),
    "keywords": ("front//kwd",),
}

# A word processor turns the spaces and the hyphen after a tag into others.
RIS_LINE = re.compile(r"([A-Z][A-Z0-9])\s{1,2}[-–—](?:\s|$)(.*)")
WOS_LINE = re.compile(r"([A-Z][A-Z0-9])(?:\s|$)(.*)")
MEDLINE_LINE = re.compile(r"([A-Z][A-Z\s]{3})[-–—](?:\s|$)(.*)")
# Some databases write a few lines about themselves first.
RIS_OPENING = re.compile(r"(?:.*\n){0,8}?TY  - \w+ *\n+[A-Z][A-Z0-9]  -")
WOS_OPENING = re.compile(r"FN .*\n+VR \d|PT [A-Z] *\n+[A-Z][A-Z0-9] |PT(\t[A-Z][A-Z0-9]){2,}\s")
MEDLINE_OPENING = re.compile(r"PMID- *\d")
MEDLINE_NAMES = {"PMID": "pmid", "TI": "title", "AB": "abstract", "DP": "date", "FAU": "authors", "JT": "journal"}
MEDLINE_NAMES |= {"LA": "language", "PT": "type", "MH": "mesh", "OT": "keywords"}
# Programs differ on the tag for one thing.
SYNONYMS = {"notes_abstract": "abstract", "primary_title": "title", "document_title": "title", "urls": "url"}
SYNONYMS |= {"first_authors": "authors", "publication_year": "year"}

Fields = dict[str, list[list[str]]]  # each tag's values, and each value's lines


def open_pubmed(source: SourceFile) -> Table:
    def cells(article: Element) -> dict[str, str]:
        authors = _names(article.findall(".//AuthorList/Author"), "LastName", "ForeName", "CollectiveName")
        date = _medline_date(" ".join(map(_text, article.findall(".//PubDate/*"))))
        abstract = _text(*article.findall(".//Abstract/AbstractText"))
        return {"abstract": abstract, **_facts(article, PUBMED_FACTS), **date, "authors": authors}

    records = records_named(("PubmedArticle", "PubmedBookArticle"), source)
    return make_table(((record.place, cells(record.element)) for record in records), text_column="abstract")


def open_jats(source: SourceFile) -> Table:
    def cells(article: Element) -> dict[str, str]:
        people = [one for one in article.findall("front//contrib") if one.get("contrib-type", "author") == "author"]
        authors = _names(people, ".//surname", ".//given-names")
        dates = (
            _medline_date(" ".join(date.findtext(part, "").strip() for part in ("year", "month", "day")))
            for date in article.findall("front/article-meta/pub-date")
        )
        # The first year of publication, as exactly as it is given.
        date = min(filter(None, dates), key=lambda one: (one["year"], -len(one["date"]), one["date"]), default={})
        parts = (
            part for path in ("front/article-meta/abstract", "body", "floats-group") for part in article.findall(path)
        )
        about = {"authors": authors, "type": article.get("article-type", ""), "language": article.get("lang", "")}
        return {"text": _text(*parts), **_facts(article, JATS_FACTS), **date, **about}

    records = records_named(("article",), source)
    return make_table(((record.place, cells(record.element)) for record in records), text_column="text")


def _medline_date(written: str) -> dict[str, str]:
    """The date and year of "2019 Jul 24", "2019 07", "2018 Nov-Dec" or "2019 Spring"."""
    if not (found := DATE.search(written)):
        return {}
    year, month, day = found.groups("")
    month = str(MONTHS.index(month.lower()) + 1) if month.lower() in MONTHS else month
    parts = [year, month, day] if month.isdigit() else [year]
    return {"date": "-".join(part.zfill(2) for part in parts if part), "year": year}


def _facts(article: Element, facts: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    return {
        name: "; ".join(map(_text, next(filter(None, map(article.findall, paths)), [])))
        for name, paths in facts.items()
    }


def _names(people: list[Element], *parts: str) -> str:
    return "; ".join(filter(None, (", ".join(filter(None, map(person.findtext, parts))) for person in people)))


def _text(*elements: Element) -> str:
    asides: list[str] = []

    def read(element: Element) -> str:
        is_citation = element.tag == "xref" and element.get("ref-type") in ("bibr", "fn", "table-fn")
        if element.tag in UNREAD or element.tag == "break" or is_citation:
            return " "
        text = inner_text(element, read)
        if element.tag in ASIDES:
            asides.append(text)
            return " "
        return BREAK + text + BREAK if element.tag in BLOCKS else f"{text} " if element.tag == "verse-line" else text

    text = tidied(BREAK.join([*map(read, elements), *asides]))
    # What is left of "[1, 2]" or "(Lee 2010; Roy 2012)" without the citations.
    return re.sub(r" ?[(\[][ ,;–-]+[)\]]", "", text)


def open_ris(source: SourceFile) -> Table:
    from rispy import RisParser

    references = _tagged(source, RIS_LINE, "TY", "ER", RisParser.DEFAULT_LIST_TAGS)
    return _abstracts((place, _named(fields, RisParser.DEFAULT_MAPPING)) for place, fields in references)


def open_web_of_science(source: SourceFile) -> Table:
    from rispy import WokParser

    names = WokParser.DEFAULT_MAPPING
    if re.match(r"\s*\w+\t", source.head()):
        options = replace(source.options, delimiter="tab", quote=source.options.quote or "none")
        rows = open_delimited(replace(source, options=options)).rows
        asked = {(name or "").upper() for name in (options.text_column, options.title_column, options.group_by)}
        names = {tag: name for tag, name in names.items() if tag not in asked}
    else:
        rows = _tagged(source, WOS_LINE, "PT", "ER", WokParser.DEFAULT_LIST_TAGS)
    return _abstracts((place, _named(fields, names)) for place, fields in rows)


def open_medline(source: SourceFile) -> Table:
    def cells(fields: Fields) -> dict[str, Any]:
        named = _named({tag: fields[tag] for tag in MEDLINE_NAMES if tag in fields}, MEDLINE_NAMES)
        return named | _medline_date(named.get("date", ""))

    return _abstracts((place, cells(fields)) for place, fields in _tagged(source, MEDLINE_LINE, "PMID", "", []))


def _abstracts(rows: Iterator[PlacedRow]) -> Table:
    return make_table(rows, ["abstract"], text_column="abstract")


def _tagged(
    source: SourceFile, tagged: re.Pattern[str], first: str, last: str, lists: list[str]
) -> Iterator[tuple[str, Fields]]:
    """A line with no tag continues the value above, or is a further value if that tag is one of `lists`.

    rispy's own parser holds all references at once, drops an unfinished one in silence, and fails on some tags.
    """
    fields: Fields = {}
    tag, start, size = "", 0, 0
    for number, line in source.lines():
        line = line.lstrip("\ufeff").rstrip()  # Exports are often joined end to end.
        found = tagged.match(line)
        tag, value = (found[1].strip(), found[2].strip()) if found else (tag, line.strip())
        if found and tag == first:
            if fields and last:
                break
            if fields:
                yield f"line {start}", fields
            fields, start, size = {tag: [[value]]}, number, 0
        elif fields and tag == last:
            yield f"line {start}", fields
            fields = {}
        elif fields and value:
            if (size := size + len(value)) > limits.MAX_RECORD_CHARACTERS:
                raise limits.too_long(f"{source.label}, the reference at line {start},")
            values = fields.setdefault(tag, [])
            if found or tag in lists or not values:
                values.append([])
            values[-1].append(value)
    if fields and last:
        raise limits.damaged(source.label, f"the reference at line {start} has no line {last} to end it")
    if fields:
        yield f"line {start}", fields


def _named(fields: Mapping[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for tag in sorted(fields, key=lambda tag: names.get(tag) in SYNONYMS):
        name, value = SYNONYMS.get(names.get(tag, ""), names.get(tag, tag)), fields[tag]
        if isinstance(value, list):
            values = list(map(" ".join, value))
            value = values[0] if name == "url" else (" " if name in ("abstract", "title") else "; ").join(values)
        cells[name] = cells.get(name) or value
    if year := re.match(r"\d{4}(?=/)", cells.get("year", "")):  # Older files have 2020/05/01/ or 2020///.
        cells["year"] = year[0]
    return cells
