"""What a model without text must not leave behind: earlier sentences, their readings, and a build's log."""

import gc
from dataclasses import replace
from pathlib import Path

import numpy as np

from polyseme.encoders.store import forget_readings
from polyseme.errors import PolysemeError
from polyseme.storage.folder import MANIFEST, Part, publish_parts, read_manifest
from polyseme.storage.migration import fingerprint
from polyseme_pipelines.jobs.job import Job

# Format 1 kept example sentences in these arrays of the trained part.
_EXAMPLE_ARRAYS = ("example_text", "example_offsets", "example_documents", "pair_examples")


def without_examples(trained: Part) -> Part:
    return replace(trained, arrays={name: one for name, one in trained.arrays.items() if name not in _EXAMPLE_ARRAYS})


def corpus_id_of(folder: Path) -> str:
    """The id of the text of the model that is there, if there is one and it has any."""
    return fingerprint(read_manifest(folder)["parts"].get("corpus")) if (folder / MANIFEST).exists() else ""


def remove_traces(folder: Path, corpus_id: str) -> None:
    """Once a model is saved without its text, and this process has let go of the model that had that corpus."""
    forget_readings(corpus_id)
    folder = folder.resolve()
    if (job := Job(folder.parent, folder.name)).state == "finished":
        job.forget()
    if _left_behind(folder):
        # Windows deletes no file that is still mapped. Every save tries the leftovers again.
        gc.collect()
        publish_parts(folder, {}, read_manifest(folder)["parts"]["trained"]["info"]["id"])
    if left := _left_behind(folder):
        raise PolysemeError(
            f"The model was saved without its text, but {left[0]} still holds it. "
            "Close any program that has the model open, and delete that folder."
        )


def _left_behind(folder: Path) -> list[Path]:
    texts = [*folder.glob("corpus-[0-9]*/words.npy"), *folder.glob("trained-[0-9]*/example_text.npy")]
    # A model of format 1 that was built with no examples has the array all the same.
    return sorted({file.parent for file in texts if np.load(file, mmap_mode="r").size})
