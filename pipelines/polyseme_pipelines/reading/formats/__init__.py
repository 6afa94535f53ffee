"""Which reader a file gets."""

import codecs
import re
from collections.abc import Callable
from typing import NamedTuple

from polyseme.errors import Setting
from polyseme_pipelines.reading.formats import (
    alto,
    delimited,
    epub,
    gutenberg,
    json_records,
    nexis,
    numbered_lines,
    parquet,
    pdf,
    refused,
    scholarly,
    spreadsheets,
    tei,
    transcripts,
    treebanks,
    vertical,
    web_pages,
    wikiextractor,
    word,
    xml_records,
)
from polyseme_pipelines.reading.formats.xml_trees import root_named
from polyseme_pipelines.reading.records import UnusableFileError
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import Table


class Format(NamedTuple):
    open: Callable[[SourceFile], Table]
    suffixes: str = ""
    knows: Callable[[str], object] | None = None  # whether a file's opening characters are this format's
    saved_as: tuple[str, ...] = ()  # more general formats, under whose suffixes it is also looked for


PLAIN_TEXT = "text"
# If its suffix names no format, as with .txt, a file gets the first format here that recognises its opening.
FORMATS = {
    "csv": Format(delimited.open_delimited, ".csv"),
    "tsv": Format(delimited.open_delimited, ".tsv .tab", delimited.has_tabbed_header),
    "json": Format(json_records.open_json, ".json", json_records.OPENING.match),
    "jsonl": Format(json_records.open_json, ".jsonl .ndjson .jl"),
    "excel": Format(spreadsheets.open_spreadsheet, ".xlsx .xlsm .xlsb .xls .ods"),
    "parquet": Format(parquet.open_parquet, ".parquet .pq"),
    "conllu": Format(treebanks.open_conllu, ".conllu .conllup .cupt", treebanks.is_conllu, ("tsv",)),
    "vertical": Format(vertical.open_vertical, ".vrt .vert", vertical.is_vertical, ("xml",)),
    "trees": Format(treebanks.open_trees, ".mrg .psd", treebanks.TREE_OPENING.match),
    "chat": Format(transcripts.open_chat, ".cha", transcripts.CHAT_OPENING.match),
    "wikiextractor": Format(wikiextractor.open_wikiextractor, "", wikiextractor.is_wikiextractor),
    "tei": Format(tei.open_tei, ".tei", root_named(*tei.DOCUMENTS, "teiCorpus", "teiCorpus.2").match, ("xml",)),
    "pubmed": Format(scholarly.open_pubmed, "", root_named("PubmedArticleSet", "PubmedArticle").match, ("xml",)),
    "html": Format(web_pages.open_html, ".html .htm .xhtml", web_pages.OPENING.match, ("xml",)),
    "jats": Format(scholarly.open_jats, ".nxml", scholarly.is_jats, ("xml",)),
    "alto": Format(alto.open_alto, ".alto", root_named("alto").match, ("xml",)),
    "xml": Format(xml_records.open_xml, ".xml", xml_records.OPENING.match),
    "markdown": Format(web_pages.open_markdown, ".md .markdown"),
    "docx": Format(word.open_word, ".docx"),
    "pdf": Format(pdf.open_pdf, ".pdf"),
    "epub": Format(epub.open_epub, ".epub"),
    "srt": Format(transcripts.open_subtitles, ".srt .sbv", transcripts.SUBTITLES_OPENING.match),
    "vtt": Format(transcripts.open_subtitles, ".vtt"),
    "ris": Format(scholarly.open_ris, ".ris", scholarly.RIS_OPENING.match),
    "wos": Format(scholarly.open_web_of_science, ".ciw", scholarly.WOS_OPENING.match, ("tsv",)),
    "medline": Format(scholarly.open_medline, ".nbib", scholarly.MEDLINE_OPENING.match, ("ris",)),
    "leipzig": Format(numbered_lines.open_numbered_lines, "", numbered_lines.is_numbered),
    "gutenberg": Format(gutenberg.open_gutenberg, "", gutenberg.is_gutenberg),
    "nexis": Format(nexis.open_nexis, "", nexis.is_nexis),
}
FORMAT_NAMES = (PLAIN_TEXT, *FORMATS)
SUFFIXES = {suffix: name for name, one in FORMATS.items() for suffix in one.suffixes.split()}
BINARY_FORMATS = {"excel", "parquet", "docx", "pdf", "epub"}
MEDIA = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".mp4", ".wav"}
# What a saved web page or an XML corpus keeps beside its text.
CODE = {".css", ".js", ".dtd", ".xsd", ".xsl", ".xslt", ".rng"}
BYTES_JUDGED = 4096
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")


def choose_format(source: SourceFile) -> str:
    """PLAIN_TEXT or a key of FORMATS, by the option, or else the suffix, or else the first characters."""
    start = source.stream.peek(BYTES_JUDGED)
    if not start:
        raise UnusableFileError("empty file")
    chosen = source.options.format or SUFFIXES.get(source.suffix)
    if chosen in BINARY_FORMATS:
        return chosen
    if source.suffix in refused.BY_SUFFIX and not source.options.format:
        raise UnusableFileError(*refused.BY_SUFFIX[source.suffix])
    _check_is_text(source, start[:BYTES_JUDGED], chosen)
    if source.options.format:
        return source.options.format
    head = source.head().lstrip()
    if chosen in (None, "xml") and not (source.options.element or source.options.text_column):
        for opening, reason in refused.BY_OPENING.items():
            if opening.match(head):
                raise UnusableFileError(*reason)
    if not chosen and re.fullmatch(r"wiki_\d+", source.name) and head.startswith("{"):
        return "wikiextractor"
    for name, one in FORMATS.items():
        if one.knows and (not chosen or chosen in one.saved_as) and one.knows(head):
            return name
    return chosen or PLAIN_TEXT


def _check_is_text(source: SourceFile, start: bytes, chosen: str | None) -> None:
    is_binary = _is_binary(start, source.options.encoding)
    if is_binary and (chosen or source.suffix == ".txt"):
        raise UnusableFileError("binary file, or text that needs ", Setting("encoding", "utf-16-le"))
    if is_binary or source.suffix in MEDIA:
        raise UnusableFileError("binary file")
    if source.options.format or source.named_directly:
        return
    if source.suffix in CODE:
        raise UnusableFileError("script, style sheet or schema")
    if numbered_lines.is_leipzig_statistics(source.name):
        raise UnusableFileError("list of words or sources beside a Leipzig corpus")


def _is_binary(start: bytes, encoding: str) -> bool:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False  # It is full of zero bytes, but deserves the message about its encoding.
    text = start.decode(encoding, "replace")
    # Text from a database or a PDF can hold the odd zero byte.
    return "\0" in text and len(NOT_TEXT.findall(text)) > max(2, len(text) / 100)
