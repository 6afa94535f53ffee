"""What is known of a document besides its text: its other columns, and where its file lies."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from polyseme_pipelines.corpus import limits
from polyseme_pipelines.corpus.records import ReadReport
from polyseme_pipelines.corpus.tables import cell_text, folded

PLACE_COLUMN = re.compile(r"file|input|folder( [1-9]\d*)?")


def place_columns(path: PurePosixPath) -> dict[str, str]:
    """For train/autos/1.txt: `folder` is train, `folder 2` is autos, and `file` is 1.txt."""
    levels = {"folder" if level == 1 else f"folder {level}": name for level, name in enumerate(path.parts[:-1], 1)}
    return levels | {"file": path.name}


def as_metadata(cells: Mapping[str, Any]) -> dict[str, str]:
    """The cells that hold something, as text. Raw bytes and lists of records are no one's metadata."""
    return {name: text for name, cell in cells.items() if (text := _text(cell))}


def _text(cell: Any) -> str:
    if isinstance(cell, list):
        return "; ".join(filter(None, map(_text, cell[: limits.MAX_METADATA_ITEMS])))
    return "" if isinstance(cell, bytes | dict) else cell_text(cell).strip()


class KeptColumns:
    """Gives a column one spelling across all files, and holds the metadata within its limits."""

    def __init__(self, report: ReadReport) -> None:
        self._report = report
        self._by_folded: dict[str, str] = {}
        self._spellings: dict[str, str] = {}

    def __call__(self, metadata: dict[str, str], place: str) -> dict[str, str]:
        kept: dict[str, str] = {}
        for name, value in metadata.items():
            spelling = self._spellings.get(name) or self._admit(name)
            if spelling is None:
                self._report.note(f"Left out of the metadata, which has {limits.MAX_COLUMNS:,} columns already", name)
                continue
            if len(value) > limits.MAX_METADATA_CHARACTERS:
                self._report.note(f"{name!r} cut to {limits.MAX_METADATA_CHARACTERS:,} characters", place)
                value = value[: limits.MAX_METADATA_CHARACTERS]
            kept[name if spelling in kept else spelling] = value
        return kept

    def _admit(self, name: str) -> str | None:
        if len(self._spellings) >= limits.MAX_COLUMNS:
            return None
        self._spellings[name] = self._by_folded.setdefault(folded(name), name)
        return self._spellings[name]
