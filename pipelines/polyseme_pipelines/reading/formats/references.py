"""Exported references with a tag on each line: RIS, Web of Science and MEDLINE. A reference's abstract is its text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.articles import medline_date
from polyseme_pipelines.reading.formats.delimited import open_delimited
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Row, Table, make_table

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


def open_ris(source: Source) -> Table:
    from rispy import RisParser

    references = _tagged(source, RIS_LINE, "TY", "ER", RisParser.DEFAULT_LIST_TAGS)
    return _table((place, _named(fields, RisParser.DEFAULT_MAPPING)) for place, fields in references)


def open_web_of_science(source: Source) -> Table:
    from rispy import WokParser

    names = WokParser.DEFAULT_MAPPING
    if re.match(r"\s*\w+\t", source.head()):
        options = replace(source.options, delimiter="tab", quote=source.options.quote or "none")
        rows = open_delimited(replace(source, options=options)).rows
        asked = {(name or "").upper() for name in (options.text_column, options.title_column, options.group_by)}
        names = {tag: name for tag, name in names.items() if tag not in asked}
    else:
        rows = _tagged(source, WOS_LINE, "PT", "ER", WokParser.DEFAULT_LIST_TAGS)
    return _table((place, _named(fields, names)) for place, fields in rows)


def open_medline(source: Source) -> Table:
    def cells(fields: Fields) -> dict[str, Any]:
        named = _named({tag: fields[tag] for tag in MEDLINE_NAMES if tag in fields}, MEDLINE_NAMES)
        return named | medline_date(named.get("date", ""))

    return _table((place, cells(fields)) for place, fields in _tagged(source, MEDLINE_LINE, "PMID", "", []))


def _table(rows: Iterator[Row]) -> Table:
    return make_table(rows, ["abstract"], text_column="abstract")


def _tagged(
    source: Source, tagged: re.Pattern[str], first: str, last: str, lists: list[str]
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
