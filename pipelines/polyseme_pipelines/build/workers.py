"""Runs tasks on this machine's cores, or on a Dask cluster, to which all data goes through the work folder."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_EXCEPTION,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
    wait,
)
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import ModuleType
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.build.tasks import Task, stage_folder
from polyseme_pipelines.running.progress import progress, say

if TYPE_CHECKING:
    from distributed import Client

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_ONE_THREAD = dict.fromkeys(_THREAD_VARIABLES, "1")
# Importing and compiling make millions of objects, and Python would search them for cycles after every 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
# Python's process pool allows no more on Windows.
_MOST_WORKERS_ON_WINDOWS = 61

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 30
_SECONDS_BETWEEN_LOOKS = 5
_VERSION = version("polyseme")


class Runner:
    """Runs tasks on so many `workers` behind an executor. The tasks' folders lie in `work`."""

    def __init__(self, work: Path, executor: Executor, workers: int) -> None:
        self.work, self.executor, self.workers = work, executor, workers
        self._seen: set[Path] = set()
        self._started: dict[Path, Future[None]] = {}

    def task(self, name: str, function: Callable[..., None], *arguments: Any) -> Task:
        return Task(stage_folder(self.work, name, function.__name__, arguments), function, arguments)

    def start(self, task: Task) -> None:
        """Starts the task in the background, unless it is finished or started."""
        if self._is_needed(task):
            with _interrupts_held(), _fresh_start():
                self._started[task.folder] = self.executor.submit(run_on_one_thread, task)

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

    def single(self, label: str, name: str, function: Callable[..., None], *arguments: Any) -> Path:
        return self.run(label, [self.task(name, function, *arguments)])[0]

    def each(self, label: str, name: str, function: Callable[..., None], arguments: list[tuple]) -> list[Path]:
        """Runs a task for each part. The first part's arguments name the stage."""
        stage = stage_folder(self.work, name, function.__name__, arguments[0])
        return self.run(label, [Task(stage / f"{number:06}", function, own) for number, own in enumerate(arguments)])

    def run_together(self, label: str, tasks: Sequence[Task]) -> list[Path]:
        """Runs tasks that should share one copy of an encoder. A cluster's workers do so among their own threads."""
        return self.run(label, tasks)

    def free_memory(self) -> None:
        """Frees what finished tasks have left in the workers, such as compiled code and word lists."""

    def _is_needed(self, task: Task) -> bool:
        """Whether the task is unfinished, and is asked for the first time."""
        if task.folder in self._seen:
            return False
        self._seen.add(task.folder)
        task.tidy()
        return not task.folder.exists()

    def _watch(self) -> None:
        """Called twice a second while tasks run."""


class _Processes(Runner):
    def __init__(self, work: Path, count: int) -> None:
        # The pool starts a process only when it has a task for it.
        self._new_pool = partial(ProcessPoolExecutor, count, multiprocessing.get_context("spawn"), _follow_parent)
        super().__init__(work, self._new_pool(), count)

    def run_together(self, label: str, tasks: Sequence[Task]) -> list[Path]:
        """Runs them in threads of one new process, which ends afterwards."""
        if needed := list(filter(self._is_needed, tasks)):
            self.free_memory()
            with _interrupts_held(), _fresh_start():
                future = self.executor.submit(_run_in_threads, needed, self.workers)
            self._started |= {task.folder: future for task in needed}
        folders = self.run(label, tasks)
        self.free_memory()
        return folders

    def free_memory(self) -> None:
        """The old processes end once they have finished their tasks."""
        self.executor.shutdown(wait=False)
        self.executor = self._new_pool()


def _run_in_threads(tasks: Sequence[Task], threads: int) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(Task.run, tasks))


def run_on_one_thread(task: Task) -> None:
    """Runs a task on one thread, which makes it repeatable. Tasks are the unit of parallel work.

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
    """Starts workers with one thread from their first import, which is the only limit that Apple's BLAS heeds.

    They also do not run the caller's script again, so a script needs no main guard.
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
def local_workers(work: Path, count: int) -> Iterator[Runner]:
    count = min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count
    others, runner = set(multiprocessing.active_children()), _Processes(work, count)
    try:
        yield runner
    except BrokenProcessPool as error:
        cause = "A worker was killed, most likely for lack of memory."
        raise PolysemeError(f"{cause} The same command resumes; try fewer ", Setting("workers"), ".") from error
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
            worker.join()
        runner.executor.shutdown()


def _follow_parent() -> None:
    """Makes a worker leave Ctrl-C to the build, and end with the build however that ends."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


class _Cluster(Runner):
    def __init__(self, work: Path, client: "Client") -> None:
        super().__init__(work, client.get_executor(pure=False), sum(client.nthreads().values()))
        self._client, self._looked, self._deserted = client, time.monotonic(), False

    def _watch(self) -> None:
        if time.monotonic() - self._looked < _SECONDS_BETWEEN_LOOKS:
            return
        # A busy scheduler may not answer in time. A lost one shows itself by cancelling the tasks.
        with suppress(OSError):
            deserted = not self._client.nthreads()
            if deserted and not self._deserted:
                say("The cluster has no workers left. The build goes on when one joins.")
            self._deserted = deserted
        self._looked = time.monotonic()


@contextmanager
def cluster_workers(work: Path, address: str) -> Iterator[Runner]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise PolysemeError(Setting("scheduler"), " needs Dask: install Polyseme with its `cluster` extra.") from error
    # Dask and its event loop log a traceback for each failure that is told here in one line.
    for logger in ("distributed.client", "tornado.application"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PolysemeError(f"No Dask scheduler answers at {address}; start one with `dask scheduler`.") from error
    with client:
        _check_workers(client, address, work)
        try:
            yield _Cluster(work, client)
        except KilledWorker as error:
            raise PolysemeError(
                "One task ended several workers, most likely for lack of memory. The same command resumes."
            ) from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise PolysemeError(f"The scheduler at {address} was lost. The same command resumes.") from error


def _check_workers(client: "Client", address: str, work: Path) -> None:
    try:
        client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
    except TimeoutError as error:
        raise PolysemeError(f"The scheduler has no workers; start some with `dask worker {address}`.") from error
    for worker, theirs in client.run(version, "polyseme", on_error="return").items():
        if theirs != _VERSION:
            found = "none" if isinstance(theirs, PackageNotFoundError) else theirs
            raise PolysemeError(f"The worker {worker} needs Polyseme {_VERSION}, and has {found}.")
    # A new file, because a worker may have a folder of its own under the same name.
    with NamedTemporaryFile(dir=work) as token:
        for worker, sees in client.run(Path.exists, Path(token.name)).items():
            if not sees:
                advice = ("put ", Setting("work"), " on a folder that all share.")
                raise PolysemeError(f"The worker {worker} cannot see {work}; ", *advice)
