"""Which reader a file gets."""

import codecs
import re
from collections.abc import Callable
from typing import NamedTuple

from polyseme.errors import Message, Setting
from polyseme_pipelines.reading.formats import (
    alto,
    delimited,
    epub,
    gutenberg,
    json_records,
    nexis,
    parquet,
    pdf,
    plain_text,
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
    "conllu": Format(treebanks.open_conllu, ".conllu .conllup .cupt", treebanks.CONLLU_OPENING.match, ("tsv",)),
    "vertical": Format(vertical.open_vertical, ".vrt .vert", vertical.is_vertical, ("xml",)),
    "trees": Format(treebanks.open_trees, ".mrg .psd", treebanks.TREE_OPENING.match),
    "chat": Format(transcripts.open_chat, ".cha", transcripts.CHAT_OPENING.match),
    "wikiextractor": Format(wikiextractor.open_wikiextractor, "", wikiextractor.OPENING.match),
    "tei": Format(tei.open_tei, ".tei", root_named(*tei.DOCUMENTS, "teiCorpus", "teiCorpus.2").match, ("xml",)),
    "pubmed": Format(scholarly.open_pubmed, "", root_named("PubmedArticleSet", "PubmedArticle").match, ("xml",)),
    "html": Format(web_pages.open_html, ".html .htm .xhtml", web_pages.OPENING.match, ("xml",)),
    "jats": Format(scholarly.open_jats, ".nxml", scholarly.JATS_OPENING.match, ("xml",)),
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
    "leipzig": Format(plain_text.open_numbered_lines, "", plain_text.is_numbered),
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

# Formats that are known and not read. Taken for prose, they would fill a corpus with their markup.
AS_TABLE = "export the words as a table"
ELAN = (
    "ELAN file; export it as tab-delimited text, or read each tier with ",
    Setting("element", "TIER"),
    " and ",
    Setting("text_column", "ANNOTATION.ALIGNABLE_ANNOTATION.ANNOTATION_VALUE"),
)
TEXTGRID = (f"Praat TextGrid; {AS_TABLE}, with Praat's Down to Table",)
REFUSED_SUFFIXES: dict[str, Message] = {
    **dict.fromkeys(
        (".doc", ".odt", ".rtf", ".pages", ".pptx"), ("word-processor file; save it as .docx or plain text",)
    ),
    **dict.fromkeys((".mobi", ".azw", ".azw3"), ("Kindle book; convert it to EPUB",)),
    **dict.fromkeys((".eml", ".mbox"), (f"e-mail with its headers and attachments; {AS_TABLE}",)),
    ".textgrid": TEXTGRID,  # Praat often writes UTF-16, in which its opening would not be known.
}
REFUSED_OPENINGS: dict[re.Pattern[str], Message] = {
    re.compile(r'File type = "ooTextFile'): TEXTGRID,
    re.compile(r"\{\\rtf"): REFUSED_SUFFIXES[".rtf"],
    root_named("ANNOTATION_DOCUMENT"): ELAN,
    root_named("basic-transcription", "segmented-transcription"): ("EXMARaLDA transcript; export it as TEI",),
    root_named("Trans"): ("Transcriber file; export it as plain text",),
    root_named("PcGts"): ("PAGE XML; export it as ALTO or plain text",),
    root_named("mets"): ("METS file, which only lists the pages; name the ALTO files",),
    root_named("mediawiki"): ("MediaWiki dump; run WikiExtractor on it first",),
    re.compile(r"\\_sh v\d"): (f"Toolbox file; {AS_TABLE}",),
    re.compile(r"\[Script Info\]"): ("SubStation Alpha subtitles; save them as .srt",),
    re.compile(r"(?:%.*\n+)*@[A-Za-z]+ ?\{[^\s,]*,\s*\w+\s*="): ("BibTeX; export the references as RIS",),
    re.compile(r"%0 [A-Z].*\n%[A-Z0-9] "): ("EndNote's tagged format; export the references as RIS",),
    re.compile(r"WARC/\d"): ("web archive (WARC); extract its pages first",),
    re.compile(r"-DOCSTART- |(?:\S+(?: \S+){0,3} (?:O|[BI]-[A-Z]+) *\n+){5}"): (
        "CoNLL columns with spaces between them; put tabs there, and name the file .vert",
    ),
}


def choose_format(source: SourceFile) -> str:
    """PLAIN_TEXT or a key of FORMATS, by the option, or else the suffix, or else the first characters."""
    start = source.stream.peek(BYTES_JUDGED)
    if not start:
        raise UnusableFileError("empty file")
    chosen = source.options.format or SUFFIXES.get(source.suffix)
    if chosen in BINARY_FORMATS:
        return chosen
    if source.suffix in REFUSED_SUFFIXES and not source.options.format:
        raise UnusableFileError(*REFUSED_SUFFIXES[source.suffix])
    _check_is_text(source, start[:BYTES_JUDGED], chosen)
    if source.options.format:
        return source.options.format
    head = source.head().lstrip()
    if chosen in (None, "xml") and not (source.options.element or source.options.text_column):
        for opening, reason in REFUSED_OPENINGS.items():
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
    if plain_text.STATISTICS.fullmatch(source.name):
        raise UnusableFileError("list of words or sources beside a Leipzig corpus")


def _is_binary(start: bytes, encoding: str) -> bool:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False  # It is full of zero bytes, but deserves the message about its encoding.
    text = start.decode(encoding, "replace")
    # Text from a database or a PDF can hold the odd zero byte.
    return "\0" in text and len(NOT_TEXT.findall(text)) > max(2, len(text) / 100)
