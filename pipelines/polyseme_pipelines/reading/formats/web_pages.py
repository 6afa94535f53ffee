"""HTML and Markdown: the text that a browser shows, without the page's menus, code blocks or targets of links."""

import re
import tomllib
from typing import Any

from polyseme_pipelines.reading.formats.gutenberg import without_licence
from polyseme_pipelines.reading.formats.nexis import is_nexis, nexis_articles
from polyseme_pipelines.reading.formats.xml_trees import BREAK, GLUE, NEW_LINE, raised, tidied
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table, one_document

OPENING = re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)[\s>]", re.IGNORECASE)
UNREAD = (
    "script, style, noscript, template, iframe, svg, math, nav, footer, select, button, textarea, rt, rp, pre > code,"
    "[hidden], [role=navigation], [role=banner], [role=contentinfo], .pg-boilerplate, .pagenum, sup.reference,"
    "[style*='display:none'], [style*='display: none'], [role=doc-noteref], [role=doc-pagebreak], [role=doc-toc],"
) + ",".join(
    rf"[epub\:type~={kind}]" for kind in ("noteref", "pagebreak", "toc", "copyright-page", "imprint", "colophon")
)
# XHTML may close any element in its own tag. To an HTML parser, all that follows <title/> would be the title.
SELF_CLOSED = re.compile(r"<(?!br\b)([a-z]\w*)(\s[^<>]*)?/>")
BLOCKS = (
    "p, div, h1, h2, h3, h4, h5, h6, li, dt, dd, td, th, caption, figcaption, blockquote, pre, hr, section, article,"
    "aside, header, address, summary, ul, ol, table, center, form"
)
# Each fact is in the first of these <meta> elements that the page has.
FACTS = {
    "author": ("author", "dc.creator", "citation_author", "article:author"),
    "date": ("article:published_time", "date", "dc.date", "dcterms.date", "citation_publication_date"),
    "keywords": ("keywords",),
    "site": ("og:site_name",),
    "url": ("og:url",),
}

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w\"'#-][^\n]*:|#)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
TOML_FRONT_MATTER = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)\n\+\+\+[ \t]*(?:\n|$)", re.DOTALL)
FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")


def open_html(source: SourceFile) -> Table:
    text, facts = read_page(source.whole_text())
    if is_nexis(text):
        return nexis_articles(text, source)
    return one_document(without_licence(text, source), dict.fromkeys(FACTS, "") | facts, source)


def read_page(markup: str) -> tuple[str, dict[str, str]]:
    """The page's text, and what it says of itself."""
    from selectolax.lexbor import LexborHTMLParser

    if "http://www.w3.org/1999/xhtml" in markup:
        markup = SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    page = LexborHTMLParser(re.sub(f"[{BREAK}{NEW_LINE}{GLUE}]", " ", markup))
    tags = [node.attributes for node in page.css("meta[content]")]
    stated = {(tag.get("name") or tag.get("property") or "").lower(): tag["content"] for tag in reversed(tags)}
    facts = {name: next(filter(None, map(stated.get, keys)), None) for name, keys in FACTS.items()}
    title = page.css_first("head > title") or page.css_first("h1")
    facts["title"] = title.text().strip() if title else None
    for name, selector, attribute in (("url", "link[rel=canonical]", "href"), ("language", "html", "lang")):
        if node := page.css_first(f"{selector}[{attribute}]"):
            facts[name] = node.attributes[attribute]

    for node in reversed(page.css(UNREAD)):  # Children go before their parents.
        node.decompose()
    for node in page.css("pre"):
        node.replace_with(BREAK + node.text().replace("\n", NEW_LINE) + BREAK)
    for node in reversed(page.css("sup, [style*=super], a[href*='#']")):
        if re.fullmatch(r"[\d\W]+", text := node.text()):
            node.replace_with(raised(text))
    for node in page.css("br"):
        node.insert_before(NEW_LINE)
    for node in page.css(BLOCKS):
        node.insert_before(BREAK)
        node.insert_after(BREAK)
    content = page.css("main, [role=main]")
    shown = content[0] if len(content) == 1 and content[0].text().strip(f" \t\n{BREAK}") else page.body
    return tidied(shown.text()) if shown else "", {name: fact for name, fact in facts.items() if fact}


def open_markdown(source: SourceFile) -> Table:
    from markdown_it import MarkdownIt

    text = source.whole_text()
    fields: dict[str, Any] = {}
    if front := FRONT_MATTER.match(text) or TOML_FRONT_MATTER.match(text):
        text, fields = text[front.end() :], _front_matter(front)
        if not fields:
            source.skip("front matter that cannot be parsed")
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(FOOTNOTE_MARK.sub("", text))
    for token in tokens:
        if token.type in ("fence", "code_block"):
            source.skip("block of code, fenced or indented")
    prose, facts = read_page(parser.renderer.render(tokens, parser.options, {}))
    return one_document(prose, facts | fields, source)


def _front_matter(front: re.Match[str]) -> dict[str, Any]:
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
