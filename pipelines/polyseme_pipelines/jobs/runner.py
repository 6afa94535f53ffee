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

from polyseme_pipelines.jobs.events import attempt, to_json
from polyseme_pipelines.running import progress
from polyseme_pipelines.running.progress import Event, Step

REQUEST, REMARKS, PROGRESS = "request.json", "remarks.jsonl", "progress.json"
CANCEL, LOCK, UPLOADS = "cancel", "lock", "uploads"

_SECONDS_BETWEEN_LOOKS = 0.2


def run(folder: Path) -> int:
    latest = [Step("Starting")]

    def record(event: Event) -> None:
        if isinstance(event, Step):
            latest[0] = event
        else:
            with (folder / REMARKS).open("a", encoding="utf-8") as remarks:
                remarks.write(to_json(event) + "\n")

    def work() -> None:
        from polyseme_pipelines.build.request import Request
        from polyseme_pipelines.build.run import build

        build(Request.of(**json.loads((folder / REQUEST).read_bytes())))
        shutil.rmtree(folder / UPLOADS, ignore_errors=True)

    with FileLock(folder / LOCK):
        threading.Thread(target=_attend, args=(folder, latest), daemon=True).start()
        progress.listeners.append(record)
        return attempt(work, record)


def _attend(folder: Path, latest: list[Step]) -> None:
    """Shows progress until the job is cancelled. A build may be killed at any point, and its workers end with it."""
    staged = folder / f"{PROGRESS}.new"
    while not (folder / CANCEL).exists():
        with suppress(OSError):
            staged.write_text(to_json(latest[0]), encoding="utf-8")
            staged.replace(folder / PROGRESS)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)


if __name__ == "__main__":
    sys.exit(run(Path(sys.argv[1])))
