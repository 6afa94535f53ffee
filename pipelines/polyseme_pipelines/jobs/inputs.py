"""Uploaded files on disk, and a first look at any input: its documents, its groups and its table of metadata."""

import re
import shutil
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import IO, NamedTuple

from polyseme.errors import Message, PolysemeError, Setting
from polyseme.settings import MAX_TOPICS
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build.plan import MIN_WORDS, wrong_groups
from polyseme_pipelines.reading import (
    Document,
    ReadOptions,
    ReadReport,
    list_columns,
    list_files,
    list_members,
    read_documents,
)
from polyseme_pipelines.reading.formats import SUFFIXES

MAX_UPLOADS = 2000
MAX_UPLOAD_BYTES = 2_000_000_000
DOCUMENTS_PREVIEWED = 6

_SECONDS_OF_READING = 2
_DOCUMENTS_SEARCHED = 200
_CHARACTERS_COUNTED = 500 * MIN_WORDS
_NAME_BYTES = 200
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*]')
_TABLE_FORMATS = ("csv", "tsv", "excel", "parquet", "json", "jsonl")
_ARCHIVES = {".zip", ".tar", ".tgz"}
_ARCHIVES_OPENED = 4
_TABLES_TRIED = 4
_TEXTS_TRIED = 5


class Preview(NamedTuple):
    """The first documents, and what was found in the `read` ones, which may be the `whole` input.

    `words` are counted only until there are enough for a model, and a repeated sentence once, as a build does.
    """

    documents: list[Document]
    report: list[Message]
    groups: Counter[str]
    read: int
    whole: bool
    words: int


def preview(source: Path, options: ReadOptions) -> Preview:
    """Reads documents for a few seconds, to find most of what would stop a build before it starts."""
    report, first, groups = ReadReport(), list[Document](), Counter[str]()
    read, words, whole, deadline = 0, 0, True, time.monotonic() + _SECONDS_OF_READING
    tokeniser, seen = Tokeniser(), set[str]()
    with closing(read_documents([source], options, report)) as documents:
        for read, document in enumerate(documents, start=1):
            if words < MIN_WORDS:
                fresh = set(tokeniser.sentences(document.text[:_CHARACTERS_COUNTED])) - seen
                words += sum(len(tokeniser.words(sentence)) for sentence in fresh)
                seen |= fresh
            if options.group_by:
                groups[document.group] += 1
            if read <= DOCUMENTS_PREVIEWED:
                first.append(document)
            elif time.monotonic() > deadline:
                whole = False
                break
    if len(groups) > MAX_TOPICS or (whole and len(groups) == 1):
        raise wrong_groups(list(groups), whole=whole)
    return Preview(first, report.messages(), groups, read, whole, words)


def list_groupings(source: Path, options: ReadOptions) -> list[str]:
    """What documents can be grouped by: their columns, and each level of their folders."""
    names: dict[str, str] = {}
    # Whatever is wrong is for the preview to say.
    with suppress(PolysemeError), closing(read_documents([source], options, ReadReport())) as documents:
        for document in islice(documents, _DOCUMENTS_SEARCHED):
            names |= document.metadata
    found = ["folder 1" if name == "folder" else name for name in names]
    return list(dict.fromkeys([*list_columns([source], options), "folder", *found]))


def save_uploads(uploads: Sequence[tuple[str, IO[bytes]]], folder: Path) -> Path:
    """Saves the uploads, and returns the folder. A lone file is returned itself, since its lines may be documents."""
    size = sum(stream.seek(0, 2) for _, stream in uploads)
    if len(uploads) > MAX_UPLOADS or size > MAX_UPLOAD_BYTES:
        raise PolysemeError(
            f"Uploads are limited to {MAX_UPLOADS:,} files and {MAX_UPLOAD_BYTES // 10**9} GB in all. "
            "Zip the files, or name their folder."
        )
    try:
        for name, stream in uploads:
            stream.seek(0)
            with (file := _free_place(folder, name)).open("xb") as target:
                shutil.copyfileobj(stream, target)
    except OSError as error:
        raise PolysemeError(f"The upload could not be stored: {error.strerror}.") from error
    return file if len(uploads) == 1 else folder


def _free_place(folder: Path, name: str) -> Path:
    """A new file directly inside the folder, whatever the name holds, with the suffixes that tell its format."""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", name)[-1])
    name = name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "upload"
    stem, dot, suffixes = name.partition(".")
    places = (folder / (f"{stem} ({number}){dot}{suffixes}" if number > 1 else name) for number in count(1))
    return next(place for place in places if not place.exists())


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
