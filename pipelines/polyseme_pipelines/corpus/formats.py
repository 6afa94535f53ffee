"""Which reader a file gets."""

import codecs
import re
from collections.abc import Callable

from polyseme_pipelines.corpus.delimited import open_delimited
from polyseme_pipelines.corpus.json_records import open_json
from polyseme_pipelines.corpus.parquet import open_parquet
from polyseme_pipelines.corpus.records import ReadOptions, ReadReport, UnusableFileError
from polyseme_pipelines.corpus.sources import Source
from polyseme_pipelines.corpus.spreadsheets import open_spreadsheet
from polyseme_pipelines.corpus.tables import Table
from polyseme_pipelines.corpus.wikiextractor import open_wikiextractor

PLAIN_TEXT = "text"
TABLE_FORMATS: dict[str, Callable[[Source, ReadOptions, ReadReport], Table]] = {
    "csv": open_delimited,
    "tsv": open_delimited,
    "json": open_json,
    "jsonl": open_json,
    "excel": open_spreadsheet,
    "parquet": open_parquet,
    "wikiextractor": open_wikiextractor,
}
SUFFIXES = {
    ".csv": "csv",
    ".json": "json",
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl"), "jsonl"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "excel"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
}
BINARY_FORMATS = {"excel", "parquet"}
MARKUP = {".html", ".htm", ".xhtml", ".xml", ".rtf"}
WORD_PROCESSED = {".pdf", ".doc", ".docx", ".odt", ".epub", ".pages", ".pptx"}
MEDIA = {".png", ".jpg", ".jpeg", ".gif", ".svg", ".mp3", ".mp4", ".wav"}
BYTES_JUDGED = 4096
NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1a\ufffd]")
STARTS_AS_JSON = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')


def choose_format(source: Source, options: ReadOptions) -> str:
    """PLAIN_TEXT or a key of TABLE_FORMATS, by the option, or else the suffix, or else the first characters."""
    start = source.stream.peek(BYTES_JUDGED)
    if not start:
        raise UnusableFileError("empty file")
    chosen = options.format or SUFFIXES.get(source.suffix)
    if chosen in BINARY_FORMATS:
        return chosen
    if source.suffix in WORD_PROCESSED:
        raise UnusableFileError("PDF or word-processor file; save it as plain text")
    head = source.head(options.encoding).lstrip()
    is_binary = _is_binary(start[:BYTES_JUDGED], options.encoding)
    if is_binary and (chosen or source.suffix == ".txt"):
        raise UnusableFileError("binary file, or text that needs --encoding utf-16-le")
    if is_binary or source.suffix in MEDIA:
        raise UnusableFileError("binary file")
    if chosen:
        return chosen
    if head.startswith('<doc id="') or (re.fullmatch(r"wiki_\d+", source.name) and head.startswith("{")):
        return "wikiextractor"
    if source.suffix in MARKUP:
        raise UnusableFileError("markup; --format text reads it, tags and all")
    return "json" if STARTS_AS_JSON.match(head) else PLAIN_TEXT


def _is_binary(start: bytes, encoding: str) -> bool:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False  # It is full of zero bytes, but deserves the message about --encoding.
    text = start.decode(encoding, "replace")
    # Text from a database or a PDF can hold the odd zero byte.
    return "\0" in text and len(NOT_TEXT.findall(text)) > max(2, len(text) / 100)
