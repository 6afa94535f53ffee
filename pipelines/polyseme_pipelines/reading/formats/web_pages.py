"""HTML: the text that a browser shows, without the page's menus."""

import re

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.gutenberg import without_licence
from polyseme_pipelines.reading.formats.nexis import is_nexis, nexis_articles
from polyseme_pipelines.reading.formats.xml_trees import BREAK, GLUE, NEW_LINE, raised, tidied
from polyseme_pipelines.reading.records import ReadOptions, ReadReport
from polyseme_pipelines.reading.sources import Source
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


def open_html(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    text, facts = read_page(limits.whole_text(source.text(options.encoding), source.label))
    if is_nexis(text):
        return nexis_articles(text, source, report)
    return one_document(without_licence(text, source, report), dict.fromkeys(FACTS, "") | facts, options)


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
