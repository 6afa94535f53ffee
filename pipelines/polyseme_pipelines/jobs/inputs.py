"""Uploaded files on disk, and a first look at what the readers make of any input."""

import re
import shutil
from collections.abc import Sequence
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from typing import IO, NamedTuple

from polyseme.errors import PolysemeError
from polyseme_pipelines.corpus import Document, ReadOptions, ReadReport, read_documents

MAX_UPLOADS = 2000
MAX_UPLOAD_BYTES = 2_000_000_000
DOCUMENTS_PREVIEWED = 6

_NAME_BYTES = 200
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*]')


class Preview(NamedTuple):
    """The first documents, and what was skipped or decided on the way to them."""

    documents: list[Document]
    report: list[str]


def preview(source: Path, options: ReadOptions) -> Preview:
    report = ReadReport()
    with closing(read_documents([source], options, report)) as documents:
        return Preview(list(islice(documents, DOCUMENTS_PREVIEWED)), report.lines())


def save_uploads(uploads: Sequence[tuple[str, IO[bytes]]], folder: Path) -> Path:
    """Returns what to read: the file if there is only one, since then a line may be a document, or else the folder."""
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
    """Directly inside the folder, whatever the name holds, and with the suffixes that tell the file's format."""
    name = _NOT_IN_A_NAME.sub("_", re.split(r"[/\\]", name)[-1])
    name = name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "upload"
    stem, dot, suffixes = name.partition(".")
    places = (folder / (f"{stem} ({number}){dot}{suffixes}" if number > 1 else name) for number in count(1))
    return next(place for place in places if not place.exists())
