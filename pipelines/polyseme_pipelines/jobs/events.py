"""Events between processes, as JSON."""

import json
from collections.abc import Callable

from polyseme.errors import Message, PolysemeError, Setting
from polyseme_pipelines.running.progress import Event, Remark, StageProgress


def to_json(event: Event) -> str:
    """One line. A setting is a list of its name and value."""
    if isinstance(event, StageProgress):
        return json.dumps({"kind": "step", **event._asdict()})
    return json.dumps(event._asdict(), default=str)


def from_json(line: str | bytes) -> Event:
    fields = json.loads(line)
    if (kind := fields.pop("kind")) == "step":
        return StageProgress(**fields)
    return Remark(kind, tuple(Setting(*piece) if isinstance(piece, list) else piece for piece in fields["message"]))


def attempt(work: Callable[[], object], report: Callable[[Event], None]) -> int:
    """Returns a process's status. A fault of ours is reported, and raised too, for the sake of its traceback."""
    message: Message
    try:
        work()
        return 0
    except PolysemeError as error:
        message = error.message
    except OSError as error:
        message = (f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.",)
    except MemoryError:
        message = ("There is not enough memory.",)
    except Exception as error:
        report(Remark("error", (f"Something unforeseen went wrong: {error!r}.",)))
        raise
    report(Remark("error", message))
    return 1
