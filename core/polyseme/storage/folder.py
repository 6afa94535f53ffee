"""A model folder is a manifest and the parts that it names, each part a sub-folder.

A part is never changed in place. Its successor is moved in under a new name, and replacing the manifest switches to it
in one step, so a kill or a full disk leaves the model as it was. Only files that a manifest or the journal lists are
ever deleted, so whatever else a user keeps in the folder stays.
"""

import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from polyseme.errors import PolysemeError, Setting
from polyseme.storage.arrays import open_array, save_array
from polyseme.storage.provenance import MadeFrom, checksum, fingerprint, from_format_1

FORMAT = 4
MANIFEST = "manifest.json"
# What people have said about words. It is no part, so no build replaces it.
ENTRIES = "entries.sqlite"

# Larger files are checked by size alone, so that opening a large model does not read it.
_CHECKSUM_LIMIT = 32 << 20
_PART_FOLDER = re.compile(r"(trained|derived|corpus|senses|added-[a-z]+)-(\d+)")
_STAGING_PREFIX = ".polyseme-staging-"
_STAGED_FILE = re.compile(rf"{re.escape(_STAGING_PREFIX)}.+-[0-9a-f]{{8}}")
_LOCK = ".polyseme-lock"
# Lists the files of the parts being switched, and of old ones that could not be removed yet, for tidying up later.
_JOURNAL = ".polyseme-journal"
# Finder and Explorer leave these in a folder that its owner takes to be empty.
_SYSTEM_FILES = (".DS_Store", "desktop.ini", "Thumbs.db")


@dataclass(frozen=True, eq=False)
class Part:
    """One part: what the manifest says about it, and its arrays. One that was opened has an `id`."""

    info: dict[str, Any]
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    id: str = ""

    def made_from(self, inputs: MadeFrom) -> "Part":
        return replace(self, info=self.info | inputs.as_info())

    def checksum(self) -> int:
        return checksum({name: zlib.crc32(array.tobytes()) for name, array in self.arrays.items()})

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, array in self.arrays.items():
            save_array(folder / f"{name}.npy", array)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)


# A part to be saved: in memory, or as a folder of files and its info.
PartSource = Part | tuple[Path, dict[str, Any]]


def entry_name(part: str) -> str:
    """What the manifest, and its folder, call a part."""
    return part if _PART_FOLDER.fullmatch(f"{part}-1") else f"added-{part}"


def read_manifest(folder: Path) -> dict[str, Any]:
    file = folder / MANIFEST
    if not file.is_file():
        cause = f"it has no {MANIFEST}" if folder.exists() else "it does not exist"
        raise PolysemeError(f"{folder} is not a model: {cause}.")
    try:
        manifest = json.loads(file.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise PolysemeError(f"{file} is damaged: {error}.") from error
    if not isinstance(manifest, dict) or not isinstance(manifest.get("polyseme_format"), int):
        raise PolysemeError(f"{folder} is not a model: its {MANIFEST} is not Polyseme's.")
    if manifest["polyseme_format"] > FORMAT:
        raise PolysemeError(
            f"{folder} has model format {manifest['polyseme_format']}, and this version reads up to {FORMAT}: "
            "upgrade Polyseme."
        )
    if not isinstance(manifest.get("parts"), dict) or "trained" not in manifest["parts"]:
        raise PolysemeError(f"{file} is damaged: it names no trained part.")
    if "crc32" in manifest and manifest["crc32"] != checksum(manifest["parts"]):
        raise PolysemeError(f"{file} is damaged: it is not as it was saved.")
    if manifest["polyseme_format"] == 1:
        with reporting_damage(folder):
            manifest["parts"] = from_format_1(manifest["parts"])
    return manifest


def open_part(folder: Path, manifest: dict[str, Any], name: str) -> Part:
    """Opens a part, once each of its files has been checked against the manifest."""
    entry, arrays, files = manifest["parts"][name], {}, {}
    if not _PART_FOLDER.fullmatch(entry["folder"]):
        raise PolysemeError(f"{folder / MANIFEST} is damaged: {entry['folder']!r} is no part of a model.")
    for file_name, expected in entry["files"].items():
        file = folder / entry["folder"] / Path(file_name).name
        if not file.is_file():
            raise PolysemeError(f"The model is damaged: {file} is missing.")
        if _describe(file) != expected:
            raise PolysemeError(f"The model is damaged: {file} is not as it was saved.")
        try:
            if file.suffix == ".npy":
                arrays[file.stem] = open_array(file)
            else:
                files[file.name] = file.read_bytes()
        except (ValueError, SyntaxError, TokenError) as error:
            raise PolysemeError(f"The model is damaged: {file} is not an array of numbers.") from error
    return Part(entry["info"], arrays, files, fingerprint(entry))


@contextmanager
def reporting_damage(folder: Path) -> Iterator[None]:
    """Blames the manifest for whatever else goes wrong in opening a model, since every file is checked against it."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise PolysemeError(f"{folder / MANIFEST} is damaged: an entry is missing or wrong ({error}).") from error


def check_replaceable(folder: Path) -> None:
    """Refuses a folder for a build, unless it is new, empty or a model."""
    if folder.exists() and not folder.is_dir():
        raise PolysemeError(f"{folder} is a file, and ", Setting("out"), " needs a folder.")
    ours = {_LOCK, _JOURNAL, ENTRIES, f"{ENTRIES}-journal", *_SYSTEM_FILES, *_read_journal(folder)}
    if folder.exists() and not all(path.name in ours or _is_staged(path) for path in folder.iterdir()):
        try:
            read_manifest(folder)
        except PolysemeError as error:
            raise PolysemeError(f"{error} It was left alone; choose another ", Setting("out"), ".") from error


def publish_model(folder: Path, parts: Mapping[str, PartSource]) -> None:
    """Makes the folder a model of these parts alone. The caller keeps other builds away from a new folder."""
    check_replaceable(folder)
    if folder.exists():
        with locked(folder):
            _switch(folder, {}, parts)
        return
    folder = folder.resolve()
    staging = folder.with_name(_STAGING_PREFIX + folder.name)
    shutil.rmtree(staging, ignore_errors=True)
    try:
        staging.mkdir(parents=True)
        _switch(staging, {}, parts)
        staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def publish_parts(folder: Path, parts: Mapping[str, PartSource | None], trained_id: str) -> None:
    """Adds, replaces or, for None, removes parts, provided that the model is still the one they were made from."""
    if wrong := [name for name in parts if not _PART_FOLDER.fullmatch(f"{name}-1")]:
        raise ValueError(f"{wrong[0]!r} cannot name a part.")
    read_manifest(folder)  # Taking the lock would make a deleted model's folder again.
    with locked(folder):
        entries = read_manifest(folder)["parts"]
        if entries["trained"]["info"]["id"] != trained_id:
            raise PolysemeError(f"{folder} was rebuilt meanwhile, so nothing was saved into it.")
        kept = {name: entry for name, entry in entries.items() if parts.get(name, entry) is not None}
        _switch(folder, kept, {name: part for name, part in parts.items() if part is not None})


def replace_file(file: Path, content: bytes) -> None:
    """Writes a file so that it has its old content or its new one, whatever happens."""
    staged = file.with_name(f"{_STAGING_PREFIX}{file.name}-{os.urandom(4).hex()}")
    try:
        staged.write_bytes(content)
        _flush(staged)
        staged.replace(file)
    finally:
        staged.unlink(missing_ok=True)


def _switch(folder: Path, kept: dict[str, Any], parts: Mapping[str, PartSource]) -> None:
    _tidy(folder)
    targets = {name: _next_folder(folder, name) for name in parts}
    journal = _read_journal(folder) | _parts_in_use(folder)
    journal |= {targets[name].name: _file_names(source) for name, source in parts.items()}
    try:
        replace_file(folder / _JOURNAL, json.dumps(journal).encode())
        entries = kept | {name: _save_part(source, targets[name]) for name, source in parts.items()}
        manifest = {"polyseme_format": FORMAT, "crc32": checksum(entries), "parts": entries}
        replace_file(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")
    finally:
        _tidy(folder)


def _next_folder(folder: Path, name: str) -> Path:
    found = map(_PART_FOLDER.fullmatch, [*(path.name for path in folder.iterdir()), *_parts_in_use(folder)])
    return folder / f"{name}-{max((int(part[2]) for part in found if part and part[1] == name), default=0) + 1}"


def _file_names(source: PartSource) -> list[str]:
    if isinstance(source, Part):
        return sorted([*(f"{name}.npy" for name in source.arrays), *source.files])
    return sorted(file.name for file in source[0].iterdir() if file.name not in _SYSTEM_FILES)


def _save_part(source: PartSource, target: Path) -> dict[str, Any]:
    """Saves a part, and returns its entry in the manifest."""
    target.mkdir()
    if isinstance(source, Part):
        source.write(target)
        info = source.info
    else:
        for name in _file_names(source):
            shutil.copyfile(source[0] / name, target / name)
        info = source[1]
    for file in target.iterdir():
        _flush(file)
    files = {name: _describe(target / name) for name in _file_names(source)}
    return {"folder": target.name, "info": info, "files": files}


def _flush(file: Path) -> None:
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())


def _tidy(folder: Path) -> None:
    """Removes the journal's parts that the manifest does not name: the old ones after a switch, else the new."""
    in_use, held = _parts_in_use(folder), {}
    for name, files in _read_journal(folder).items():
        if name in in_use or not _PART_FOLDER.fullmatch(name):
            continue
        try:
            _remove_part(folder / name, files)
        except PermissionError:
            # Windows refuses while any program has the part open.
            held[name] = files
    if held:
        replace_file(folder / _JOURNAL, json.dumps(held).encode())
    else:
        (folder / _JOURNAL).unlink(missing_ok=True)


def _remove_part(part: Path, files: list[str]) -> None:
    if part.is_symlink():
        part.unlink()
    elif part.is_dir():
        for file in files:
            (part / Path(file).name).unlink(missing_ok=True)
        # A part that holds a file of the user's stays.
        with suppress(OSError):
            part.rmdir()


def _parts_in_use(folder: Path) -> dict[str, list[str]]:
    """The files of each part that the manifest names, as far as its entries are sound."""
    entries = read_manifest(folder)["parts"].values() if (folder / MANIFEST).exists() else ()
    return {
        str(entry.get("folder")): list(entry["files"])
        for entry in entries
        if isinstance(entry, dict) and isinstance(entry.get("files"), dict)
    }


def _read_journal(folder: Path) -> dict[str, list[str]]:
    try:
        return json.loads((folder / _JOURNAL).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def _is_staged(path: Path) -> bool:
    return bool(_STAGED_FILE.fullmatch(path.name)) and path.is_file()


def file_checksum(file: Path) -> int:
    crc = 0
    with file.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            crc = zlib.crc32(chunk, crc)
    return crc


def id_when_saved(part: Path) -> str:
    """The id that a folder of files will have as a model's part."""
    return fingerprint({"files": {name: _describe(part / name) for name in _file_names((part, {}))}})


def _describe(file: Path) -> dict[str, int]:
    size = file.stat().st_size
    return {"bytes": size, "crc32": file_checksum(file)} if size <= _CHECKSUM_LIMIT else {"bytes": size}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(folder / _LOCK):
        # Files are staged only under this lock, so any that are here now were left by a kill.
        for path in filter(_is_staged, list(folder.iterdir())):
            path.unlink()
        yield
