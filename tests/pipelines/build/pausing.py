"""`polyseme`, or a Dask worker's preload, that hangs midway through a stage so that a test can kill it there.

The first process to write a file whose path matches PAUSE_AT puts its id into the file PAUSED, and sleeps.
"""

import os
import re
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import in_process
from polyseme.storage import folder
from polyseme_pipelines.build import tasks, workers
from polyseme_pipelines.cli import main


def _save_and_pause(file, array, save=folder.save_array):
    save(file, array)
    if re.search(os.environ["PAUSE_AT"], file.as_posix()):
        with suppress(FileExistsError):
            Path(os.environ["PAUSED"]).symlink_to(str(os.getpid()))
            for _ in range(6000):
                time.sleep(0.1)


def _start_worker(start=workers._follow_parent):
    """Workers do not run the main script, so they import this module to find this function."""
    start()


if __name__ == "__main__":
    import_module("pausing")
    sys.exit(main())
else:
    folder.save_array = tasks.save_array = _save_and_pause
    workers._follow_parent = _start_worker
    in_process.make_builds_small()
