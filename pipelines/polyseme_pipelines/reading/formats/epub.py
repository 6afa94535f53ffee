"""EPUB 2 and 3: a book's chapters in their reading order, without its cover, contents and imprint."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.formats.gutenberg import without_licence
from polyseme_pipelines.reading.formats.web_pages import read_page
from polyseme_pipelines.reading.formats.xml_trees import XmlParser
from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import ZIP_DAMAGE, SourceFile
from polyseme_pipelines.reading.tables import Table, one_document

FACTS = {"author": "creator", "language": "language", "publisher": "publisher", "keywords": "subject"}
# Kinds of page in EPUB 2's guide. EPUB 3 marks them in the pages themselves.
NOT_THE_TEXT = ("cover", "toc", "copyright-page", "colophon", "index")
ENCRYPTION = "META-INF/encryption.xml"


def open_epub(source: SourceFile) -> Table:
    def part(name: str) -> bytes:
        if archive.getinfo(name).file_size > limits.MAX_RECORD_CHARACTERS:
            raise limits.too_long(f"{source.label}/{name}")
        return archive.read(name)

    def parsed(name: str) -> Element:
        parser = XmlParser(source)
        parser.feed(part(name), is_last=True)
        return parser.root if parser.root is not None else Element("")

    try:
        archive = source.checked_zip(source.random_access(), "Save it as plain text.")
        path = parsed("META-INF/container.xml").findall(".//rootfile")[0].attrib["full-path"]
        package = parsed(path)
        chapters = [posixpath.normpath(posixpath.join(posixpath.dirname(path), one)) for one in _chapters(package)]
        # Fonts may be scrambled in a book that is not locked.
        locked = parsed(ENCRYPTION).findall(".//CipherReference") if ENCRYPTION in archive.namelist() else []
        if {unquote(one.get("URI", "")) for one in locked}.intersection(chapters):
            raise UnusableFileError("EPUB that is locked by DRM")
        text = "\n\n".join(filter(None, (read_page(part(name).decode("utf-8-sig"))[0] for name in chapters)))
    except ZIP_DAMAGE as error:
        raise UnusableFileError("EPUB that is cut short or damaged, or not in UTF-8") from error
    return one_document(without_licence(text, source), _fields(package), source)


def _chapters(package: Element) -> list[str]:
    items = {item.get("id"): item for item in package.iterfind("manifest/item")}
    # A link with a fragment points into a file, which may hold chapters too.
    unread = {one.get("href") for one in package.iterfind("guide/reference") if one.get("type") in NOT_THE_TEXT}
    spine = dict.fromkeys(items[one.get("idref")] for one in package.iterfind("spine/itemref"))
    return [
        unquote(item.attrib["href"])
        for item in spine
        if "html" in item.get("media-type", "")
        and "nav" not in item.get("properties", "").split()
        and item.get("href") not in unread
    ]


def _fields(package: Element) -> dict[str, object]:
    """A book's plain date is that of the electronic edition, which would put Austen in this century."""
    dates = {one.get("event", "publication"): one.text for one in package.iterfind("metadata//date")}
    return {
        "title": package.findtext("metadata//title"),
        **{name: [one.text for one in package.iterfind(f"metadata//{tag}")] for name, tag in FACTS.items()},
        "date": dates.get("original-publication"),
        "edition_date": dates.get("publication"),
    }
