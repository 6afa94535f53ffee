"""What is known of a document besides its text: its other columns, and where its file lies."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from polyseme.corpus.table import category_key
from polyseme.text.masking import encodable
from polyseme_pipelines.reading import limits
from polyseme_pipelines.reading.folders import DiskFile
from polyseme_pipelines.reading.records import Document, ReadReport
from polyseme_pipelines.reading.sources import SourceFile
from polyseme_pipelines.reading.tables import NOT_COLUMNS, cell_text, folded

NO_GROUP = "(none)"
PLACE_COLUMN = re.compile(r"file|input|folder [1-9]\d*")


def place_columns(source: SourceFile, file: DiskFile) -> dict[str, str]:
    """Columns from the path. For train/autos/1.txt, `folder` is train, `folder 2` is autos, and `file` is 1.txt."""
    if source.named_directly:
        return {"file": source.title} if file.among else {}
    *folders, name = PurePosixPath(source.title).parts or [source.title]
    levels = {"folder" if level == 1 else f"folder {level}": part for level, part in enumerate(folders, 1)}
    return ({"input": file.among} if file.among else {}) | levels | {"file": name}


def group_by_place(source: SourceFile, place: dict[str, str]) -> str:
    """The file's group, if files are grouped by where they lie. `folder` is a file's own, and `folder 1` the first."""
    wanted = folded(source.options.group_by or "")
    if wanted == "folder":
        return source.folder
    if PLACE_COLUMN.fullmatch(wanted):
        return place.get(wanted.removesuffix(" 1"), source.title if wanted == "file" else NO_GROUP)
    return ""


def as_metadata(cells: Mapping[str, Any]) -> dict[str, str]:
    """The cells that hold something, as text. Raw bytes, such as pictures, are left out."""
    return {name: text for name, cell in cells.items() if name not in NOT_COLUMNS and (text := _text(cell))}


def _text(cell: Any) -> str:
    if isinstance(cell, int):
        return str(cell)
    if isinstance(cell, (list, tuple)):
        more = "; …" if len(cell) > limits.MAX_METADATA_ITEMS else ""
        return "; ".join(filter(None, map(_text, cell[: limits.MAX_METADATA_ITEMS]))) + more
    text = "" if isinstance(cell, (bytes, dict)) else cell_text(cell).strip()
    # pandas writes 1990.0 for every year in a column that has a gap.
    return text[:-2] if text.endswith(".0") and text[:-2].removeprefix("-").isdigit() else text


class Tidier:
    """Gives a column or a group one spelling across all files, and makes each document fit to be saved."""

    def __init__(self, report: ReadReport) -> None:
        self._report = report
        self._by_folded: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._groups: dict[str, str] = {}

    def tidied(self, document: Document) -> Document:
        if document.metadata and (metadata := self._kept(document.metadata, document.title)) != document.metadata:
            document = replace(document, metadata=metadata)
        document = self._encodable(document)
        return self._in_known_group(document) if document.group else document

    def _in_known_group(self, document: Document) -> Document:
        """Categories are typed by hand, so "Green", "green" and "Green." are one group, spelt as first met."""
        spelling = self._groups.setdefault(category_key(document.group), document.group)
        if spelling == document.group:
            return document
        self._report.note("Counted under an earlier spelling of the group", f"{document.group!r} as {spelling!r}")
        return replace(document, group=spelling)

    def _encodable(self, document: Document) -> Document:
        """JSON can hold half an emoji, and a file's name can hold any byte. Neither could be saved later."""
        fields = document.text, document.title, document.url, document.group
        try:
            "".join((*fields, *document.metadata, *document.metadata.values())).encode()
        except UnicodeEncodeError:
            self._report.note("Broken characters replaced by \ufffd", document.title)
            text, title, url, group = map(encodable, fields)
            metadata = {encodable(name): encodable(value) for name, value in document.metadata.items()}
            return replace(document, text=text, title=title, url=url, group=group, metadata=metadata)
        return document

    def _kept(self, metadata: dict[str, str], place: str) -> dict[str, str]:
        kept: dict[str, str] = {}
        for name, value in metadata.items():
            if name not in self._spellings and len(self._spellings) < limits.MAX_COLUMNS:
                self._spellings[name] = self._by_folded.setdefault(folded(name), name)
            if (spelling := self._spellings.get(name)) is None:
                self._report.note(f"Left out of the metadata, which has {limits.MAX_COLUMNS:,} columns already", name)
                continue
            if len(value) > limits.MAX_METADATA_CHARACTERS:
                self._report.note(f"{name!r} cut to {limits.MAX_METADATA_CHARACTERS:,} characters", place)
                value = value[: limits.MAX_METADATA_CHARACTERS]
            kept[name if spelling in metadata else spelling] = value
        return kept
