"""Web of Science's exports, with tagged lines or with tabs. A reference's abstract is its text."""

import re
from dataclasses import replace

from polyseme_pipelines.reading.formats.delimited import open_delimited
from polyseme_pipelines.reading.formats.ris import references, tagged_rows
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table

TAGGED = re.compile(r"FN .*\n+VR \d|PT [A-Z] *\n+[A-Z][A-Z0-9] ")
TABBED = re.compile(r"PT(\t[A-Z][A-Z0-9]){2,}\s")


def is_web_of_science(head: str) -> bool:
    return bool(TAGGED.match(head) or TABBED.match(head))


def open_web_of_science(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    import rispy

    names = rispy.WokParser.DEFAULT_MAPPING

    class Parser(rispy.WokParser):
        DEFAULT_MAPPING = {**names, "UK": "unknown_tag"}  # noqa: RUF012 (without it, rispy fails on a newer tag)

    if not re.match(r"\s*\w+\t", source.head(options.encoding)):
        return references(tagged_rows(Parser, source, options))
    table = open_delimited(source, replace(options, delimiter="tab", quote=options.quote or "none"), report)
    # Columns go by the same names as in the tagged form, but keep any tag that the user has asked for.
    asked = {(name or "").upper() for name in (options.text_column, options.title_column, options.group_by)}
    renamed = {tag: tag if tag in asked else names.get(tag, tag) for tag in table.columns}
    return references(
        (place, {renamed.get(tag, tag): cell for tag, cell in cells.items()}) for place, cells in table.rows
    )
