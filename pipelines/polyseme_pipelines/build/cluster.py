"""Runs tasks on a Dask cluster. Only their arguments travel through Dask; all data goes through the work folder."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.build.workers import Workers
from polyseme_pipelines.running.progress import say

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 10
FIRST_WORKER_SECONDS = 30
_SECONDS_BETWEEN_LOOKS = 5
_VERSION = version("polyseme")


class _ClusterWorkers(Workers):
    are_local = False

    def __init__(self, client: "Client") -> None:
        super().__init__(client.get_executor(pure=False), sum(client.nthreads().values()))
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
def cluster_workers(address: str, work: Path) -> Iterator[Workers]:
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
            yield _ClusterWorkers(client)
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
