"""A task fills one folder, which appears whole or not at all. Resuming is skipping the folders that exist."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from polyseme.storage.arrays import save_array

# Raise this when a stage's files change meaning, so that older work is not resumed.
_WORK_VERSION = 1


def stage_folder(work: Path, name: str, *depends_on: Any) -> Path:
    """A folder named after everything that its content depends on."""

    def describe(value: Any) -> Any:
        return value.relative_to(work).as_posix() if isinstance(value, Path) else asdict(value)

    described = json.dumps([_WORK_VERSION, depends_on], default=describe)
    return work / f"{name}-{hashlib.sha256(described.encode()).hexdigest()[:12]}"


def read_info(folder: Path) -> Any:
    return json.loads((folder / "info.json").read_text(encoding="utf-8"))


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
        """Progress goes through the shared folder, so that it reaches the build from any machine."""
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
            return float((self._attempts / "progress").read_text())
        except (OSError, ValueError):
            return 0.0

    @property
    def _attempts(self) -> Path:
        return self.folder.with_name(f"{self.folder.name}.partial")

    def run(self) -> None:
        """Several may try at once, such as two builds that share a work folder. The first to finish ends the others."""
        attempt = self._attempts / os.urandom(4).hex()
        try:
            if not self.folder.exists():
                attempt.mkdir(parents=True)
                self.function(Output(attempt, self._attempts / "progress"), *self.arguments)
                attempt.rename(self.folder)
        except OSError:
            if not self.folder.exists():
                raise
        finally:
            shutil.rmtree(attempt, ignore_errors=True)
            self.tidy()

    def tidy(self) -> None:
        """Forgets the progress of earlier attempts and, once the task is finished, their files."""
        if self.folder.exists():
            shutil.rmtree(self._attempts, ignore_errors=True)
        with suppress(OSError):
            (self._attempts / "progress").unlink(missing_ok=True)
            self._attempts.rmdir()
