"""What a long job tells its user: a bar in a terminal or a notebook, a line now and then in a log, and events."""

import html
import json
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal, NamedTuple, TypeVar

from rich.console import Console

from polyseme.errors import Message, PolysemeError, Setting, worded


class StageProgress(NamedTuple):
    """How far the work has come. `share` is of this step alone."""

    label: str
    share: float = 0.0
    seconds_left: float | None = None

    def __str__(self) -> str:
        return self.label + (f": {self.share:.0%}, {duration(self.seconds_left)} left" if self.seconds_left else "")


class Remark(NamedTuple):
    kind: Literal["note", "warning", "error"]
    message: Message


class Quotation(str):
    """A piece of a message that may quote the corpus. It is kept out of the records of a model without text."""


Event = StageProgress | Remark
Item = TypeVar("Item")

FORESEEN = (PolysemeError, OSError, MemoryError)

listeners: list[Callable[[Event], None]] = []

_SECONDS_BETWEEN_LINES, _SECONDS_BETWEEN_REDRAWS = 5, 0.25
_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(*message: str | Setting) -> None:
    _emit(Remark("note", message))
    _print(worded(message))


def warn(*message: str | Setting) -> None:
    """Tells of something that makes the result less trustworthy."""
    _emit(Remark("warning", message))
    _print(f"Warning: {worded(message)}")


def print_nothing() -> None:
    """Silences a process whose listeners record all that it has to say."""
    _console.quiet = True


def duration(seconds: float) -> str:
    """The time in the form 0:04:05."""
    return str(timedelta(seconds=round(seconds)))


@contextmanager
def progress(label: str, total: float = 1.0) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the amount done so far, out of `total`."""
    started, resumed_from = time.monotonic(), None

    def update(done: float) -> None:
        nonlocal resumed_from
        resumed_from = done if resumed_from is None else resumed_from
        spent = time.monotonic() - started
        left = float(spent * (total - done) / (done - resumed_from)) if resumed_from < done < total else None
        step = StageProgress(label, float(done / total) if total else 0.0, left)
        _emit(step)
        show(step)

    def summary() -> str:
        return f"{label}: done in {duration(time.monotonic() - started)}"

    _emit(StageProgress(label))
    with (_cell if _console.is_jupyter else _bar if _console.is_terminal else _lines)(label, summary) as show:
        yield update


def tracked(label: str, items: Collection[Item]) -> Iterator[Item]:
    """Yields the items, and shows how many are done."""
    with progress(label, len(items)) as update:
        for done, item in enumerate(items, 1):
            yield item
            update(done)


def _emit(event: Event) -> None:
    for listener in listeners:
        listener(event)


def _print(line: str) -> None:
    if _console.is_jupyter:
        # A notebook paints standard error red, and gives each of Rich's lines a box of its own.
        print(line, flush=True)
    else:
        _console.print(line)


def _now_and_then(seconds: float, show: Callable[[StageProgress], object]) -> Callable[[StageProgress], None]:
    last = time.monotonic()

    def sometimes(step: StageProgress) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds and step.seconds_left:
            last = time.monotonic()
            show(step)

    return sometimes


@contextmanager
def _bar(label: str, summary: Callable[[], str]) -> Iterator[Callable[[StageProgress], None]]:
    from rich import progress as bars

    columns = (bars.TextColumn(label, markup=False), bars.BarColumn(), bars.TaskProgressColumn())
    times = (bars.TimeElapsedColumn(), bars.TimeRemainingColumn(), "left")
    with bars.Progress(*columns, *times, console=_console, transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield lambda step: bar.update(task, completed=step.share)
    _print(summary())


@contextmanager
def _lines(label: str, summary: Callable[[], str]) -> Iterator[Callable[[StageProgress], None]]:
    _print(f"{label}: started")
    yield _now_and_then(_SECONDS_BETWEEN_LINES, lambda step: _print(str(step)))
    _print(summary())


@contextmanager
def _cell(label: str, summary: Callable[[], str]) -> Iterator[Callable[[StageProgress], None]]:
    """One line of a notebook's output, redrawn in place. Rich's own bar would need ipywidgets."""
    from IPython.display import display  # type: ignore[import-not-found, unused-ignore]

    def drawn(step: StageProgress) -> dict[str, str]:
        bar = f'<progress value="{step.share:.3f}"></progress>'
        return {"text/plain": str(step), "text/html": f"{bar} {html.escape(str(step))}"}

    line = display(drawn(StageProgress(label)), raw=True, display_id=True)
    yield _now_and_then(_SECONDS_BETWEEN_REDRAWS, lambda step: line.update(drawn(step), raw=True))
    line.update(drawn(StageProgress(summary(), 1)), raw=True)


def to_json(event: Event) -> str:
    """The event as one line, for another process. A setting is a list of its name and value."""
    if isinstance(event, StageProgress):
        return json.dumps({"kind": "step", **event._asdict()})
    return json.dumps(event._asdict(), default=str)


def from_json(line: str | bytes) -> Event:
    fields = json.loads(line)
    if (kind := fields.pop("kind")) == "step":
        return StageProgress(**fields)
    return Remark(kind, tuple(Setting(*piece) if isinstance(piece, list) else piece for piece in fields["message"]))


def explained(error: Exception) -> Message:
    """One line for the user about an error that is among the `FORESEEN`."""
    if isinstance(error, OSError):
        return (f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.",)
    return error.message if isinstance(error, PolysemeError) else ("There is not enough memory.",)


def attempt(work: Callable[[], object], report: Callable[[Event], None]) -> int:
    """Runs the work, and returns a process's status. An unforeseen error is reported, and raised for its traceback."""
    try:
        work()
    except FORESEEN as error:
        report(Remark("error", explained(error)))
        return 1
    except Exception as error:
        report(Remark("error", (f"Something unforeseen went wrong: {error!r}.",)))
        raise
    return 0
