"""Reads one word closely in a thread of its own, so that it outlasts a reload and holds up no other page."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polyseme.contents import Contents
from polyseme.encoders.pretrained.encoder import open_pretrained
from polyseme.errors import PolysemeError
from polyseme.progress import Update

# By model folder and query.
_readings: dict[tuple[Path, str], "CloseReading"] = {}
_starting = threading.Lock()


class _CancelledError(Exception):
    pass


class CloseReading(threading.Thread):
    """A thread that reads one word. `doing` names its present step, and `done` is the finished share of that step."""

    def __init__(self, model: Contents, word: str, encoder: str, count: int | None, agreed: bool) -> None:
        super().__init__(target=self._read, args=(model, word, encoder, count, agreed), daemon=True)
        self.doing, self.done = "Loading the encoder", 0.0
        self.error = ""
        self.cancelled = threading.Event()

    def _read(self, model: Contents, word: str, encoder: str, count: int | None, agreed: bool) -> None:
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
        if not ((earlier := reading_of(model, word)) and earlier.is_alive()):
            reading = CloseReading(model, word, encoder, count, agreed)
            reading.start()
            _readings[model.folder, model.query(word).name] = reading


def reading_of(model: Contents, word: str) -> CloseReading | None:
    """The word's latest reading, until `forget_reading` is called."""
    return _readings.get((model.folder, model.query(word).name))


def forget_reading(model: Contents, word: str) -> None:
    _readings.pop((model.folder, model.query(word).name), None)
