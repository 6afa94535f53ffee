"""A job's process: `python -m polyseme_pipelines.jobs.runner FOLDER`. It holds the folder's lock while it lives."""

import json
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

ARGUMENTS, CANCEL, LOCK, PROGRESS, UPLOADS = "arguments.json", "cancel", "lock", "progress.json", "uploads"

_SECONDS_BETWEEN_LOOKS = 0.2


def run(folder: Path) -> int:
    # The latest step, the share of it that is done, and the seconds left.
    latest: list[object] = ["Starting", 0, None]

    def remember(*step: object) -> None:
        latest[:] = step

    with FileLock(folder / LOCK):
        threading.Thread(target=_attend, args=(folder, latest), daemon=True).start()
        from polyseme_pipelines import cli, progress

        progress.listeners.append(remember)
        status = cli.main(json.loads((folder / ARGUMENTS).read_bytes()))
        if status == 0:
            shutil.rmtree(folder / UPLOADS, ignore_errors=True)
        return status


def _attend(folder: Path, latest: list[object]) -> None:
    """Shows progress until the job is cancelled. A build may be killed at any point, and its workers end with it."""
    staged = folder / f"{PROGRESS}.new"
    while not (folder / CANCEL).exists():
        with suppress(OSError):
            staged.write_text(json.dumps(latest, default=float))
            staged.replace(folder / PROGRESS)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)


if __name__ == "__main__":
    sys.exit(run(Path(sys.argv[1])))
