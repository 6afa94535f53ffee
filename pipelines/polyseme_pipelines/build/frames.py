"""Documents as a notebook has them: `polyseme.read`, and `polyseme.build` from a data frame, texts or files."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.corpus.metadata import ColumnKind, kind_of, typed
from polyseme.corpus.table import as_table, category_key
from polyseme.errors import PolysemeError, Setting
from polyseme.model import Model
from polyseme.text.masking import encodable
from polyseme_pipelines.build.reading import columns_of, numbered
from polyseme_pipelines.reading import Document, ReadOptions, ReadReport, read_documents
from polyseme_pipelines.reading.pieces import cut
from polyseme_pipelines.reading.prose import with_tags_apart
from polyseme_pipelines.reading.tokens import TaggedWord, Tokens, located
from polyseme_pipelines.running.libraries import require
from polyseme_pipelines.running.progress import say

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

# The column that has a line for each word of a text: its form, lemma and tag, with tabs between.
TAGGED = "tagged"
# A longer string is a text, and some systems would refuse to look it up.
_LONGEST_PATH = 1000
_LIKE_A_PATH = re.compile(r"\S*(?:[/\\]\S*|\.[a-z]\w{1,6})")


def read(inputs: Paths, **options: Any) -> pd.DataFrame:
    """The files' documents as a build reads them: `text`, `title`, and every other column.

    The options are the command line's, such as `encoding` and `text_column`. A skipped row has an empty text.
    An annotated corpus also gets the column `tagged`, from which `build` takes its lemmas and tags.
    """
    if unknown := options.keys() - {one.name for one in fields(ReadOptions)}:
        raise PolysemeError(f"Reading has no option {min(unknown)!r}.")
    options |= {name: str(value) for name, value in options.items() if isinstance(value, PathLike)}
    report = ReadReport()
    pieces: list[list[str]] = []
    tagged: defaultdict[int, list[str]] = defaultdict(list)
    rows: list[dict[str, str]] = []
    for document, number, _ in numbered(read_documents(_as_paths(inputs), ReadOptions(**options), report)):
        while len(rows) <= number:
            pieces.append([])
            rows.append({"title": ""} | (columns_of(document) if len(rows) == number else {}))
        pieces[number].append(document.text)
        if document.tokens:
            tagged[number] += map("\t".join, document.tokens.words(document.text))
    for message in report.messages():
        say(*message)
    table = pd.DataFrame(rows).rename(columns={"text": "text_metadata"})
    columns = {name: typed(table[name], "text" if name in ("title", "url", "file") else "unknown") for name in table}
    if tagged:
        columns[TAGGED] = pd.Series(["\n".join(tagged[row]) for row in range(len(rows))], dtype="str")
    return pd.DataFrame({"text": pd.array(list(map("".join, pieces)), "str")} | columns)


def build(documents: "pd.DataFrame | Paths", out: str | PathLike[str], **options: Any) -> Model | None:
    """Builds a model from a data frame, a list of texts, or files and folders. After a dry run it returns None.

    The options are those of `polyseme build`, with underscores: `text_column="body"`, `seed=1`, `map=False`.
    """
    require("numba")
    from polyseme_pipelines.build import run
    from polyseme_pipelines.build.request import Request

    if not isinstance(documents, str | PathLike | pd.DataFrame | pd.Series):
        documents = list(documents)
    if isinstance(documents, str | PathLike) or (isinstance(documents, list) and _are_paths(documents)):
        request = Request.of(_as_paths(documents), Path(out), options)
    else:
        request = Request.of([], Path(out), options)
        request = replace(request, table=FrameSource.of(documents, request.reading))
    return Model(contents) if (contents := run.build(request)) else None


@dataclass(frozen=True, eq=False)
class FrameSource:
    """A data frame as a build's source. `roles` names the columns of each document's title, link and group."""

    texts: list[str]
    columns: pd.DataFrame
    roles: dict[str, str]
    tagged: list[str]
    tags: str | None

    @classmethod
    def of(cls, documents: Any, options: ReadOptions) -> "FrameSource":
        texts, columns = as_table(documents, options.text_column)
        if not any(map(str.strip, texts)):
            raise PolysemeError("There is no text to build from.")
        columns = columns.rename(columns=str)
        tagged = columns[TAGGED].astype("string").fillna("").tolist() if TAGGED in columns else []
        if any("\t" in cell for cell in tagged):
            columns = columns.drop(columns=TAGGED)
        else:
            tagged = [""] * len(texts)
        roles = {name: name for name in ("title", "url") if name in columns}
        for role, setting in {"title": "title_column", "url": "url_column", "group": "group_by"}.items():
            if (name := getattr(options, setting)) is not None:
                if name not in columns:
                    raise PolysemeError(Setting(setting), f" names {name!r}, which is no column of the data frame.")
                roles[role] = name
        return cls(texts, columns, roles, tagged, options.tags)

    @property
    def kinds(self) -> dict[str, ColumnKind]:
        kinds = {name: kind_of(self.columns[name]) for name in self.columns}
        return kinds | {name: "text" for name in ("title", "url") if name in self.roles and name not in kinds}

    def identity(self) -> Any:
        digest = hashlib.sha256()
        for document in self.documents(ReadReport()):
            digest.update(repr(document).encode())
        return digest.hexdigest()

    def documents(self, report: ReadReport) -> Iterator[Document]:
        documents = self._as_given(report)
        return documents if self.tags == "keep" else with_tags_apart(documents, "the texts", report)

    def _as_given(self, report: ReadReport) -> Iterator[Document]:
        report.bytes_total = len(self.texts)
        cells = {name: self.columns[name].astype("string").fillna("").tolist() for name in self.columns}
        spellings: dict[str, str] = {}
        for row, text in enumerate(self.texts):
            metadata = {name: encodable(column[row]) for name, column in cells.items() if column[row]}
            roles, offset = {role: metadata.get(name, "") for role, name in self.roles.items()}, 0
            words = [TaggedWord(*line.split("\t")[:3]) for line in encodable(self.tagged[row]).splitlines()]
            spans = list(located(words, text))
            if len(spans) < len(words):
                report.note(f"Some words of the column {TAGGED!r} are not in the text, and were left out", f"row {row}")
            tokens = Tokens.of(spans)
            if group := roles.get("group"):
                roles["group"] = spellings.setdefault(category_key(group), group)
            for piece in cut([encodable(text)]):
                own = tokens.within(offset, offset + len(piece))
                yield Document(piece, **roles, metadata=metadata, tokens=own, offset=offset)  # type: ignore[arg-type]
                offset += len(piece)
            report.bytes_read = row + 1


def _as_paths(inputs: Paths) -> list[Path]:
    return [Path(inputs)] if isinstance(inputs, str | PathLike) else [Path(one) for one in inputs]


def _are_paths(items: list[Any]) -> bool:
    """Strings are paths if the first names a file or a folder, or if all look like names of files."""
    if not items or not all(isinstance(item, str | PathLike) for item in items):
        return False
    if isinstance(items[0], PathLike):
        return True
    if not all(0 < len(item) < _LONGEST_PATH for item in items):
        return False
    return os.path.exists(os.path.expanduser(items[0])) or all(_LIKE_A_PATH.fullmatch(item) for item in items)  # noqa: PTH110, PTH111
