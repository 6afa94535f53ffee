"""From the inputs to their documents."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from polyseme.corpus.categories import category_key
from polyseme.errors import PolysemeError, Setting
from polyseme.text.masking import encodable
from polyseme_pipelines.reading.checking import check_options
from polyseme_pipelines.reading.column_join import with_companion
from polyseme_pipelines.reading.columns import read_table
from polyseme_pipelines.reading.folders import DiskFile, find_files
from polyseme_pipelines.reading.formats import BINARY_FORMATS, FORMATS, choose_format
from polyseme_pipelines.reading.formats.plain_text import read_plain_text
from polyseme_pipelines.reading.joined_table import JoinedTable
from polyseme_pipelines.reading.metadata import NO_GROUP, KeptColumns, group_by_place, place_columns
from polyseme_pipelines.reading.mixed_encodings import check_not_garbled, encoding_error
from polyseme_pipelines.reading.prose import checked_as_prose
from polyseme_pipelines.reading.records import Document, ReadOptions, ReadReport, UnusableFileError, printable
from polyseme_pipelines.reading.sources import Source, open_file, unwrap
from polyseme_pipelines.reading.tables import Table, folded
from polyseme_pipelines.reading.tagged_text import with_tags_apart

TABLES_SEARCHED = 10
FILES_SEARCHED = 1_000
REASONS_SHOWN = 3


class _UndecodableError(Exception):
    """Its argument is the file's label."""


def list_files(inputs: Sequence[Path], options: ReadOptions | None = None) -> list[Path]:
    """Every file on disk that reading the inputs would open, in order."""
    with _one_line_errors():
        files, table = _files(inputs, options or ReadOptions(), ReadReport())
        files = [table, *files] if table else files
        return [path for file in files for path in (file.path, file.companion) if path]


def read_documents(inputs: Sequence[Path], options: ReadOptions, report: ReadReport) -> Generator[Document]:
    """The inputs' documents, always in the same order. There is at least one, and only a piece may be blank."""
    with _reading(inputs, options):
        files, table = _files(inputs, options, report)
        joined = _join(table, options, report) if table else None
        report.bytes_read, report.bytes_total = 0, sum(file.size for file in files)
        found, kept = False, KeptColumns(report)
        spellings: dict[str, str] = {}
        for file in files:
            for document in _read_file(file, joined, options, report):
                found = True
                if document.metadata and (metadata := kept(document.metadata, document.title)) != document.metadata:
                    document = replace(document, metadata=metadata)
                document = _encodable(document, report)
                yield _in_known_group(document, spellings, report) if document.group else document
        if not found:
            reasons = [piece for reason in report.reasons(REASONS_SHOWN) for piece in ("; ", *reason)][1:]
            where = inputs[0] if len(inputs) == 1 else f"the {len(inputs)} inputs"
            raise PolysemeError(f"No documents in {where}: ", *reasons or ["there are no files"], ".")
        if joined:
            joined.report_unmatched()


def list_members(file: Path) -> list[Path]:
    """The files in an archive, each by the path that can name it as the table of metadata."""
    with _one_line_errors():
        return [Path(source.label) for source in _sources(find_files([file], ReadReport()), ReadReport())]


def list_columns(inputs: Sequence[Path], options: ReadOptions) -> list[str]:
    """The columns of the first few tables among the inputs, and of any joined to them; plain text has none."""
    columns: list[str] = []
    report, tables = ReadReport(), 0
    with _reading(inputs, options):
        files, table = _files(inputs, options, report)
        for number, source in enumerate(_texts(files, options, report), 1):
            with _explained(source, options, report):
                if texts := _open_table(source, options, report):
                    columns += texts.columns
                    tables += 1
            if tables == TABLES_SEARCHED or number == FILES_SEARCHED:
                break
        if table:
            columns += _join(table, options, report).columns
    spellings: dict[str, str] = {}
    return list(dict.fromkeys(spellings.setdefault(folded(column), column) for column in columns))


def read_each(file: Path, options: ReadOptions, read: Callable[[Source, str], None]) -> None:
    """Gives `read` the file and its format, for a use other than documents. Faults are explained as in any reading."""
    with _reading([file], options):
        for source in _sources(find_files([file], report := ReadReport()), report):
            with _explained(source, options, report):
                read(source, _format_of(source, options))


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
    """A file in an archive is named as in messages: `texts.zip/about/authors.csv`."""
    return next(filter(Path.is_file, Path(path).expanduser().parents), None)


def _is_metadata(source: Source, options: ReadOptions) -> bool:
    return bool(options.metadata) and Path(source.label).resolve() == Path(str(options.metadata)).expanduser().resolve()


def _join(file: DiskFile, options: ReadOptions, report: ReadReport) -> JoinedTable:
    """The other options describe the texts, so only the encoding applies to this table."""

    def joined(table_options: ReadOptions) -> JoinedTable:
        packed = _archive_around(str(options.metadata))
        # An archive's skipped files are reported with its texts.
        for source in _sources([file], ReadReport() if packed else report):
            if packed and not _is_metadata(source, options):
                continue
            with _explained(source, table_options, report):
                name = _format_of(source, table_options)
                is_table = name in FORMATS and FORMATS[name].suffixes and name != "vertical"
                table = FORMATS[name if is_table else "csv"].open(source, table_options, ReadReport())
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


def _sources(files: list[DiskFile], report: ReadReport) -> Iterator[Source]:
    for file in files:
        with open_file(file) as outermost:
            yield from unwrap(outermost, report)


def _texts(files: list[DiskFile], options: ReadOptions, report: ReadReport) -> Iterator[Source]:
    """The files' sources, less the table of metadata, which may lie in one of their archives."""
    packed = options.metadata and _archive_around(options.metadata)
    return (source for source in _sources(files, report) if not (packed and _is_metadata(source, options)))


def _read_file(
    file: DiskFile, joined: JoinedTable | None, options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    bytes_before, characters = report.bytes_read, 0
    for source in _texts([file], options, report):
        with _explained(source, options, report):
            documents = _read_source(source, file, joined, options, report)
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


def _read_source(
    source: Source, file: DiskFile, joined: JoinedTable | None, options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    table = _open_table(source, options, report)
    if table and joined and (with_rows := joined.by_column(table, source)):
        table, joined = with_rows, None
    about = _about_file(source, file, joined, options, report)
    if table:
        return read_table(table, source, about, options, report)
    if options.text_column:
        raise UnusableFileError(
            f"plain text has no column {options.text_column!r}; ", Setting("format"), " reads it as a table"
        )
    if options.group_by and not about.group:
        raise UnusableFileError(
            f"plain text has no column {options.group_by!r}; ", Setting("group_by", "folder"), " groups files"
        )
    return read_plain_text(source, about, options, report)


def _format_of(source: Source, options: ReadOptions) -> str:
    name = choose_format(source, options)
    if name not in BINARY_FORMATS:
        check_not_garbled(source, options.encoding)
    return name


def _open_table(source: Source, options: ReadOptions, report: ReadReport) -> Table | None:
    """The file as a table, or None if it is plain text."""
    if (name := _format_of(source, options)) not in FORMATS:
        return None
    table = FORMATS[name].open(source, options, report)
    return table if options.metadata else with_companion(table, source, options, report)


def _about_file(
    source: Source, file: DiskFile, joined: JoinedTable | None, options: ReadOptions, report: ReadReport
) -> Document:
    """What all of a file's documents share, from where it lies and from its row of metadata."""
    place = place_columns(source, file)
    row = joined.about(source) if joined else Document("")
    group = (row.group or NO_GROUP) if joined and joined.group_column else group_by_place(source, place, options)
    if group == NO_GROUP:
        report.note(f"Put in the group {NO_GROUP}, having no {options.group_by!r}", source.title)
    return replace(row, group=group, metadata=place | row.metadata)


def _in_known_group(document: Document, spellings: dict[str, str], report: ReadReport) -> Document:
    """Categories are typed by hand, so "Green", "green" and "Green." are one group, spelt as first met."""
    spelling = spellings.setdefault(category_key(document.group), document.group)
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
        text, title, url, group = map(encodable, fields)
        metadata = {encodable(name): encodable(value) for name, value in document.metadata.items()}
        return replace(document, text=text, title=title, url=url, group=group, metadata=metadata)
    return document


@contextmanager
def _explained(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[None]:
    try:
        yield
    except UnusableFileError as reason:
        if source.named_directly and str(reason) not in ("empty file", "no rows"):
            raise PolysemeError(f"{source.label} cannot be used: ", *reason.message, ".") from None
        report.skip(reason.message, source.label)
    except UnicodeError as error:
        raise _UndecodableError(source.label) from error
    except RecursionError as error:
        raise PolysemeError(f"{source.label} is nested too deeply to be a corpus.") from error


@contextmanager
def _reading(inputs: Sequence[Path], options: ReadOptions) -> Iterator[None]:
    """Checks the options. What to do about a file in another encoding depends on the others, so they are read too."""

    def text_files() -> Iterator[Source]:
        files, table = _files(inputs, options, ReadReport())
        for source in _sources([table, *files] if table else files, ReadReport()):
            with suppress(UnusableFileError):
                if choose_format(source, options) not in BINARY_FORMATS:
                    yield source

    with _one_line_errors():
        check_options(options)
        try:
            yield
        except _UndecodableError as error:
            raise encoding_error(error.args[0], options.encoding, text_files()) from error


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except PolysemeError as error:
        error.args = printable(error.message)
        raise
