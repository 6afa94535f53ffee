"""A temporary folder for uploaded texts, which goes however the server ends."""

import shutil
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK = "polyseme-upload-", "lock"
# Its input ends when the server does, even by a kill or the closing of its terminal.
_CLEANER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


class UploadFolder:
    """A temporary folder with a `name` and a `cleanup`. A separate process removes it if this one is killed."""

    def __init__(self) -> None:
        outer = Path(tempfile.mkdtemp(prefix=_PREFIX))
        (lock := FileLock(outer / _LOCK, thread_local=False)).acquire()
        cleaner = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _CLEANER, str(outer)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.cleanup = weakref.finalize(self, _remove, lock, cleaner)
        (outer / "files").mkdir()
        self.name = str(outer / "files")


def _remove(lock: FileLock, cleaner: "subprocess.Popen[bytes]") -> None:
    lock.release()
    cleaner.communicate()


def remove_abandoned_uploads() -> None:
    """Removes the upload folders that a power cut has left. One that is in use has its lock held."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_LOCK}"):
        # The temporary folder may be shared with other users, whose links are not to be followed.
        with suppress(OSError):
            if not (lock.is_symlink() or lock.parent.is_symlink()):
                FileLock(lock).acquire(blocking=False).lock.release()
                shutil.rmtree(lock.parent)
