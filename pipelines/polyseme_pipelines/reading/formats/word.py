"""Word's .docx: the body with its tables and text boxes, then the notes. Tracked changes count as accepted."""

import zipfile
import zlib
from typing import Any

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table, one_document

ADVICE = "Save it as plain text."
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# A fallback repeats a text box for older versions of Word; "rt" is a reading aid above a word.
UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt", "oMath"}
PROPERTIES = ("title", "author", "keywords", "category", "language", "created")
# What zipfile, lxml and python-docx raise between them for a part that is broken or missing.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, AttributeError, RuntimeError)


def open_word(source: Source, options: ReadOptions, report: ReadReport) -> Table:
    import docx
    from docx.opc.constants import RELATIONSHIP_TYPE as RELATIONS
    from docx.opc.exceptions import OpcError
    from docx.oxml import parse_xml

    stream = source.in_memory(ADVICE)
    try:
        archive = limits.checked_zip(stream, source.label, source.meter, ADVICE)
        if (
            sum(entry.file_size for entry in archive.infolist() if entry.filename.endswith(".xml"))
            > limits.MAX_WORD_MARKUP_BYTES
        ):
            raise UnusableFileError(
                f"Word file with over {limits.MAX_WORD_MARKUP_BYTES // 10**6} MB of markup; save it as plain text"
            )
        document = docx.Document(stream)
        related = [link for link in document.part.rels.values() if not link.is_external]
        notes = [link.target_part.blob for link in related if link.reltype in (RELATIONS.FOOTNOTES, RELATIONS.ENDNOTES)]
        paragraphs: list[str] = []
        for part in (document.element, *map(parse_xml, notes)):
            _read(part, paragraphs)
        fields = dict.fromkeys(PROPERTIES, "")
        # python-docx makes up a title and an author for a file that states none.
        if any(link.reltype == RELATIONS.CORE_PROPERTIES for link in document.part.package.rels.values()):
            fields = {name: getattr(document.core_properties, name) for name in PROPERTIES}
    except (OpcError, *DAMAGE) as error:
        raise UnusableFileError("Word file that is damaged or protected by a password") from error
    return one_document("\n\n".join(filter(None, map(str.strip, paragraphs))), fields, options)


def _read(element: Any, paragraphs: list[str]) -> str:
    """The element's text, apart from that of the paragraphs within it, which are added to `paragraphs`."""
    name = element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""
    if name == "t":
        return element.text or ""
    if name in UNREAD or name in CHARACTERS:
        return CHARACTERS.get(name, "")
    text = "".join(_read(child, paragraphs) for child in element)
    if name != "p":
        return text
    paragraphs.append(text)
    return ""
