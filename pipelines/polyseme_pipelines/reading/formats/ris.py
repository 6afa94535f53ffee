"""RIS, as Scopus, Zotero and EndNote export it. A reference's abstract is its text."""

import re
from collections.abc import Iterator
from typing import Any

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Row, Table, make_table

# Some databases write a few lines about themselves first.
OPENING = re.compile(r"(?:.*\n){0,8}?TY  - \w+ *\n+[A-Z][A-Z0-9]  -")
# A word processor turns the spaces and the hyphen after a tag into others.
RETYPED_TAG = re.compile(r"^([A-Z][A-Z0-9])\s{2}[-–—]\s?")
# Programs differ on the tag for one thing.
SYNONYMS = {
    "notes_abstract": "abstract",
    "primary_title": "title",
    "document_title": "title",
    "first_authors": "authors",
    "publication_year": "year",
    "urls": "url",
}


def is_ris(head: str) -> bool:
    return bool(OPENING.match(head))


def open_ris(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    import rispy

    return references(tagged_rows(rispy.RisParser, source, options))


def references(rows: Iterator[Row]) -> Table:
    return make_table(((place, _usual_names(cells)) for place, cells in rows), ["abstract"], text_column="abstract")


def tagged_rows(kind: Any, source: Source, options: ReadOptions) -> Iterator[Row]:
    """Hands rispy one reference at a time, since it would hold them all and drop an unfinished one in silence."""
    # With every tag a list, no repeated tag or continued line is lost.
    parser = kind(list_tags=[tag for tag in kind.DEFAULT_MAPPING if tag != "UK"], delimiter_tags_mapping={})
    lists = {kind.DEFAULT_MAPPING[tag] for tag in kind.DEFAULT_LIST_TAGS}
    lines: list[str] = []
    start = size = 0
    for number, line in limits.bounded_lines(source.text(options.encoding), source.label):
        line = line.lstrip("\ufeff").rstrip()  # Exports are often joined end to end.
        if kind.START_TAG == "TY":
            line = RETYPED_TAG.sub(r"\1  - ", line)
        tag = parser.parse_line(line)[0]
        if tag == kind.START_TAG:
            if lines:
                break
            lines, start, size = [line], number, 0
        elif lines and line:
            lines.append(line)
            if (size := size + len(line)) > limits.MAX_RECORD_CHARACTERS:
                raise limits.too_long(f"{source.label}, the reference at line {start},")
            if tag == kind.END_TAG:
                yield f"line {start}", _cells(parser, lines, lists)
                lines = []
    if lines:
        raise limits.damaged(source.label, f"the reference at line {start} has no line ER to end it")


def _cells(parser: Any, lines: list[str], lists: set[str]) -> dict[str, Any]:
    if parser.parse_line(lines[1])[0] is None:  # rispy cannot continue the opening line.
        lines = [lines[0], *lines[2:]]
    (fields,) = parser.parse_lines(iter(lines))
    fields |= fields.pop("unknown_tag", {})
    return {
        name: " ".join(part) if isinstance(part, list) and name not in lists else part for name, part in fields.items()
    }


def _usual_names(cells: dict[str, Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name in sorted(cells, key=SYNONYMS.__contains__):
        if not named.get(usual := SYNONYMS.get(name, name)):
            named[usual] = cells[name]
    if isinstance(named.get("url"), list):
        named["url"] = named["url"][0]
    if year := re.match(r"\d{4}(?=/)", named.get("year", "")):  # Older files have 2020/05/01/ or 2020///.
        named["year"] = year[0]
    return named
