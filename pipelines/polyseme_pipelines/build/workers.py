"""Runs tasks on a `concurrent.futures` executor: here this machine's cores, and in `cluster` a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType

from threadpoolctl import threadpool_limits

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.build.tasks import Task
from polyseme_pipelines.running.progress import progress

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
# Importing and compiling make millions of objects, and Python would search them for cycles after every 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# Python's process pool allows no more on Windows.
_MOST_WORKERS_ON_WINDOWS = 61


class Workers:
    """`count` workers behind an executor."""

    are_local = True

    def __init__(self, executor: Executor, count: int, carry_out: Callable[[Task], None] | None = None) -> None:
        self.count = count
        self._executor, self._carry_out = executor, carry_out or run_on_one_thread
        self._seen: set[Path] = set()
        self._started: dict[Path, Future[None]] = {}

    def start(self, task: Task) -> None:
        """Starts the task in the background, unless it is finished or started."""
        if task.folder in self._seen:
            return
        self._seen.add(task.folder)
        task.tidy()
        if not task.folder.exists():
            with _interrupts_held(), _fresh_start():
                self._started[task.folder] = self._executor.submit(self._carry_out, task)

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
                    self._watch()
        return [task.folder for task in tasks]

    @contextmanager
    def sharing_memory(self) -> Iterator["Workers"]:
        """As many threads of this process, which share one copy of an encoder; or a cluster's own workers."""
        if not self.are_local:
            yield self
            return
        pool = ThreadPoolExecutor(self.count)
        try:
            with threadpool_limits(1, "blas"):
                yield Workers(pool, self.count, Task.run)
        finally:
            pool.shutdown(cancel_futures=True)

    def _watch(self) -> None:
        """Called twice a second while tasks run."""


def run_on_one_thread(task: Task) -> None:
    """Tasks are the unit of parallel work, and one thread makes each repeatable.

    The limit is never lifted, since a Dask worker runs several tasks in one process. The variables reach the libraries
    that a task loads later, which `threadpool_limits` does not.
    """
    os.environ.update(_ONE_THREAD)
    _limit_threads()
    task.run()


@cache
def _limit_threads() -> None:
    threadpool_limits(1)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Blocks Ctrl-C. A worker that starts meanwhile inherits that, and so prints no traceback during its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _fresh_start() -> Iterator[None]:
    """A worker started meanwhile has one thread from its first import, which is all that Apple's BLAS heeds.

    Nor does it run the caller's script again, so a script needs no main guard.
    """
    main, variables = sys.modules["__main__"], {name: os.environ.get(name) for name in _ONE_THREAD}
    sys.modules["__main__"] = ModuleType("__main__")
    os.environ.update(_ONE_THREAD)
    try:
        yield
    finally:
        sys.modules["__main__"] = main
        for name, value in variables.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _follow_parent) as executor:
        try:
            yield Workers(executor, count)
        except BrokenProcessPool as error:
            raise PolysemeError(
                "A worker was killed, most likely for lack of memory. The same command resumes; try fewer ",
                Setting("workers"),
                ".",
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

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
