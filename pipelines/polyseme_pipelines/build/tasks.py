"""A task fills one folder, which appears whole or not at all. Resuming is skipping the folders that are sound."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.storage.arrays import open_array, save_array
from polyseme.storage.folder import Part, file_checksum, read_manifest
from polyseme.storage.provenance import fingerprint

# Raise this when a stage's files change meaning, so that older work is not resumed.
_WORK_VERSION = 5
_CHECKSUMS = "checksums.json"


def stage_folder(work: Path, name: str, *depends_on: Any) -> Path:
    """A folder named after everything that its content depends on."""

    def describe(value: Any) -> Any:
        return value.relative_to(work).as_posix() if isinstance(value, Path) else asdict(value)

    described = json.dumps([_WORK_VERSION, depends_on], default=describe)
    return work / f"{name}-{hashlib.sha256(described.encode()).hexdigest()[:12]}"


def read_info(folder: Path) -> Any:
    return json.loads((folder / "info.json").read_text(encoding="utf-8"))


def is_sound(folder: Path) -> bool:
    """Whether a task finished this folder, and its files are still as they were written."""
    try:
        return json.loads((folder / _CHECKSUMS).read_bytes()) == _checksums(folder)
    except (OSError, ValueError):
        return False


def _checksums(folder: Path) -> dict[str, int]:
    files = [file for file in folder.rglob("*") if file.is_file() and file.name != _CHECKSUMS and file.name[0] != "."]
    return {file.relative_to(folder).as_posix(): file_checksum(file) for file in files}


@dataclass(frozen=True)
class PartFolder:
    """A part on disk, in a stage or in a model, as a task is told of it. `id` changes whenever its content does."""

    folder: Path
    id: str
    info: dict[str, Any] = field(compare=False)
    # The id that the part has in its model, if it is in one.
    fingerprint: str = ""

    @classmethod
    def of_stage(cls, stage: Path) -> "PartFolder":
        return cls(stage / "part", stage.name, read_info(stage))

    @classmethod
    def of_model(cls, model: Path, name: str) -> "PartFolder":
        entry = read_manifest(model)["parts"][name]
        return cls(model / entry["folder"], fingerprint(entry), entry["info"], fingerprint(entry))

    def open(self) -> Part:
        arrays = {file.stem: open_array(file) for file in self.folder.glob("*.npy")}
        files = {file.name: file.read_bytes() for file in self.folder.glob("*.parquet")}
        return Part(self.info, arrays, files, self.fingerprint)


class Output:
    """Where a running task writes."""

    def __init__(self, folder: Path, progress_file: Path) -> None:
        self.folder = folder
        self._progress_file = progress_file
        self._reported = 0.0

    def inside(self, name: str) -> "Output":
        (self.folder / name).mkdir()
        return Output(self.folder / name, self._progress_file)

    def save(self, **arrays: np.ndarray) -> None:
        for name, array in arrays.items():
            save_array(self.folder / f"{name}.npy", array)

    def save_info(self, info: Any) -> None:
        (self.folder / "info.json").write_text(json.dumps(info), encoding="utf-8")

    def report(self, fraction: float) -> None:
        """Writes the progress into the shared folder, so that it reaches the build from any machine."""
        if time.monotonic() - self._reported > 0.5:
            self._reported = time.monotonic()
            self._progress_file.write_text(f"{fraction:.4f}")


@dataclass(frozen=True)
class Task:
    """`function(output, *arguments)` makes `folder`; `cost` weighs it in the progress display."""

    folder: Path
    function: Callable[..., None]
    arguments: tuple[Any, ...] = ()
    cost: float = 1.0

    @property
    def progress(self) -> float:
        if self.folder.exists():
            return 1.0
        try:
            return float((self._attempts / "progress").read_bytes())
        except (OSError, ValueError):
            return 0.0

    @property
    def _attempts(self) -> Path:
        return self.folder.with_name(f"{self.folder.name}.partial")

    def run(self) -> None:
        """Makes the folder. If several processes try at once, as two builds may, the first to finish wins."""
        attempt = self._attempts / os.urandom(4).hex()
        try:
            if not self.folder.exists():
                attempt.mkdir(parents=True)
                self.function(Output(attempt, self._attempts / "progress"), *self.arguments)
                (attempt / _CHECKSUMS).write_text(json.dumps(_checksums(attempt)), encoding="utf-8")
                attempt.rename(self.folder)
        except OSError:
            if not self.folder.exists():
                raise
        finally:
            shutil.rmtree(attempt, ignore_errors=True)
            self._forget_attempts()

    def tidy(self) -> None:
        """Removes a folder that a power cut or a deletion has left damaged, so that the task runs again."""
        if self.folder.exists() and not is_sound(self.folder):
            shutil.rmtree(self.folder)
        self._forget_attempts()

    def _forget_attempts(self) -> None:
        """Forgets the progress of earlier attempts and, once the task is finished, their files."""
        if self.folder.exists():
            shutil.rmtree(self._attempts, ignore_errors=True)
        with suppress(OSError):
            (self._attempts / "progress").unlink(missing_ok=True)
            self._attempts.rmdir()
