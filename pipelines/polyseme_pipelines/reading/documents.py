"""From the inputs to their documents."""

import io
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.columns import read_table
from polyseme_pipelines.reading.folders import DiskFile, find_files
from polyseme_pipelines.reading.formats import BINARY_FORMATS, FORMAT_NAMES, FORMATS, choose_format
from polyseme_pipelines.reading.formats.delimited import NAMED_DELIMITERS, NAMED_QUOTES
from polyseme_pipelines.reading.formats.plain_text import read_plain_text
from polyseme_pipelines.reading.joining import JoinedTable, with_companion
from polyseme_pipelines.reading.metadata import NO_GROUP, Tidier, group_by_place, place_columns
from polyseme_pipelines.reading.mixed_encodings import check_not_garbled, encoding_error
from polyseme_pipelines.reading.prose import checked_as_prose, with_tags_apart
from polyseme_pipelines.reading.records import Document, ReadOptions, ReadReport, UnusableFileError, printable
from polyseme_pipelines.reading.sources import SourceFile, open_file, sources_in
from polyseme_pipelines.reading.tables import Table, folded

TABLES_SEARCHED = 10
FILES_SEARCHED = 1_000
REASONS_SHOWN = 3

NUMBERED = {"header_row": ("row", "header"), "lemma_column": ("column", "lemmas"), "tag_column": ("column", "tags")}


class _UndecodableError(Exception):
    """A file is not in the encoding that was given. The argument is the file's label."""


def list_files(inputs: Sequence[Path], options: ReadOptions | None = None) -> list[Path]:
    """Every file on disk that reading the inputs would open, in order."""
    with _reading(inputs, options := options or ReadOptions()):
        files, table = _files(inputs, options, ReadReport())
        files = [table, *files] if table else files
        return [path for file in files for path in (file.path, file.companion) if path]


def read_documents(inputs: Sequence[Path], options: ReadOptions, report: ReadReport) -> Generator[Document]:
    """The inputs' documents, always in the same order. There is at least one, and only a piece may be blank."""
    with _reading(inputs, options):
        files, table = _files(inputs, options, report)
        joined = _join(table, options, report) if table else None
        report.bytes_read, report.bytes_total = 0, sum(file.size for file in files)
        found, tidier = False, Tidier(report)
        for file in files:
            for document in _read_file(file, joined, options, report):
                found = True
                yield tidier.tidied(document)
        if not found:
            reasons = [piece for reason in report.reasons(REASONS_SHOWN) for piece in ("; ", *reason)][1:]
            where = inputs[0] if len(inputs) == 1 else f"the {len(inputs)} inputs"
            raise PolysemeError(f"No documents in {where}: ", *reasons or ["there are no files"], ".")
        if joined:
            joined.report_unmatched()


def list_members(file: Path) -> list[Path]:
    """The files in an archive, each by the path that can name it as the table of metadata."""
    with _reading([file], ReadOptions()):
        return [Path(source.label) for source in sources_in(file)]


def list_columns(inputs: Sequence[Path], options: ReadOptions) -> list[str]:
    """The columns of the first few tables among the inputs, and of any joined to them; plain text has none."""
    columns: list[str] = []
    report, tables = ReadReport(), 0
    with _reading(inputs, options):
        files, table = _files(inputs, options, report)
        for number, source in enumerate(_texts(files, options, report), 1):
            with _explained(source):
                if texts := _open_table(source):
                    columns += texts.columns
                    tables += 1
            if tables == TABLES_SEARCHED or number == FILES_SEARCHED:
                break
        if table:
            columns += _join(table, options, report).columns
    spellings: dict[str, str] = {}
    return list(dict.fromkeys(spellings.setdefault(folded(column), column) for column in columns))


def read_each(file: Path, options: ReadOptions, read: Callable[[SourceFile, str], None]) -> None:
    """Gives `read` the file and its format, for a use other than documents. Faults are explained as in any reading."""
    with _reading([file], options):
        for source in sources_in(file, options):
            with _explained(source):
                read(source, _format_of(source))


def _files(inputs: Sequence[Path], options: ReadOptions, report: ReadReport) -> tuple[list[DiskFile], DiskFile | None]:
    """The files of text, and the table of metadata, which may lie among them."""
    files = find_files(inputs, report)
    if not options.metadata:
        return files, None
    if archive := _archive_around(options.metadata):
        return files, find_files([archive], ReadReport())[0]
    tables = find_files([Path(options.metadata)], ReadReport())
    if len(tables) != 1 or not tables[0].named_directly:
        raise PolysemeError(Setting("metadata"), f" is one file, a table, and {options.metadata} is not.")
    return [file for file in files if not file.path.samefile(tables[0].path)], tables[0]


def _archive_around(path: str) -> Path | None:
    """The archive that holds this path, if any, as `texts.zip` holds `texts.zip/about/authors.csv`."""
    return next(filter(Path.is_file, Path(path).expanduser().parents), None)


def _is_metadata(source: SourceFile, options: ReadOptions) -> bool:
    return bool(options.metadata) and Path(source.label).resolve() == Path(str(options.metadata)).expanduser().resolve()


def _join(file: DiskFile, options: ReadOptions, report: ReadReport) -> JoinedTable:
    """Reads the table of metadata. The other options describe the texts, so only the encoding applies to it."""

    def joined(table_options: ReadOptions) -> JoinedTable:
        packed = _archive_around(str(options.metadata))
        # An archive's skipped files are reported with its texts.
        for source in open_file(file, table_options, ReadReport() if packed else report):
            if packed and not _is_metadata(source, options):
                continue
            with _explained(source):
                name = _format_of(source)
                is_table = name in FORMATS and FORMATS[name].suffixes and name != "vertical"
                table = FORMATS[name if is_table else "csv"].open(replace(source, report=ReadReport()))
                if table.sample and table.columns:
                    return JoinedTable(table, source.label, options, report)
        raise PolysemeError(f"{options.metadata} has no rows for ", Setting("metadata"), ".")

    try:
        return joined(ReadOptions(options.encoding))
    except PolysemeError as error:
        if "header_row" in error.settings:  # Such a table always has a header, however much it reads like data.
            return joined(ReadOptions(options.encoding, header_row=1))
        if "sheet" in error.settings:
            report.note("Metadata taken from the first sheet", str(file.path))
            return joined(ReadOptions(options.encoding, sheet="1"))
        raise


def _texts(files: list[DiskFile], options: ReadOptions, report: ReadReport) -> Iterator[SourceFile]:
    """The files' sources, less the table of metadata, which may lie in one of their archives."""
    packed = options.metadata and _archive_around(options.metadata)
    sources = (source for file in files for source in open_file(file, options, report))
    return (source for source in sources if not (packed and _is_metadata(source, options)))


def _read_file(
    file: DiskFile, joined: JoinedTable | None, options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    bytes_before, characters = report.bytes_read, 0
    for source in _texts([file], options, report):
        with _explained(source):
            documents = _read_source(source, file, joined)
            if options.tags != "keep":
                documents = with_tags_apart(documents, source.title, report)
            if not options.allow_non_prose:
                documents = checked_as_prose(documents)
            for document in documents:
                # Workbooks, Parquet and XML can store a text once and repeat it without end.
                characters += len(document.text) + sum(map(len, document.metadata.values()))
                source.meter.check_expansion(characters, of_whole_file=True)
                report.bytes_read = bytes_before + source.meter.consumed
                yield document
    report.bytes_read = bytes_before + file.size


def _read_source(source: SourceFile, file: DiskFile, joined: JoinedTable | None) -> Iterator[Document]:
    table, options = _open_table(source), source.options
    if table and joined and (with_rows := joined.by_column(table, source)):
        table, joined = with_rows, None
    about = _about_file(source, file, joined)
    if table:
        return read_table(table, source, about)
    if column := options.text_column:
        raise UnusableFileError(f"plain text has no column {column!r}; ", Setting("format"), " reads it as a table")
    if (column := options.group_by) and not about.group:
        raise UnusableFileError(
            f"plain text has no column {column!r}; ", Setting("group_by", "folder"), " groups files"
        )
    return read_plain_text(source, about)


def _format_of(source: SourceFile) -> str:
    name = choose_format(source)
    if name not in BINARY_FORMATS:
        check_not_garbled(source)
    return name


def _open_table(source: SourceFile) -> Table | None:
    """The file as a table, or None if it is plain text."""
    if (name := _format_of(source)) not in FORMATS:
        return None
    table = FORMATS[name].open(source)
    return table if source.options.metadata else with_companion(table, source)


def _about_file(source: SourceFile, file: DiskFile, joined: JoinedTable | None) -> Document:
    """What all of a file's documents share, from where it lies and from its row of metadata."""
    place = place_columns(source, file)
    row = joined.about(source) if joined else Document("")
    group = (row.group or NO_GROUP) if joined and joined.group_column else group_by_place(source, place)
    if group == NO_GROUP:
        source.note(f"Put in the group {NO_GROUP}, having no {source.options.group_by!r}")
    return replace(row, group=group, metadata=place | row.metadata)


@contextmanager
def _explained(source: SourceFile) -> Iterator[None]:
    try:
        yield
    except UnusableFileError as reason:
        if source.named_directly and str(reason) not in ("empty file", "no rows"):
            raise PolysemeError(f"{source.label} cannot be used: ", *reason.message, ".") from None
        source.report.skip(reason.message, source.label)
    except UnicodeError as error:
        raise _UndecodableError(source.label) from error
    except RecursionError as error:
        raise PolysemeError(f"{source.label} is nested too deeply to be a corpus.") from error


@contextmanager
def _reading(inputs: Sequence[Path], options: ReadOptions) -> Iterator[None]:
    """Checks the options. What to do about a file in another encoding depends on the others, so they are read too."""

    def text_files() -> Iterator[SourceFile]:
        files, table = _files(inputs, options, ReadReport())
        for file in [table, *files] if table else files:
            for source in open_file(file, options, ReadReport()):
                with suppress(UnusableFileError):
                    if choose_format(source) not in BINARY_FORMATS:
                        yield source

    try:
        _check_options(options)
        try:
            yield
        except _UndecodableError as error:
            raise encoding_error(error.args[0], options.encoding, text_files()) from error
    except PolysemeError as error:
        error.args = printable(error.message)
        raise


def _check_options(options: ReadOptions) -> None:
    """Refuses options that no file could be read with."""
    try:
        io.TextIOWrapper(io.BytesIO(), options.encoding)
    except LookupError as error:
        cause = f" {options.encoding!r} is not a text encoding. Examples: utf-8, cp1252, utf-16, gb18030."
        raise PolysemeError(Setting("encoding"), cause) from error
    if options.documents not in ("auto", "line", "file"):
        raise PolysemeError(Setting("documents"), f" is auto, line or file, not {options.documents!r}.")
    if options.format and options.format not in FORMAT_NAMES:
        raise PolysemeError(Setting("format"), f" is one of {', '.join(FORMAT_NAMES)}, not {options.format!r}.")
    for setting, (place, thing) in NUMBERED.items():
        if (getattr(options, setting) or 0) < 0:
            raise PolysemeError(Setting(setting), f" is a {place}'s number, counted from 1, or 0 for no {thing}.")
    if options.join_column and not options.metadata:
        raise PolysemeError(Setting("join_column"), " needs a table to join: name it with ", Setting("metadata"), ".")
    if options.tags not in (None, "apart", "keep"):
        raise PolysemeError(Setting("tags"), f" is apart or keep, not {options.tags!r}.")
    for setting, names in (("delimiter", NAMED_DELIMITERS), ("quote", NAMED_QUOTES)):
        value = getattr(options, setting)
        if value and value not in names and (len(value) > 1 or value in "\r\n\0"):
            raise PolysemeError(Setting(setting), f" is one character or one of {', '.join(names)}, not {value!r}.")
    delimiter = NAMED_DELIMITERS.get(options.delimiter or "", options.delimiter)
    if delimiter == NAMED_QUOTES.get(options.quote or "double", options.quote) is not None or options.quote == " ":
        raise PolysemeError(Setting("quote"), " must differ from ", Setting("delimiter"), " and from a space.")
