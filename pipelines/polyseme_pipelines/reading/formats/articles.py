"""Scholarly articles in XML: PubMed's abstracts, and full texts in JATS, as PubMed Central and publishers give them."""

import re
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from polyseme_pipelines.reading.formats.xml_trees import BREAK, inner_text, records_named, tidied
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, make_table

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
JATS_FACTS = {
    "title": ("front/article-meta/title-group/article-title",),
    "pmid": ("front//article-id[@pub-id-type='pmid']",),
    "doi": ("front//article-id[@pub-id-type='doi']",),
    "journal": ("front//journal-title",),
    "subjects": ("front//subj-group/subject",),
    "keywords": ("front//kwd",),
}


def is_jats(head: str) -> bool:
    return head.startswith("<") and "<article-meta" in head


def open_pubmed(source: Source) -> Table:
    def cells(article: Element) -> dict[str, str]:
        authors = _names(article.findall(".//AuthorList/Author"), "LastName", "ForeName", "CollectiveName")
        date = medline_date(" ".join(map(_text, article.findall(".//PubDate/*"))))
        abstract = _text(*article.findall(".//Abstract/AbstractText"))
        return {"abstract": abstract, **_facts(article, PUBMED_FACTS), **date, "authors": authors}

    records = records_named(("PubmedArticle", "PubmedBookArticle"), source)
    return make_table(((record.place, cells(record.element)) for record in records), text_column="abstract")


def open_jats(source: Source) -> Table:
    def cells(article: Element) -> dict[str, str]:
        people = [one for one in article.findall("front//contrib") if one.get("contrib-type", "author") == "author"]
        authors = _names(people, ".//surname", ".//given-names")
        dates = (
            medline_date(" ".join(date.findtext(part, "").strip() for part in ("year", "month", "day")))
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


def medline_date(written: str) -> dict[str, str]:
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
