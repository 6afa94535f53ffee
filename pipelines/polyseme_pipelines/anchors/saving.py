"""Saves the alignment that a model is using: into its folder, or into a copy. Also adds a missing map."""

import itertools
import json
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.storage.folder import publish_model, read_manifest
from polyseme_pipelines.running.progress import Remark, attempt, from_json, to_json


def save_alignment(model: Contents, folder: Path) -> None:
    _refresh_apart(folder, "The alignment was not saved. ", changes=asdict(model.space.anchoring))


def add_missing_map(folder: Path) -> None:
    _refresh_apart(folder, "The map was not drawn. ", changes={}, with_map=True)


def _refresh_apart(folder: Path, failure: str, **arguments: Any) -> None:
    """The refresh runs as a process of its own, so a server does not keep the memory that the map takes."""
    request = json.dumps({"folder": str(folder.absolute()), **arguments})
    command = [sys.executable, "-P", "-m", "polyseme_pipelines.anchors.saving"]
    done = subprocess.run(command, input=request.encode(), capture_output=True, check=False)
    if done.returncode:
        last = [from_json(line) for line in done.stdout.splitlines()[-1:]]
        cause = next((event.message for event in last if isinstance(event, Remark)), ("The refresh was stopped.",))
        raise PolysemeError(failure, *cause)


def save_alignment_in_copy(model: Contents, parent: Path) -> Path:
    """The copy appears in `parent`, with the model's entries, only once it is refreshed, and replaces nothing."""
    anchoring, parts = model.space.anchoring, read_manifest(model.folder)["parts"]
    name = f"{'demo' if model.is_demo else model.folder.name}-{anchoring.strategy}-{anchoring.count}"
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=parent) as staging:
            copy = Path(staging) / name
            publish_model(copy, {part: (model.folder / kept["folder"], kept["info"]) for part, kept in parts.items()})
            if model.book.steps:
                model.store.copy(copy).secure()
            save_alignment(model, copy)
            names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
            return copy.rename(next(parent / free for free in names if not (parent / free).exists()))
    except OSError as error:
        raise PolysemeError(f"The copy could not be made in {parent}: {error.strerror}.") from error


def _refresh_as_asked() -> None:
    from polyseme_pipelines.build.refresh import refresh

    request = json.load(sys.stdin)
    changes = {name: tuple(value) if name == "words" else value for name, value in request["changes"].items()}
    refresh(Path(request["folder"]), changes, with_map=request.get("with_map"))


if __name__ == "__main__":
    sys.exit(attempt(_refresh_as_asked, lambda event: print(to_json(event))))
