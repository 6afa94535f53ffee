"""ALTO, in which libraries keep the OCR of a page: its words, with those that a line's end has cut made whole."""

from xml.etree.ElementTree import Element

from polyseme.text.scripts import SPACING, close_gaps
from polyseme_pipelines.reading.formats.xml_trees import BREAK, NEW_LINE, records_named, tidied
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table, one_document

# The running head and the page number lie in these.
MARGINS = ("TopMargin", "BottomMargin")


def open_alto(source: SourceFile) -> Table:
    pages = [tidied(_text(record.element)) for record in records_named(("Page",), source)]
    return one_document(close_gaps("\n".join(pages), SPACING), {}, source)


def _text(element: Element) -> str:
    if element.tag == "String":
        whole = element.get("SUBS_CONTENT") if element.get("SUBS_TYPE", "").startswith("HypPart") else None
        return " " if whole and element.get("SUBS_TYPE") == "HypPart2" else " " + (whole or element.get("CONTENT", ""))
    text = "" if element.tag in MARGINS else "".join(map(_text, element))
    if element.tag == "TextLine" and text.strip():
        # Where the file does not give the whole word, the tokeniser joins it at the hyphen.
        is_cut = len(element) > 1 and element[-1].tag == "HYP" and not element[-2].get("SUBS_CONTENT")
        return (text.rstrip("-¬") + "-" if is_cut else text) + NEW_LINE
    return text + BREAK if element.tag == "TextBlock" and not text.endswith(f"-{NEW_LINE}") else text
