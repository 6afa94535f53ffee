"""A job's process: `python -m polyseme_pipelines.jobs.runner FOLDER`. It holds the folder's lock while it lives."""

import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from polyseme_pipelines.jobs.models import last_saved
from polyseme_pipelines.running import progress
from polyseme_pipelines.running.progress import Event, Quotation, StageProgress, attempt, to_json

REQUEST, REMARKS, PROGRESS = "request.json", "remarks.jsonl", "progress.json"
CANCEL, LOCK, UPLOADS = "cancel", "lock", "uploads"

_SECONDS_BETWEEN_LOOKS = 0.2


def run(folder: Path) -> int:
    request = json.loads((folder / REQUEST).read_bytes())
    out, latest = Path(request["out"]), [StageProgress("Starting")]
    tidied, quoting = threading.Event(), False

    def record(event: Event) -> None:
        if isinstance(event, StageProgress):
            latest[0] = event
            return
        message = tuple(piece for piece in event.message if quoting or not isinstance(piece, Quotation))
        with (folder / REMARKS).open("a", encoding="utf-8") as remarks:
            remarks.write(to_json(event._replace(message=message)) + "\n")

    def work() -> None:
        nonlocal quoting
        from polyseme_pipelines.build.example import build_example
        from polyseme_pipelines.build.request import Request
        from polyseme_pipelines.build.resensing import finish_model
        from polyseme_pipelines.build.run import build

        try:
            asked = Request.of(**request)
            quoting = asked.text
            if asked.inputs:
                build(asked, finish=False)
            else:
                build_example(out, asked.map)
        finally:
            if last_saved(out):
                shutil.rmtree(folder / UPLOADS, ignore_errors=True)
            tidied.set()
        finish_model(out)

    def cancelled() -> bool:
        """Whether to stop now. A job with a saved model cannot be resumed, so it first deletes its uploads."""
        return (folder / CANCEL).exists() and (tidied.is_set() or not last_saved(out))

    with FileLock(folder / LOCK):
        threading.Thread(target=_attend, args=(folder, latest, cancelled), daemon=True).start()
        progress.print_nothing()
        progress.listeners.append(record)
        return attempt(work, record)


def _attend(folder: Path, latest: list[StageProgress], cancelled: Callable[[], bool]) -> None:
    """Shows progress until the job is cancelled. A build may be killed at any point, and its workers end with it."""
    staged = folder / f"{PROGRESS}.new"
    while not cancelled():
        with suppress(OSError):
            staged.write_text(to_json(latest[0]), encoding="utf-8")
            staged.replace(folder / PROGRESS)
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)


if __name__ == "__main__":
    sys.exit(run(Path(sys.argv[1])))
