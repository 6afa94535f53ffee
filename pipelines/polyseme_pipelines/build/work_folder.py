"""The folder for the stages' files, and the lock that keeps two builds out of one model."""

import errno
import gc
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.folders import WORK_SUFFIX
from polyseme_pipelines.running.progress import say, warn

_WORK_ENTRY = re.compile(r"lock|\..*|[a-z]+-[0-9a-f]{12}(\..+)?")
_EVERYTHING = "the corpus's whole text and its metadata"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def beside(out: Path) -> Path:
    """Where a build keeps its lock and, unless it is given a folder for them, its stages."""
    return out.resolve().with_name(out.resolve().name + WORK_SUFFIX)


@contextmanager
def work_folder(out: Path, kept: Path | None = None, dry_run: bool = False, text: bool = True) -> Iterator[Path]:
    """Locks and yields the work folder, which by default is kept only to resume. `text` is False for `--no-text`."""
    folder = beside(out)
    if folder.exists() and not all(_WORK_ENTRY.fullmatch(path.name) for path in folder.iterdir()):
        cause = f"{folder} is not a build's folder. It was left alone; move it, or choose another "
        raise PolysemeError(cause, Setting("out"), ".")
    _check_writable(out, folder)
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout as error:
        raise PolysemeError(
            f"Another build is writing {out}; wait for it, or choose another ", Setting("out"), "."
        ) from error
    work = kept.resolve() / f"stages{WORK_SUFFIX}" if kept else folder
    resuming, finished = _worth_keeping(folder), False
    if not text and not kept:
        # This is said at the start, since a build that is killed cannot say it later.
        say(f"Until this has finished, {work} holds {_EVERYTHING}.")
    try:
        with lock, _explaining_stops(f"{out} or {kept}" if kept else str(out)):
            try:
                work.mkdir(parents=True, exist_ok=True)
                yield work
                finished = not (dry_run and resuming)
            finally:
                if finished or not _worth_keeping(folder):
                    _remove(folder)
                for left in dict.fromkeys([work, folder]):
                    if any(left.glob("text-*")):
                        tell = say if text else warn
                        tell(f"{left} still holds {_EVERYTHING}. Delete it when you are done.")
    finally:
        with suppress(OSError):
            folder.rmdir()


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        # Windows deletes no file that is still mapped, nor the lock while it is held.
        gc.collect()
        shutil.rmtree(folder, ignore_errors=True)


def _check_writable(out: Path, work: Path) -> None:
    try:
        if out.exists():
            tempfile.TemporaryFile(dir=out).close()
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PolysemeError(
            f"{out} cannot be written ({error.strerror}); choose another ", Setting("out"), "."
        ) from error


def _worth_keeping(work: Path) -> bool:
    """Whether more was done than tokenising one part, which takes a second."""
    return any(work.glob("tokens-*/000001")) or any(work.glob("ids-*/000000"))


@contextmanager
def _explaining_stops(places: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say("Stopped. The same command resumes.")
        raise
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        cause = f"There is no room to write {places} ({os.strerror(error.errno)})."
        raise PolysemeError(f"{cause} Free some space; the same command resumes.") from error
