"""Word's .docx: the body with its tables and text boxes, then the notes. Tracked changes count as accepted."""

import re
from typing import Any

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.nexis import is_nexis, nexis_articles
from polyseme_pipelines.reading.formats.xml_trees import raised
from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import ZIP_DAMAGE, SourceFile
from polyseme_pipelines.reading.tables import Table, one_document

ADVICE = "Save it as plain text."
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MOST_STYLES_BEHIND = 20
OFF = ("0", "false", "off")
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A fallback repeats a text box for older versions of Word; "rt" is a reading aid above a word.
UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt", "oMath"}
# Word also writes a reading aid as a field, whose last argument is the word: EQ \o\ad(\s\up 9(ぎんこう),銀行).
OVERSTRUCK = re.compile(r"\s*EQ (?=.*\\o).*[,;]([^(),;]+)\)\s*", re.IGNORECASE)
PROPERTIES = ("title", "author", "keywords", "category", "language", "created")


def open_word(source: SourceFile) -> Table:
    import docx
    from docx.opc.constants import RELATIONSHIP_TYPE as RELATIONS
    from docx.opc.exceptions import OpcError
    from docx.oxml import parse_xml

    stream = source.in_memory(ADVICE)
    try:
        archive = source.checked_zip(stream, ADVICE)
        markup = sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml"))
        if markup > (most := limits.MAX_WORD_MARKUP_BYTES):
            raise UnusableFileError(f"Word file with over {most // 10**6} MB of markup; save it as plain text")
        document = docx.Document(stream)
        related = [link for link in document.part.rels.values() if not link.is_external]
        notes = [link.target_part.blob for link in related if link.reltype in (RELATIONS.FOOTNOTES, RELATIONS.ENDNOTES)]
        reader = _Reader(document.styles.element)
        for part in (document.element, *map(parse_xml, notes)):
            reader.read(part)
        fields = dict.fromkeys(PROPERTIES, "")
        # python-docx makes up a title and an author for a file that states none.
        if any(link.reltype == RELATIONS.CORE_PROPERTIES for link in document.part.package.rels.values()):
            fields = {name: getattr(document.core_properties, name) for name in PROPERTIES}
    except (OpcError, SyntaxError, AttributeError, *ZIP_DAMAGE) as error:  # lxml's errors are SyntaxErrors.
        raise UnusableFileError("Word file that is damaged or protected by a password") from error
    if reader.met_hidden:
        source.skip("hidden text")
    text = "\n\n".join(filter(None, map(str.strip, reader.paragraphs)))
    return nexis_articles(text, source) if is_nexis(text) else one_document(text, fields, source)


class _Reader:
    def __init__(self, styles: Any) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iterfind(f"{W}style[@{W}styleId]")}
        self.paragraphs: list[str] = []
        self.met_hidden = False
        self._field = self._drop_cap = ""

    def read(self, element: Any, in_hidden: bool = False) -> str:
        """The element's text, apart from that of the paragraphs within it, which are added to `paragraphs`."""
        name = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
        if name == "t" or name in UNREAD or name in CHARACTERS:
            return (element.text or "") if name == "t" else CHARACTERS.get(name, "")
        if name == "instrText":
            self._field += element.text or ""
        elif name in ("fldChar", "fldSimple"):
            word, self._field = OVERSTRUCK.fullmatch(element.get(f"{W}instr", self._field)), ""
            if word:
                return word[1]
        elif name == "p":
            in_hidden = self._format(self._styles.get(_value(element, f"{W}pPr/{W}pStyle")), "vanish", "0") not in OFF
        elif name == "r" and self._format(element, "vanish", "1" if in_hidden else "0") not in OFF:
            self.met_hidden = True
            return ""
        text = "".join(self.read(child, in_hidden) for child in element)
        if name != "p":
            return raised(text) if name == "r" and self._format(element, "vertAlign", "") == "superscript" else text
        # A drop cap is a paragraph of its own, before the rest of its word.
        is_drop_cap = _value(element, f"{W}pPr/{W}framePr", "dropCap") in ("drop", "margin")
        self.paragraphs.append("" if is_drop_cap else re.sub("  +", " ", self._drop_cap + text))
        self._drop_cap = text if is_drop_cap else ""
        return ""

    def _format(self, element: Any, name: str, otherwise: str) -> str:
        """A property of a run or a style, from its own format or from the nearest style behind it that says."""
        for _ in range(MOST_STYLES_BEHIND):
            if element is None:
                break
            if (stated := _value(element, f"{W}rPr/{W}{name}")) is not None:
                return stated
            element = self._styles.get(_value(element, f"{W}rPr/{W}rStyle") or _value(element, f"{W}basedOn"))
        return otherwise


def _value(element: Any, path: str, attribute: str = "val") -> str | None:
    found = element.find(path)
    return None if found is None else found.get(W + attribute, "")
