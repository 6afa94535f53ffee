"""From the inputs to their documents."""

import io
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from polyseme.errors import PolysemeError
from polyseme_pipelines.corpus.columns import group_of_file, read_table
from polyseme_pipelines.corpus.folders import DiskFile, find_files
from polyseme_pipelines.corpus.formats import PLAIN_TEXT, TABLE_FORMATS, choose_format
from polyseme_pipelines.corpus.metadata import KeptColumns, place_columns
from polyseme_pipelines.corpus.plain_text import read_plain_text
from polyseme_pipelines.corpus.records import Document, ReadOptions, ReadReport, UnusableFileError, one_line
from polyseme_pipelines.corpus.sources import Source, open_file, unwrap
from polyseme_pipelines.corpus.tables import folded

TABLES_SEARCHED = 10
FILES_SEARCHED = 1_000
REASONS_SHOWN = 3
SURROGATE = re.compile("[\ud800-\udfff]")


def list_files(inputs: Sequence[Path]) -> list[Path]:
    """Every file on disk that reading the inputs would open, in order."""
    with _one_line_errors():
        return [file.path for file in find_files(inputs, ReadReport())]


def read_documents(inputs: Sequence[Path], options: ReadOptions, report: ReadReport) -> Generator[Document]:
    """The inputs' documents, always in the same order. None is blank, and there is at least one."""
    with _one_line_errors():
        _check(options)
        files = find_files(inputs, report)
        report.bytes_read, report.bytes_total = 0, sum(file.size for file in files)
        found = False
        spellings: dict[str, str] = {}
        kept = KeptColumns(report)
        for file in files:
            for document in _read_file(file, options, report, kept, len(inputs) > 1):
                found = True
                yield _in_known_group(document, spellings, report) if document.group else document
        if not found:
            reasons = [f"{count:,} skipped ({why})" for why, count in report.skipped.most_common(REASONS_SHOWN)]
            where = inputs[0] if len(inputs) == 1 else f"the {len(inputs)} inputs"
            raise PolysemeError(f"No documents in {where}: {'; '.join(reasons) or 'there are no files'}.")


def list_columns(inputs: Sequence[Path], options: ReadOptions) -> list[str]:
    """The columns of the first few tables among the inputs; none if they are plain text."""
    columns: dict[str, str] = {}
    report, tables = ReadReport(), 0
    with _one_line_errors():
        _check(options)
        for number, source in enumerate(_sources(inputs, report), 1):
            with _explained(source, options, report):
                if open_table := TABLE_FORMATS.get(choose_format(source, options)):
                    tables += 1
                    for column in open_table(source, options, report).columns:
                        columns.setdefault(folded(column), column)
            if tables == TABLES_SEARCHED or number == FILES_SEARCHED:
                break
    return list(columns.values())


def _check(options: ReadOptions) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding)
    except LookupError as error:
        raise PolysemeError(
            f"--encoding {options.encoding!r} is not a text encoding. Examples: utf-8, cp1252, utf-16, gb18030."
        ) from error
    if options.documents not in ("auto", "line", "file"):
        raise PolysemeError(f"--documents is auto, line or file, not {options.documents!r}.")
    if options.format and options.format not in (PLAIN_TEXT, *TABLE_FORMATS):
        raise PolysemeError(f"--format is one of {', '.join((PLAIN_TEXT, *TABLE_FORMATS))}, not {options.format!r}.")
    if (options.header_row or 0) < 0:
        raise PolysemeError("--header-row is a row's number, counted from 1, or 0 for no header.")


def _sources(inputs: Sequence[Path], report: ReadReport) -> Iterator[Source]:
    for file in find_files(inputs, report):
        with open_file(file) as outermost:
            yield from unwrap(outermost, report)


def _read_file(
    file: DiskFile, options: ReadOptions, report: ReadReport, kept: KeptColumns, several: bool
) -> Iterator[Document]:
    bytes_before, characters = report.bytes_read, 0
    with open_file(file) as outermost:
        for source in unwrap(outermost, report):
            with _explained(source, options, report):
                place = place_columns(PurePosixPath(source.title)) if several or not source.named_directly else {}
                group = group_of_file(source, options) or ""
                for document in _read_source(source, options, report):
                    metadata = kept(place | document.metadata, document.title)
                    document = replace(document, group=document.group or group, metadata=metadata)
                    # Workbooks and Parquet can store a text once and repeat it without end.
                    characters += len(document.text) + sum(map(len, metadata.values()))
                    source.meter.check_expansion(characters, of_whole_file=True)
                    report.bytes_read = bytes_before + source.meter.consumed
                    yield _encodable(document, report)
    report.bytes_read = bytes_before + file.size


def _read_source(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    if open_table := TABLE_FORMATS.get(choose_format(source, options)):
        return read_table(open_table(source, options, report), source, options, report)
    if options.text_column:
        raise UnusableFileError(f"plain text has no column {options.text_column!r}; --format reads it as a table")
    if options.group_by and group_of_file(source, options) is None:
        raise UnusableFileError(f"plain text has no column {options.group_by!r}; --group-by folder groups files")
    return read_plain_text(source, options, report)


def _in_known_group(document: Document, spellings: dict[str, str], report: ReadReport) -> Document:
    """Categories are typed by hand, so "Green", "green" and "Green." are one group, spelt as first met."""
    spelling = spellings.setdefault(folded(document.group).rstrip("."), document.group)
    if spelling == document.group:
        return document
    report.note("Counted under an earlier spelling of the group", f"{document.group!r} as {spelling!r}")
    return replace(document, group=spelling)


def _encodable(document: Document, report: ReadReport) -> Document:
    """JSON can hold half an emoji, and a file's name can hold any byte. Neither could be saved later."""
    fields = document.text, document.title, document.url, document.group
    try:
        "".join((*fields, *document.metadata, *document.metadata.values())).encode()
    except UnicodeEncodeError:
        report.note("Broken characters replaced by \ufffd", document.title)
        mend = partial(SURROGATE.sub, "\ufffd")
        text, title, url, group = map(mend, fields)
        metadata = {mend(name): mend(value) for name, value in document.metadata.items()}
        return Document(text, title, url, group, metadata, document.lemmas)
    return document


@contextmanager
def _explained(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[None]:
    try:
        yield
    except UnusableFileError as reason:
        if source.named_directly and str(reason) not in ("empty file", "no rows"):
            raise PolysemeError(f"{source.label} cannot be used: {reason}.") from None
        report.skip(str(reason), source.label)
    except UnicodeError as error:
        raise PolysemeError(
            f"{source.label} is not {options.encoding} text. "
            "Name its encoding with --encoding, such as cp1252, latin-1, utf-16 or gb18030."
        ) from error
    except RecursionError as error:
        raise PolysemeError(f"{source.label} is nested too deeply to be a corpus.") from error


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except PolysemeError as error:
        error.args = (one_line(str(error)),)
        raise
