"""Markdown: its prose, with the front matter as metadata, and without code blocks or the targets of links."""

import re
from typing import Any

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.web_pages import read_page
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, one_document

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w\"'#-][^\n]*:|#)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
TOML_FRONT_MATTER = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)\n\+\+\+[ \t]*(?:\n|$)", re.DOTALL)
FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")


def open_markdown(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    from markdown_it import MarkdownIt

    text = limits.whole_text(source.text(options.encoding), source.label)
    fields: dict[str, Any] = {}
    if front := FRONT_MATTER.match(text) or TOML_FRONT_MATTER.match(text):
        text, fields = text[front.end() :], _fields(front)
        if not fields:
            report.skip("front matter that cannot be parsed", source.title)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(FOOTNOTE_MARK.sub("", text))
    for token in tokens:
        if token.type in ("fence", "code_block"):
            report.skip("block of code, fenced or indented", source.title)
    prose, facts = read_page(parser.renderer.render(tokens, parser.options, {}))
    return one_document(prose, facts | fields, options)


def _fields(front: re.Match[str]) -> dict[str, Any]:
    import tomllib

    import yaml

    try:
        # BaseLoader makes only strings, lists and mappings, so "no" and dates stay as they were written.
        parsed = tomllib.loads(front[1]) if front.re is TOML_FRONT_MATTER else yaml.load(front[1], yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        return {}

    # Aliases can make nested values vast, so only single values and lists of them are kept.
    def is_flat(value: Any) -> bool:
        return not any(isinstance(part, list | dict) for part in (value if isinstance(value, list) else [value]))

    return {name: value for name, value in parsed.items() if is_flat(value)} if isinstance(parsed, dict) else {}
