"""Finds the files on disk, and says which files and folders are no part of a corpus."""

import glob
import json
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import IO, TypeVar

from polyseme.errors import PolysemeError
from polyseme_pipelines.reading.records import ReadReport

MANIFEST = "manifest.json"
MANIFEST_BYTES = 10_000_000
MODEL_FOLDER = "Polyseme model folder"
WORK_SUFFIX = ".polyseme-work"
# ParlaMint describes the speeches of X.txt in X-meta.tsv, and again in English, and by sentence.
COMPANIONS = ("-meta.tsv", "-meta-en.tsv")
COMPANION = re.compile(r"(.+?)(?:-ana)?-meta(?:-en)?\.tsv")
DESCRIBED = (".txt", ".conllu")
SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}

AnyPath = TypeVar("AnyPath", bound=PurePath)


@dataclass(frozen=True)
class DiskFile:
    path: Path
    title: str
    named_directly: bool
    size: int
    among: str = ""  # the name of the input that it lies in, where there are several
    companion: Path | None = None  # the table beside it that describes its documents


def find_files(inputs: Sequence[Path], report: ReadReport) -> list[DiskFile]:
    """The inputs in the order given, and each folder's files in the order of their names."""
    seen: set[Path] = set()
    files: list[DiskFile] = []
    try:
        paths = [path for named in inputs for path in _expanded(Path(named))]
        for path in paths:
            if not os.path.exists(path):  # noqa: PTH110 (on Windows, Path.exists can raise for a name with *)
                remote = " Only local files are read: download it first." if ":/" in path.as_posix()[2:] else ""
                raise PolysemeError(f"{path} does not exist.{remote}")
            if not (path.is_dir() or path.is_file()):
                raise PolysemeError(f"{path} is neither a file nor a folder. Save the text to a file first.")
            found = _walk(path, path.resolve(), (), seen, report)
            among = path.resolve().name if len(paths) > 1 else ""
            files += [replace(file, among=among) for file in found]
    except OSError as error:
        raise PolysemeError(f"{error.filename} cannot be read: {error.strerror}.") from error
    companions = companions_among([file.path for file in files])
    return [
        replace(file, companion=next(filter(Path.is_file, companion_paths(file.path)), None))
        for file in files
        if file.path not in companions
    ]


def companion_paths(text: AnyPath) -> list[AnyPath]:
    return [text.with_name(text.stem + end) for end in COMPANIONS] if text.suffix in DESCRIBED else []


def companions_among(paths: list[AnyPath]) -> set[AnyPath]:
    """The tables that describe another of the files, and so are no texts themselves."""
    texts = [path for path in paths if path.suffix in (*DESCRIBED, ".xml", ".vert")]
    stems = {(path.parent, stem) for path in texts for stem in (path.stem, path.name.partition(".")[0])}
    return {path for path in paths if (table := COMPANION.fullmatch(path.name)) and (path.parent, table[1]) in stems}


def _expanded(path: Path) -> list[Path]:
    """Expands `~` and `*.txt`, which Windows' shells leave to the program, unless a file really has that name."""
    if os.path.lexists(path):
        return [path]
    path = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    if os.path.lexists(path):
        return [path]
    # Brackets are common in names, and Windows users do not mean them as patterns.
    pattern = str(path).replace("[", "[[]")
    matches = glob.glob(pattern, recursive=True) if "*" in pattern or "?" in pattern else []  # noqa: PTH207
    return sorted(map(Path, matches)) or [path]


def reason_to_ignore(name: str) -> str | None:
    if name.endswith(WORK_SUFFIX):
        return "Polyseme work folder"
    if name.startswith((".", "~$")) or name.lower() in SYSTEM_NAMES:
        return "hidden or system file"
    return None


def is_model_manifest(stream: IO[bytes]) -> bool:
    try:
        manifest = json.loads(stream.read(MANIFEST_BYTES))
    except (ValueError, RecursionError):
        return False
    return isinstance(manifest, dict) and "polyseme_format" in manifest


def _walk(path: Path, real: Path, parts: tuple[str, ...], seen: set[Path], report: ReadReport) -> Iterator[DiskFile]:
    if real in seen:
        report.skip("already read under another name", str(path))
        return
    seen.add(real)
    if path.is_file():
        yield DiskFile(path, "/".join(parts) or path.name, not parts, path.stat().st_size)
    elif _is_model(path):
        report.skip(MODEL_FOLDER, str(path))
    else:
        for name in sorted(child.name for child in path.iterdir()):
            child = path / name
            if reason := reason_to_ignore(name):
                report.skip(reason, str(child))
            elif child.is_file() or child.is_dir():
                target = child.resolve() if child.is_symlink() else real / name
                yield from _walk(child, target, (*parts, name), seen, report)
            else:
                report.skip("broken link or special file", str(child))


def _is_model(folder: Path) -> bool:
    if not (folder / MANIFEST).is_file():
        return False
    with (folder / MANIFEST).open("rb") as stream:
        return is_model_manifest(stream)
