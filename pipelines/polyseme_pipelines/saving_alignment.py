"""Saves the alignment that a model is using: into its folder, or into a copy."""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme.storage.folder import publish_model, read_manifest


def save_alignment(model: Model, folder: Path) -> None:
    """`polyseme refresh` runs as a process of its own, so a server does not keep the memory that the map takes."""
    anchoring = model.space.anchoring
    options = ["--anchors", anchoring.strategy, "--anchor-count", str(anchoring.count), "--seed", str(anchoring.seed)]
    options += ["--centre" if anchoring.centre else "--no-centre", "--map" if model.derived.with_map else "--no-map"]
    with tempfile.TemporaryDirectory() as scratch:
        if anchoring.strategy == "list":
            (listed := Path(scratch) / "anchors.txt").write_text("\n".join(anchoring.words), encoding="utf-8")
            options += ["--anchor-list", str(listed)]
        command = [sys.executable, "-P", "-m", "polyseme_pipelines.cli", "refresh", str(folder.absolute()), *options]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or ["The refresh was stopped."])[-1].removeprefix("Error: ")
        raise PolysemeError(f"The alignment was not saved. {cause}")


def save_alignment_in_copy(model: Model, parent: Path) -> Path:
    """The copy appears in `parent`, with the model's names, only once it is refreshed, and replaces nothing."""
    anchoring, parts = model.space.anchoring, read_manifest(model.folder)["parts"]
    name = f"{'demo' if model.is_demo else model.folder.name}-{anchoring.strategy}-{anchoring.count}"
    try:
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=parent) as staging:
            copy = Path(staging) / name
            publish_model(copy, {part: (model.folder / kept["folder"], kept["info"]) for part, kept in parts.items()})
            model.corrections.save(copy, model.trained.id)
            save_alignment(model, copy)
            names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
            return copy.rename(next(parent / free for free in names if not (parent / free).exists()))
    except OSError as error:
        raise PolysemeError(f"The copy could not be made in {parent}: {error.strerror}.") from error
