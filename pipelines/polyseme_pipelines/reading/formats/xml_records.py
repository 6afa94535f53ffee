"""XML of any other kind, as a table: a record's attributes and child elements are its columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import Any
from xml.etree.ElementTree import Element

from polyseme.errors import Setting
from polyseme_pipelines.reading.formats import xml_trees
from polyseme_pipelines.reading.formats.xml_trees import BREAK, NEW_LINE, PROLOGUE, Record, XmlParser
from polyseme_pipelines.reading.records import ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Label, Passages, PlacedRow, Table, make_table

OPENING = re.compile(r"(?=<\?xml\s|<!DOCTYPE \S+\s+(?:PUBLIC|SYSTEM))" + PROLOGUE + "<")
BLOCKS_JUDGED = 32
# Parts of a running text, in the usual vocabularies. They are neither records nor columns.
PARAGRAPHS = {"p", "para", "paragraph", "s", "sentence", "head", "heading", "h1", "h2", "h3", "li", "l", "line"}
DIVISIONS = {"div", "sec", "section"}
WORDS = {"w", "word", "token", "tok", "wf", "pc", "punc"}
RUNNING = PARAGRAPHS | DIVISIONS | WORDS
TEXTS = {"abstract", "body", "fulltext"}
STYLES = {"i", "b", "u", "em", "strong", "italic", "bold", "sub", "sup", "span", "a", "hi", "emphasis"}


def open_xml(source: SourceFile) -> Table:
    blocks: Iterable[bytes | str] = xml_trees.blocks_of(source)
    name = source.options.element
    if not name:
        first = list(islice(blocks, BLOCKS_JUDGED))
        blocks, sample = chain(first, blocks), XmlParser(replace(source, report=ReadReport()))
        for block in first:
            sample.feed(block)
        if sample.root is None:
            raise UnusableFileError("no rows")
        name = _record_name(sample.root)
        source.note((f"Read as one document a <{name}> (", Setting("element"), " changes that)"))
    return make_table(map(_row, xml_trees.records_named([name], source, blocks)))


def _record_name(root: Element) -> str:
    """The outermost element that is repeated and holds most of the file, or else the root."""
    parent = root
    while len(parent) and not xml_trees.has_own_text(parent):
        sizes: Counter[str] = Counter()
        for child in parent:
            sizes[child.tag] += sum(
                len((part.text or "").strip()) + len("".join(part.attrib.values())) for part in child.iter()
            )
        name, size = sizes.most_common(1)[0]
        alike = [child for child in parent if child.tag == name]
        if name.lower() in RUNNING | STYLES or 2 * size < sizes.total():
            break
        # A record's list of authors or references may be longer than its own text.
        if name.lower() not in TEXTS and any(child.tag.lower() in TEXTS for child in parent):
            break
        if len(alike) > 1:
            return name
        parent = alike[0]
    return root.tag


def _row(record: Record) -> PlacedRow:
    fields: dict[str, Passages] = defaultdict(Passages)
    _gather(record.element, "", fields)
    cells: dict[str, Any] = {f"{up.tag}.{key}": Label(value) for up in record.ancestors for key, value in up.items()}
    cells |= {column: values[0] if len(values) == 1 else values for column, values in fields.items()}
    return record.place, cells


def _gather(element: Element, path: str, fields: dict[str, Passages]) -> None:
    """Adds the element's attributes, its running text, and its other children under dotted names."""
    prefix = f"{path}." if path else ""
    for key, value in element.items():
        fields[prefix + key].append(value)
    is_mixed = xml_trees.has_own_text(element)
    is_running = [child.tag.lower() in RUNNING or child.tag.lower() in STYLES for child in element]
    if not len(element) and "\n\n" in (element.text or ""):  # Plain text in an element keeps its paragraphs.
        fields[path or "text"].append((element.text or "").strip())
    elif is_mixed or (path and any(is_running)):
        fields[path or "text"].append(xml_trees.unmarked(xml_trees.tidied(_text(element))))
    else:
        if any(is_running):
            parts = (_text(child) for child, is_text in zip(element, is_running, strict=True) if is_text)
            fields["text"].append(xml_trees.unmarked(xml_trees.tidied("".join(parts))))
        for child, is_text in zip(element, is_running, strict=True):
            if not is_text:
                _gather(child, prefix + child.tag, fields)


def _text(element: Element) -> str:
    tag = element.tag.lower()
    if tag in ("br", "lb"):
        return NEW_LINE
    # Where no text lies between the children, only their tags keep the words apart.
    apart = "" if xml_trees.has_own_text(element) or tag in WORDS else " " if tag in PARAGRAPHS | STYLES else BREAK

    def of_child(child: Element) -> str:
        gap = " " if apart and child.tag.lower() in WORDS | STYLES else apart
        return gap + _text(child) + gap

    text = xml_trees.inner_text(element, of_child)
    if tag in WORDS or element.get("lemma"):
        text = xml_trees.marked(element, text)
    return BREAK + text + BREAK if tag in PARAGRAPHS | DIVISIONS else f" {text}" if tag in WORDS else text
