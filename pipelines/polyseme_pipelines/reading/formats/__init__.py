"""Which reader a file gets."""

import codecs
import re
from collections.abc import Callable

from polyseme.errors import Setting
from polyseme_pipelines.reading.formats.conll_u import is_conllu, open_conllu
from polyseme_pipelines.reading.formats.delimited import open_delimited
from polyseme_pipelines.reading.formats.gutenberg import is_gutenberg, open_gutenberg
from polyseme_pipelines.reading.formats.json_records import is_json, open_json
from polyseme_pipelines.reading.formats.leipzig import is_leipzig, is_leipzig_statistics, open_leipzig
from polyseme_pipelines.reading.formats.markdown import open_markdown
from polyseme_pipelines.reading.formats.parquet import open_parquet
from polyseme_pipelines.reading.formats.pdf import open_pdf
from polyseme_pipelines.reading.formats.ris import is_ris, open_ris
from polyseme_pipelines.reading.formats.spreadsheets import open_spreadsheet
from polyseme_pipelines.reading.formats.subtitles import is_subtitles, open_subtitles
from polyseme_pipelines.reading.formats.tei import is_tei, open_tei
from polyseme_pipelines.reading.formats.vertical import is_vertical, open_vertical
from polyseme_pipelines.reading.formats.web_of_science import is_web_of_science, open_web_of_science
from polyseme_pipelines.reading.formats.web_pages import is_html, open_html
from polyseme_pipelines.reading.formats.wikiextractor import is_wikiextractor, open_wikiextractor
from polyseme_pipelines.reading.formats.word import open_word
from polyseme_pipelines.reading.formats.xml_records import is_xml, open_xml
from polyseme_pipelines.reading.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.reading.sources import Source
from polyseme_pipelines.reading.tables import Table

PLAIN_TEXT = "text"
TABLE_FORMATS: dict[str, Callable[[Source, ReadOptions, ReadReport], Table]] = {
    "csv": open_delimited,
    "tsv": open_delimited,
    "json": open_json,
    "jsonl": open_json,
    "excel": open_spreadsheet,
    "parquet": open_parquet,
    "conllu": open_conllu,
    "vertical": open_vertical,
    "tei": open_tei,
    "xml": open_xml,
    "html": open_html,
    "markdown": open_markdown,
    "docx": open_word,
    "pdf": open_pdf,
    "srt": open_subtitles,
    "vtt": open_subtitles,
    "ris": open_ris,
    "wos": open_web_of_science,
    "leipzig": open_leipzig,
    "gutenberg": open_gutenberg,
    "wikiextractor": open_wikiextractor,
}
FORMAT_NAMES = (PLAIN_TEXT, *TABLE_FORMATS)
SUFFIXES = {
    **{f".{name}": name for name in ("csv", "json", "tei", "xml", "docx", "pdf", "srt", "vtt", "ris")},
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl"), "jsonl"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "excel"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".conllu", ".conllup", ".cupt"), "conllu"),
    **dict.fromkeys((".vrt", ".vert"), "vertical"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    ".ciw": "wos",
}
# For a file whose suffix says nothing, as .txt does not: the first that knows its opening characters.
SIGNS: dict[str, Callable[[str], bool]] = {
    "vertical": is_vertical,
    "wikiextractor": is_wikiextractor,
    "tei": is_tei,
    "html": is_html,
    "xml": is_xml,
    "json": is_json,
    "conllu": is_conllu,
    "srt": is_subtitles,
    "ris": is_ris,
    "wos": is_web_of_science,
    "leipzig": is_leipzig,
    "gutenberg": is_gutenberg,
}
# Formats that are also saved under a more general format's suffix.
KINDS = {"xml": ("vertical", "tei", "html"), "tsv": ("wos", "conllu")}
BINARY_FORMATS = {"excel", "parquet", "docx", "pdf"}
WORD_PROCESSED = {".doc", ".odt", ".rtf", ".epub", ".pages", ".pptx"}
MEDIA = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".mp4", ".wav"}
# What a saved web page or an XML corpus keeps beside its text.
CODE = {".css", ".js", ".dtd", ".xsd", ".xsl", ".xslt", ".rng"}
BYTES_JUDGED = 4096
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")


def choose_format(source: Source, options: ReadOptions) -> str:
    """PLAIN_TEXT or a key of TABLE_FORMATS, by the option, or else the suffix, or else the first characters."""
    start = source.stream.peek(BYTES_JUDGED)
    if not start:
        raise UnusableFileError("empty file")
    chosen = options.format or SUFFIXES.get(source.suffix)
    if chosen in BINARY_FORMATS:
        return chosen
    _check_is_text(source, start[:BYTES_JUDGED], chosen, options)
    if options.format:
        return options.format
    head = source.head(options.encoding).lstrip()
    if not chosen and re.fullmatch(r"wiki_\d+", source.name) and head.startswith("{"):
        return "wikiextractor"
    candidates = KINDS.get(chosen, ()) if chosen else SIGNS
    return next((name for name in candidates if SIGNS[name](head)), chosen or PLAIN_TEXT)


def _check_is_text(source: Source, start: bytes, chosen: str | None, options: ReadOptions) -> None:
    if source.suffix in WORD_PROCESSED and not (options.format and source.suffix == ".rtf"):
        raise UnusableFileError("word-processor file; save it as .docx or plain text")
    is_binary = _is_binary(start, options.encoding)
    if is_binary and (chosen or source.suffix == ".txt"):
        raise UnusableFileError("binary file, or text that needs ", Setting("encoding", "utf-16-le"))
    if is_binary or source.suffix in MEDIA:
        raise UnusableFileError("binary file")
    if options.format or source.named_directly:
        return
    if source.suffix in CODE:
        raise UnusableFileError("script, style sheet or schema")
    if is_leipzig_statistics(source.name):
        raise UnusableFileError("list of words or sources beside a Leipzig corpus")


def _is_binary(start: bytes, encoding: str) -> bool:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False  # It is full of zero bytes, but deserves the message about its encoding.
    text = start.decode(encoding, "replace")
    # Text from a database or a PDF can hold the odd zero byte.
    return "\0" in text and len(NOT_TEXT.findall(text)) > max(2, len(text) / 100)
