"""Reads one word closely in a thread of its own, so that it outlasts a reload and holds up no other page."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from polyseme.contents import Contents
from polyseme.encoders.choosing import open_encoder
from polyseme.encoders.pretrained.hub import Download
from polyseme.errors import PolysemeError

Stage = Literal["waiting", "downloading", "loading", "reading"]

_SECONDS_BETWEEN_LOOKS = 0.2

# By model folder and query.
_readings: dict[tuple[Path, str], "CloseReading"] = {}
_starting = threading.Lock()
# Two readings at once would each take twice as long, and might load two models.
_turn = threading.Lock()


class _CancelledError(Exception):
    pass


@dataclass
class CloseReading:
    """`done` and `total` count bytes while it downloads, and uses while it reads."""

    stage: Stage = "waiting"
    done: int = 0
    total: int = 0
    running: bool = True
    error: str = ""
    cancelled: threading.Event = field(default_factory=threading.Event)

    def run(self, model: Contents, word: str, encoder: str, count: int | None, download: Download | None) -> None:
        try:
            with self._in_turn():
                if download:
                    self.stage = "downloading"
                    download.fetch(self._report)
                self.stage, self.done, self.total = "loading", 0, 0
                opened = open_encoder(encoder, model.language, agree=lambda _: False)
                model.line_editor().redraft(model.query(word), opened, count, self._report_reading)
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
    def _in_turn(self) -> Iterator[None]:
        while not _turn.acquire(timeout=_SECONDS_BETWEEN_LOOKS):
            self._report(0, 0)
        try:
            yield
        finally:
            _turn.release()

    def _report_reading(self, done: int, total: int) -> None:
        self.stage = "reading"
        self._report(done, total)

    def _report(self, done: int, total: int) -> None:
        if self.cancelled.is_set():
            raise _CancelledError
        self.done, self.total = done, total


def start_reading(model: Contents, word: str, encoder: str, count: int | None, download: Download | None) -> None:
    """Unless the word is being read already. `download` is one that the user has agreed to."""
    with _starting:
        if not ((earlier := reading_of(model, word)) and earlier.running):
            reading = _readings[model.folder, model.query(word).name] = CloseReading()
            threading.Thread(target=reading.run, args=(model, word, encoder, count, download), daemon=True).start()


def reading_of(model: Contents, word: str) -> CloseReading | None:
    """The last one that was started, until it is forgotten."""
    return _readings.get((model.folder, model.query(word).name))


def forget_reading(model: Contents, word: str) -> None:
    _readings.pop((model.folder, model.query(word).name), None)
