"""A job is a `polyseme build` in a process of its own. All its state is on disk, so any tab or server can follow it."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock, Timeout

from polyseme.errors import PolysemeError
from polyseme.storage.folder import MANIFEST, replace_file
from polyseme_pipelines.corpus.folders import WORK_SUFFIX
from polyseme_pipelines.jobs.runner import ARGUMENTS, CANCEL, LOCK, PROGRESS, UPLOADS
from polyseme_pipelines.progress import is_progress_line

MAX_NAME_LENGTH = 60

State = Literal["running", "finished", "failed", "stopped"]

_JOBS = ".builds"
_LOG = "log.txt"


class Progress(NamedTuple):
    step: str
    share: float
    seconds_left: float | None


@dataclass(frozen=True)
class Job:
    """The build of the model `name` in the folder `models`."""

    models: Path
    name: str

    @property
    def out(self) -> Path:
        return self.models / self.name

    @property
    def _folder(self) -> Path:
        return self.models / _JOBS / self.name

    @property
    def state(self) -> State:
        """A job that was cancelled, killed or cut off by a restart is `stopped`."""
        if self._is_running():
            return "running"
        if (self.out / MANIFEST).exists():
            return "finished"
        return "failed" if self.error else "stopped"

    @property
    def progress(self) -> Progress:
        try:
            return Progress(*json.loads((self._folder / PROGRESS).read_bytes()))
        except (FileNotFoundError, ValueError):
            return Progress("Starting", 0, None)

    @property
    def error(self) -> str | None:
        lines = self._log()
        if any(line.startswith(("Error: ", "Traceback ")) for line in lines):
            return lines[-1].removeprefix("Error: ")
        return None

    @property
    def report(self) -> list[str]:
        """What the build has said about the corpus and its plan."""
        return [line for line in self._log() if not is_progress_line(line) and not line.startswith("Error: ")]

    def start(self) -> None:
        """Starts or resumes, and returns once the process has taken over."""
        with FileLock(self.models / _JOBS / f".{LOCK}"):
            _check_idle(self.models)
            if self.out.exists():
                raise PolysemeError(f"{self.out} exists already, and was left alone.")
            for name in (CANCEL, PROGRESS):
                (self._folder / name).unlink(missing_ok=True)
            with (self._folder / _LOG).open("wb") as log:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "polyseme_pipelines.jobs.runner", self._folder],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONWARNINGS": "ignore", "TTY_COMPATIBLE": "0"},
                    start_new_session=True,
                )
            threading.Thread(target=process.wait, daemon=True).start()
            while process.returncode is None and not (self._folder / PROGRESS).exists():
                time.sleep(0.05)

    def cancel(self) -> None:
        """Asks by a file, where a saved process id might by now be another program's."""
        if self._is_running():
            (self._folder / CANCEL).touch()

    def discard(self) -> None:
        """Removes the job with its uploads and unfinished work, and never a model or a folder that the user named."""
        if self._is_running():
            raise PolysemeError(f"{self.name} is being built; cancel it first.")
        for folder in (self.models / (self.name + WORK_SUFFIX), self._folder):
            shutil.rmtree(folder, ignore_errors=True)

    def _is_running(self) -> bool:
        if not (self._folder / LOCK).exists():
            return False
        try:
            # Another tab may hold the lock for an instant, to ask the same.
            with FileLock(self._folder / LOCK, timeout=0.05, poll_interval=0.01):
                return False
        except Timeout:
            return True

    def _log(self) -> list[str]:
        try:
            text = (self._folder / _LOG).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return []
        return text.replace(f"{self._folder / UPLOADS}{os.sep}", "").splitlines()


def list_jobs(models: Path) -> list[Job]:
    """Newest first."""
    files = sorted((models / _JOBS).glob(f"*/{ARGUMENTS}"), key=lambda file: -file.stat().st_mtime)
    return [Job(models, file.parent.name) for file in files]


def start_job(models: Path, name: str, source: Path, options: Mapping[str, object], *, uploaded: bool) -> Job:
    """`options` are those of `polyseme build`, with underscores; True gives a flag, and None or False nothing.

    An `uploaded` source is copied, so that the job outlives the visit.
    """
    job = Job(models.absolute(), name.strip())
    _check_name(job)
    _check_idle(job.models)
    try:
        job._folder.mkdir(parents=True)
    except FileExistsError as error:
        raise PolysemeError(f"A build is called {job.name} already; remove it, or choose another name.") from error
    except OSError as error:
        raise PolysemeError(f"{models} cannot be written: {error.strerror}.") from error
    try:
        if uploaded:
            source = _copy_uploads(source, job._folder / UPLOADS)
        flags = [
            f"--{option.replace('_', '-')}" + ("" if value is True else f"={value}")
            for option, value in options.items()
            if value is not None and value is not False
        ]
        arguments = ["build", str(source.absolute()), f"--out={job.out}", *flags]
        replace_file(job._folder / ARGUMENTS, json.dumps(arguments).encode())
        job.start()
    except (OSError, PolysemeError) as error:
        shutil.rmtree(job._folder, ignore_errors=True)
        raise PolysemeError(f"The build could not be started: {getattr(error, 'strerror', None) or error}") from error
    return job


def _copy_uploads(source: Path, target: Path) -> Path:
    if source.is_dir():
        return shutil.copytree(source, target)
    target.mkdir()
    return shutil.copyfile(source, target / source.name)


def _check_name(job: Job) -> None:
    name = job.name
    if not name[:1].isalnum() or not name.isprintable() or re.search(r'[/\\<>:"|?*]|\.$', name):
        raise PolysemeError(
            'A name starts with a letter or digit, holds none of / \\ < > : " | ? *, and ends in no dot.'
        )
    if len(name) > MAX_NAME_LENGTH or name.endswith(WORK_SUFFIX):
        raise PolysemeError(f"A name has at most {MAX_NAME_LENGTH} characters, and does not end in {WORK_SUFFIX}.")
    if job.out.exists() or job.out.with_name(name + WORK_SUFFIX).exists():
        raise PolysemeError(f"The name {name} is taken; choose another.")


def _check_idle(models: Path) -> None:
    for job in list_jobs(models):
        if job._is_running():
            raise PolysemeError(f"{job.name} is being built, on every core. Wait for it, or cancel it.")
