"""Runs tasks on this machine's cores, or on a Dask cluster. Both are `concurrent.futures` executors."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path

from polyseme.errors import PolysemeError
from polyseme_pipelines.build.tasks import Task
from polyseme_pipelines.progress import progress

_CONNECT_SECONDS = 10


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """`count` workers behind an executor."""

    def __init__(self, executor: Executor, count: int) -> None:
        self.count = count
        self._executor = executor
        self._started: dict[Path, Future[None]] = {}

    def start(self, task: Task) -> None:
        """Starts the task in the background, unless it is finished or started."""
        if task.folder not in self._started and not task.folder.exists():
            self._started[task.folder] = self._executor.submit(task.run)

    def run(self, label: str, tasks: Sequence[Task]) -> list[Path]:
        """Finishes the tasks, costliest first, and returns their folders."""
        for task in sorted(tasks, key=lambda task: -task.cost):
            self.start(task)
        if pending := {self._started[task.folder] for task in tasks if task.folder in self._started}:
            with progress(label, sum(task.cost for task in tasks)) as update:
                while pending:
                    update(sum(task.cost * task.progress for task in tasks))
                    finished, pending = wait(pending, timeout=0.5, return_when=FIRST_EXCEPTION)
                    for future in finished:
                        future.result()
        return [task.folder for task in tasks]


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent) as executor:
        try:
            yield Workers(executor, count)
        except BrokenProcessPool as error:
            raise PolysemeError(
                "A worker was killed, most likely for lack of memory. The same command resumes; try fewer --workers."
            ) from error
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the build, and ends with it however it ends."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def cluster_workers(address: str, work: Path) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise PolysemeError("--scheduler needs Dask: install Polyseme with its `cluster` extra.") from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise PolysemeError(f"No Dask scheduler answers at {address}; start one with `dask scheduler`.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise PolysemeError(f"The scheduler has no workers; start some with `dask worker {address}`.") from error
        sees_folder = client.run(os.path.isdir, work)
        if blind := [worker for worker, sees in sees_folder.items() if not sees]:
            raise PolysemeError(f"The worker {blind[0]} cannot see {work}; put --work on a folder that all share.")
        try:
            yield Workers(client.get_executor(pure=False), len(sees_folder))
        except KilledWorker as error:
            raise PolysemeError("One task ended several workers, most likely for lack of memory.") from error
