"""Which of the user's files could be the table of the others' metadata, and which is likely to be."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading import ReadOptions, ReadReport, list_files, list_members, read_documents
from polyseme_pipelines.reading.formats import SUFFIXES

_TABLE_FORMATS = ("csv", "tsv", "excel", "parquet", "json", "jsonl")
_ARCHIVES = {".zip", ".tar", ".tgz"}
_ARCHIVES_OPENED = 4
_TABLES_TRIED = 4
_TEXTS_TRIED = 5


class Tables(NamedTuple):
    offered: list[Path]
    likely: Path | None


def find_tables(source: Path, encoding: str | None = None) -> Tables:
    """Finds the tables. The likely one is called metadata, or else has a row for one of the first texts."""
    try:
        on_disk = list_files([source])
        archives = [file for file in on_disk if _ARCHIVES & {*file.suffixes[-2:]}][:_ARCHIVES_OPENED]
        files = [member for file in on_disk for member in (list_members(file) if file in archives else [file])]
    except PolysemeError:
        return Tables([], None)
    offered = [file for file in files if _is_table(file) and len(files) > 1]
    likely = next((file for file in offered if file.name.partition(".")[0].lower() == "metadata"), None)
    if not likely and len(offered) <= _TABLES_TRIED:
        # Tables alone are a corpus, even if they have a column in common.
        texts = [file for file in on_disk if not _is_table(file)][:_TEXTS_TRIED] if len(offered) < len(files) else []
        options = ReadOptions(encoding) if encoding else ReadOptions()
        likely = next((table for table in offered for text in texts if _describes(table, text, options)), None)
    return Tables(offered, likely)


def _is_table(file: Path) -> bool:
    return any(SUFFIXES.get(suffix.lower()) in _TABLE_FORMATS for suffix in file.suffixes[-2:])


def _describes(table: Path, text: Path, options: ReadOptions) -> bool:
    """Whether the text's first document can be read with the table, and no complaint about it."""
    report = ReadReport()
    try:
        with closing(read_documents([text], replace(options, metadata=str(table)), report)) as documents:
            next(documents)
    except PolysemeError:
        return False
    return not any(Setting("metadata") in message for message in report.messages())
