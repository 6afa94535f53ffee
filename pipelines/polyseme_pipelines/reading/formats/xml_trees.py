"""Parses XML a record at a time, and gives an element's running text. No other file or address is ever opened."""

import html.entities
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from polyseme.errors import Setting
from polyseme.text.scripts import LINE_BREAK, close_gaps
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.records import ReadOptions, UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Annotated, not_among
from polyseme_pipelines.reading.tokens import Tokens, TokenSpan

# These mark a paragraph's end, a line's end and "no space here", until `tidied` replaces them. No XML can hold them.
BREAK, NEW_LINE, GLUE = "\x01", "\x02", "\x03"
# This delimits a token's lemma, tag and text, until `unmarked` takes them apart.
MARK = "\x04"
LAYOUT = f" \t\r\n{BREAK}{NEW_LINE}{GLUE}"
# Where a word's tag may be, best first. c5 is the British National Corpus's.
TAG_ATTRIBUTES = ("c5", "upos", "pos", "tag", "type", "ana", "msd")
PROLOGUE = r"(?:<\?[^>]*>\s*|<!--(?:(?!-->)[\s\S])*+-->\s*|<!DOCTYPE[^>\[]*(?:\[[^\]]*\])?\s*>\s*)*+"


class Record(NamedTuple):
    line: int
    element: Element
    ancestors: list[Element]  # outermost first, with the children that came before the record

    @property
    def place(self) -> str:
        return f"line {self.line}" if self.ancestors else ""


class XmlParser:
    """Builds a tree without namespaces, from which each outermost element named in `wanted` is taken when it ends."""

    def __init__(self, source: SourceFile, wanted: Iterable[str] = ()) -> None:
        self._source, self._wanted = source, set(wanted)
        self._builder = TreeBuilder()
        self._open: list[Element] = []
        self._record: Record | None = None
        self._finished: list[Record] = []
        self._held = 0
        self.root: Element | None = None
        self.names: dict[str, None] = {}
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.UseForeignDTD(True)  # So that &mdash;, from a DTD that is not read, is passed on and no error.
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start, self._end
        self._expat.CharacterDataHandler = self._builder.data
        self._expat.SkippedEntityHandler, self._expat.ExternalEntityRefHandler = self._entity, self._external

    def feed(self, block: bytes | str, is_last: bool = False) -> list[Record]:
        self._held += len(block)
        if self._held > limits.MAX_RECORD_CHARACTERS:
            raise limits.too_long(self._source.label, Setting("element"), " names a smaller element to read by.")
        try:
            self._expat.Parse(block, is_last)
        except (expat.ExpatError, LookupError, ValueError) as error:  # The last two are about its declared encoding.
            cause = f"cut short or not well-formed XML ({error}); set ", Setting("encoding"), " if that is the cause"
            raise UnusableFileError(
                *cause, ", or ", Setting("format", "html"), " to read its text regardless"
            ) from error
        finished, self._finished = self._finished, []
        return finished

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2]
        local = {key.rpartition(":")[2]: value for key, value in attributes.items() if not key.startswith("xmlns")}
        element = self._builder.start(name, local)
        if not self._open:
            self.root = element
        if self._record is None and name in self._wanted:
            self._record = Record(self._expat.CurrentLineNumber, element, self._open.copy())
        self._open.append(element)
        self.names[name] = None

    def _end(self, name: str) -> None:
        element = self._builder.end(self._open.pop().tag)
        if self._record and self._record.element is element:
            self._finished.append(self._record)
            self._record, self._held = None, 0
            if self._open:
                del self._open[-1][-1]

    def _entity(self, name: str, is_parameter: bool) -> None:
        character = html.entities.html5.get(f"{name};")
        if character is None:
            self._source.skip("entity that the file does not define", f"&{name};")
        self._builder.data(character or " ")

    def _external(self, *_: Any) -> int:
        self._source.skip("external entity, never opened", f"line {self._expat.CurrentLineNumber}")
        return 1


def blocks_of(source: SourceFile) -> Iterator[bytes | str]:
    """XML declares its own encoding, which the parser reads unless the user has named another."""
    if source.options.encoding == ReadOptions.encoding:
        return source.blocks()
    return iter(partial(source.text().read, limits.BUFFER_BYTES), "")


def records_named(
    names: Sequence[str], source: SourceFile, blocks: Iterable[bytes | str] | None = None
) -> Iterator[Record]:
    """The elements with one of these names, or with the name that the user chose. There must be one."""
    names = [source.options.element] if source.options.element else names
    parser, found = XmlParser(source, names), False
    try:
        for block in chain(blocks or blocks_of(source), [b""]):
            for record in parser.feed(block, is_last=not block):
                found = True
                yield record
    except UnusableFileError as error:
        if not found:
            raise
        raise limits.damaged(source.label, error.__cause__) from error
    if not found:
        raise not_among("element", names[0], "element", parser.names)


def root_named(*names: str) -> re.Pattern[str]:
    """A pattern for the opening of a file whose root is one of these elements."""
    return re.compile(PROLOGUE + rf"<(?:\w+:)?(?:{'|'.join(map(re.escape, names))})[\s>]")


def has_own_text(element: Element) -> bool:
    return any(text and not text.isspace() for text in (element.text, *(child.tail for child in element)))


def inner_text(element: Element, of_child: Callable[[Element], str]) -> str:
    text = "".join([element.text or "", *(of_child(child) + (child.tail or "") for child in element)])
    style = element.get("rend") or element.get("rendition", "")
    is_raised = element.tag in ("sup", "ref") or re.search(r"\bsup", style)
    return raised(text) if is_raised and MARK not in text else text


def marked(word: Element, text: str) -> str:
    """The word's text with its lemma and tag. A contraction whose parts have no text gets its first part's."""
    form = text.strip(LAYOUT)
    if not form or MARK in form:
        return text
    stated = next((part.attrib for part in word.iter() if part.get("lemma")), word.attrib)
    universal = re.search(r"UPosTag=(\w+)", stated.get("msd", ""))
    tag = universal[1] if universal else next(filter(None, map(stated.get, TAG_ATTRIBUTES)), "").lstrip("#")
    before, _, after = text.partition(form)
    return MARK.join([before, stated.get("lemma") or stated.get("hw", ""), tag, form, after])


def unmarked(text: str) -> str:
    parts = text.split(MARK)
    spans: list[TokenSpan] = []
    end = 0
    for at in range(0, len(parts) - 1, 4):
        before, lemma, tag, form = parts[at : at + 4]
        end += len(before) + len(form)
        spans.append((end - len(form), end, lemma, tag))
    return Annotated.of("".join(part for at, part in enumerate(parts) if at % 4 in (0, 3)), Tokens.of(spans))


def raised(text: str) -> str:
    """The text of a superscript. A note's number is set apart from its word, and the letters of 1st or Mme are not."""
    return f" {text} " if re.search(r"\d", text) else text


def single_spaced(text: str) -> str:
    text = close_gaps(text, LINE_BREAK)
    return re.sub("  +", " ", text.replace("\n", " ").replace("\t", " ").replace("\r", " "))


def tidied(text: str) -> str:
    """One space for each run of white space, which in markup is only layout, and then the breaks that were marked."""
    text = re.sub(f" ?{GLUE}[ {GLUE}]*", "", single_spaced(text))
    text = re.sub(f" ?{NEW_LINE} ?", "\n", text)
    return "\n\n".join(filter(None, map(str.strip, re.split(f"{BREAK}|\n\n", text))))
