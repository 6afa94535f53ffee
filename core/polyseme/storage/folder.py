"""A model folder is a manifest and the parts that it names, each part a sub-folder.

A part is never changed in place. Its successor is moved in under a new name, and replacing the manifest switches to it
in one step, so a kill or a full disk leaves the model as it was.
"""

import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.errors import PolysemeError

FORMAT = 1
MANIFEST = "manifest.json"

# Larger files are checked by size alone, so that opening a large model does not read it.
_CHECKSUM_LIMIT = 32 << 20
_PART_FOLDER = re.compile(r"(trained|derived|added-[a-z]+)-(\d+)")
_STAGING_PREFIX = ".polyseme-staging-"
_LOCK = ".polyseme-lock"


@dataclass(frozen=True, eq=False)
class Part:
    """One part: what the manifest says about it, and its arrays."""

    info: dict[str, Any]
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, array in self.arrays.items():
            np.save(folder / f"{name}.npy", array, allow_pickle=False)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)


def load_arrays(folder: Path) -> dict[str, np.ndarray]:
    """Every `.npy` file of a folder, memory-mapped."""
    return {file.stem: map_array(file) for file in folder.glob("*.npy")}


def map_array(file: Path) -> np.ndarray:
    return np.asarray(np.load(file, mmap_mode="r", allow_pickle=False))


def read_manifest(folder: Path) -> dict[str, Any]:
    file = folder / MANIFEST
    if not file.is_file():
        cause = f"it has no {MANIFEST}" if folder.exists() else "it does not exist"
        raise PolysemeError(f"{folder} is not a model: {cause}.")
    try:
        manifest = json.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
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
    return manifest


def open_part(folder: Path, manifest: dict[str, Any], name: str) -> Part:
    """The part, once each of its files has been checked against the manifest."""
    entry, arrays, files = manifest["parts"][name], {}, {}
    if not _PART_FOLDER.fullmatch(entry["folder"]):
        raise PolysemeError(f"{folder / MANIFEST} is damaged: {entry['folder']!r} is no part of a model.")
    for file_name, expected in entry["files"].items():
        file = folder / entry["folder"] / Path(file_name).name
        cure = " `polyseme refresh` makes it again." if name == "derived" else ""
        if not file.is_file():
            raise PolysemeError(f"The model is damaged: {file} is missing.{cure}")
        if _describe(file) != expected:
            raise PolysemeError(f"The model is damaged: {file} is not as it was saved.{cure}")
        try:
            if file.suffix == ".npy":
                arrays[file.stem] = map_array(file)
            else:
                files[file.name] = file.read_bytes()
        except ValueError as error:
            raise PolysemeError(f"The model is damaged: {file} is not an array of numbers.{cure}") from error
    return Part(entry["info"], arrays, files)


@contextmanager
def reporting_damage(folder: Path) -> Iterator[None]:
    """Every file is checked against the manifest, so whatever else goes wrong in opening a model is the manifest."""
    try:
        yield
    except (KeyError, TypeError, AttributeError) as error:
        raise PolysemeError(f"{folder / MANIFEST} is damaged: an entry is missing or wrong ({error}).") from error


def check_replaceable(folder: Path) -> None:
    """A build may fill a new or empty folder, or replace a model, and nothing else."""
    if folder.exists() and not folder.is_dir():
        raise PolysemeError(f"{folder} is a file, and --out needs a folder.")
    if folder.exists() and not all(_is_ours(path.name) for path in folder.iterdir()):
        try:
            read_manifest(folder)
        except PolysemeError as error:
            raise PolysemeError(f"{error} It was left alone; choose another --out.") from error


def publish_model(folder: Path, parts: Mapping[str, tuple[Path, dict[str, Any]]]) -> None:
    """Makes the folder a model of these parts alone, each given as a folder of files and its info."""
    check_replaceable(folder)
    if folder.exists():
        with _locked(folder):
            _switch(folder, {}, parts)
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING_PREFIX, dir=folder.parent) as staging:
        (whole := Path(staging) / "model").mkdir()
        _switch(whole, {}, parts)
        whole.rename(folder)


def publish_part(folder: Path, name: str, part: Part, trained_id: str) -> None:
    """Adds or replaces one part, provided that the model is still the one that it was made from."""
    with _locked(folder), tempfile.TemporaryDirectory() as staging:
        kept = read_manifest(folder)["parts"]
        if kept["trained"]["info"]["id"] != trained_id:
            raise PolysemeError(f"{folder} was rebuilt meanwhile, so nothing was saved into it.")
        part.write(Path(staging))
        _switch(folder, kept, {name: (Path(staging), part.info)})


def replace_file(file: Path, content: bytes) -> None:
    """The file has its old content or its new one, whatever happens."""
    staged = file.with_name(f"{_STAGING_PREFIX}{os.urandom(4).hex()}")
    try:
        with staged.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        staged.replace(file)
    finally:
        staged.unlink(missing_ok=True)


def _switch(folder: Path, kept: dict[str, Any], parts: Mapping[str, tuple[Path, dict[str, Any]]]) -> None:
    entries, before = dict(kept), {path.name for path in folder.iterdir()}
    try:
        for name, (source, info) in parts.items():
            numbers = [int(found[2]) for found in map(_PART_FOLDER.fullmatch, before) if found and found[1] == name]
            target = folder / f"{name}-{max(numbers, default=0) + 1}"
            target.mkdir()
            files = {file.name: _copy(file, target / file.name) for file in sorted(source.iterdir())}
            entries[name] = {"folder": target.name, "info": info, "files": files}
        manifest = {"polyseme_format": FORMAT, "parts": entries}
        replace_file(folder / MANIFEST, json.dumps(manifest, indent=1).encode() + b"\n")
    except OSError:
        _remove_parts(folder, before)
        raise
    _remove_parts(folder, [entry["folder"] for entry in entries.values()])


def _copy(source: Path, target: Path) -> dict[str, int]:
    shutil.copyfile(source, target)
    with target.open("rb+") as stream:
        os.fsync(stream.fileno())
    return _describe(target)


def _remove_parts(folder: Path, keep: Iterable[str]) -> None:
    for name in {path.name for path in folder.iterdir()} - set(keep):
        if _PART_FOLDER.fullmatch(name):
            shutil.rmtree(folder / name, ignore_errors=True)


def _is_ours(name: str) -> bool:
    return name == _LOCK or name.startswith(_STAGING_PREFIX) or bool(_PART_FOLDER.fullmatch(name))


def _describe(file: Path) -> dict[str, int]:
    size = file.stat().st_size
    return {"bytes": size, "crc32": zlib.crc32(file.read_bytes())} if size <= _CHECKSUM_LIMIT else {"bytes": size}


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock

    with FileLock(folder / _LOCK):
        yield
