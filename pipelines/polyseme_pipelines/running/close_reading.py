"""Reads one word closely in a thread of its own, so that it outlasts a reload and holds up no other page."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from polyseme.contents import Contents
from polyseme.encoders.pretrained.encoder import open_pretrained
from polyseme.errors import PolysemeError
from polyseme.progress import Update

# By model folder and query.
_readings: dict[tuple[Path, str], "CloseReading"] = {}
_starting = threading.Lock()
_here = threading.local()


class _CancelledError(Exception):
    pass


@dataclass
class CloseReading:
    """A reading's state: `doing` names its present step, and `done` is the share of that step that is finished."""

    doing: str = "Loading the encoder"
    done: float = 0
    running: bool = True
    error: str = ""
    cancelled: threading.Event = field(default_factory=threading.Event)

    def run(self, model: Contents, word: str, encoder: str, count: int | None, agreed: bool) -> None:
        _here.reading = self
        try:
            checkpoint = open_pretrained(encoder, model.language, lambda _: agreed, self.display)
            model.line_editor().redraft(model.query(word), checkpoint.id, count)
        except _CancelledError:
            pass
        except (PolysemeError, OSError) as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"The reading failed: {error!r}."
            raise
        finally:
            self.running = False

    @contextmanager
    def display(self, label: str, total: int) -> Iterator[Update]:
        def update(done: int) -> None:
            if self.cancelled.is_set():
                raise _CancelledError
            self.doing, self.done = label, done / max(total, 1)

        update(0)
        yield update


def start_reading(model: Contents, word: str, encoder: str, count: int | None, *, agreed: bool) -> None:
    """Starts reading the word, unless that is under way. `agreed` says whether the user allows a download."""
    with _starting:
        if not ((earlier := reading_of(model, word)) and earlier.running):
            reading = _readings[model.folder, model.query(word).name] = CloseReading()
            threading.Thread(target=reading.run, args=(model, word, encoder, count, agreed), daemon=True).start()


def reading_in_this_thread() -> CloseReading | None:
    return getattr(_here, "reading", None)


def reading_of(model: Contents, word: str) -> CloseReading | None:
    """The word's latest reading, until `forget_reading` is called."""
    return _readings.get((model.folder, model.query(word).name))


def forget_reading(model: Contents, word: str) -> None:
    _readings.pop((model.folder, model.query(word).name), None)
