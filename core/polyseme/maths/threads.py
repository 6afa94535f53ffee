"""Spreads a job over the processor's cores, in threads. NumPy and ONNX Runtime let go of Python's lock as they work."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# More would only wait for Python's lock.
_MOST_THREADS = 4


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], most: int = _MOST_THREADS
) -> Generator[Result, None, None]:
    """Yields `work(item)` in the items' order. If the caller stops, the remaining work is cancelled."""
    if len(items) < 2:
        yield from map(work, items)
        return
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"), ThreadPoolExecutor(min(available_cores(), most, _MOST_THREADS)) as pool:
        yield from pool.map(work, items)
