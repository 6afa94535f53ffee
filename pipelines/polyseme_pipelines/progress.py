"""Progress on standard error: a bar in a terminal, a line now and then in a log."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn

Update = Callable[[float], None]

# Outside a terminal, each is told the step's label, the share of it that is done, and the seconds left if known.
listeners: list[Callable[[str, float, float | None], None]] = []

_SECONDS_BETWEEN_LINES = 5
_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str) -> None:
    """One line on standard error."""
    _console.print(message)


def duration(seconds: float) -> str:
    """As 0:04:05."""
    return str(timedelta(seconds=round(seconds)))


def is_progress_line(line: str) -> bool:
    """Whether `progress` wrote this line of a log."""
    return bool(re.fullmatch(r"[^:]+: (started|done in \d[^%]*:\d\d|\d+%, \d.*:\d\d left)", line))


@contextmanager
def progress(label: str, total: float = 1.0) -> Iterator[Update]:
    """Yields a function to call with the amount done so far, out of `total`."""
    started = time.monotonic()
    with (_bar if _console.is_terminal else _lines)(label, total) as update:
        yield update
    say(f"{label}: done in {duration(time.monotonic() - started)}")


@contextmanager
def _bar(label: str, total: float) -> Iterator[Update]:
    columns = (TextColumn(label, markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, TimeRemainingColumn(), "left", console=_console, transient=True) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def _lines(label: str, total: float) -> Iterator[Update]:
    started = last_line = time.monotonic()
    resumed_from: float | None = None

    def update(done: float) -> None:
        nonlocal last_line, resumed_from
        if resumed_from is None:
            resumed_from = done
        now = time.monotonic()
        left = (now - started) * (total - done) / (done - resumed_from) if resumed_from < done < total else None
        for listener in listeners:
            listener(label, done / total if total else 0, left)
        if now - last_line >= _SECONDS_BETWEEN_LINES and left is not None:
            last_line = now
            say(f"{label}: {done / total:.0%}, {duration(left)} left")

    say(f"{label}: started")
    for listener in listeners:
        listener(label, 0, None)
    yield update
