"""What a model without text must not leave behind: sentences, titles, metadata, readings, uploads and logs."""

import gc
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from polyseme.errors import PolysemeError
from polyseme.senses.entries.store import Store
from polyseme.spaces.trained import read_documents
from polyseme.storage.cache import forget_corpus
from polyseme.storage.folder import MANIFEST, Part, id_when_saved, publish_parts, read_manifest
from polyseme.storage.provenance import fingerprint
from polyseme_pipelines.build.reading import read_column
from polyseme_pipelines.jobs.job import Job
from polyseme_pipelines.reading import ReadOptions
from polyseme_pipelines.running.uploads import remove_abandoned_uploads

_DOCUMENTS = "documents.parquet"
# Format 1 kept example sentences in these arrays of the trained part.
_EXAMPLE_ARRAYS = ("example_text", "example_offsets", "example_documents", "pair_examples")


def without_sources(part: Part, texts: list[Path], options: ReadOptions) -> Part:
    """Takes the sentences, titles and links out of a trained or senses part. It is the same object if it had none.

    A title or link stays if it is in a column that the `options` name, as the `texts` were read under them.
    """
    had = read_documents(part) if _DOCUMENTS in part.files else []
    columns = {}
    for name, column in {"title": options.title_column, "url": options.url_column}.items():
        values = [getattr(document, name) for document in had]
        wanted = set(values)
        allowed = {value for text in texts if column for value in read_column(text, name) if value in wanted}
        columns[name] = [value if value in allowed else "" for value in values]
    if list(zip(*columns.values(), strict=True)) == had and not len(part.arrays.get("example_documents", ())):
        return part
    arrays = {name: array for name, array in part.arrays.items() if name not in _EXAMPLE_ARRAYS}
    if not any(map(any, columns.values())):
        columns = {name: [] for name in columns}
    pq.write_table(pa.table(columns), sink := pa.BufferOutputStream(), compression="zstd", use_dictionary=False)
    return replace(part, arrays=arrays, files=part.files | {_DOCUMENTS: sink.getvalue().to_pybytes()})


def forget_readings(folder: Path, corpus: Path, *, keeps_text: bool) -> None:
    """Clears the cache of the text that is about to leave the model, while it is still known which that is.

    `corpus` has the files of the text that was just read.
    """
    old = fingerprint(read_manifest(folder)["parts"].get("corpus")) if (folder / MANIFEST).exists() else ""
    new = id_when_saved(corpus)
    left = [file for one in ({old} - {new} if keeps_text else {old, new}) for file in forget_corpus(one)]
    if left and not keeps_text:
        raise PolysemeError(
            f"Nothing was saved, since {left[0]} gives the text away and could not be deleted. "
            "Close any program that has the model open, and try again."
        )


def remove_traces(folder: Path) -> None:
    """Deletes what still holds the text, once the model is saved without it and this process has closed the old one."""
    folder = folder.resolve()
    remove_abandoned_uploads()
    if (job := Job(folder.parent, folder.name)).state == "finished":
        job.forget()
    if _left_behind(folder):
        # Windows deletes no file that is still mapped. Every save tries the leftovers again.
        gc.collect()
        publish_parts(folder, {}, read_manifest(folder)["parts"]["trained"]["info"]["id"])
    Store(folder).forget_groups()
    if left := _left_behind(folder):
        raise PolysemeError(
            f"The model was saved without its text, but {left[0]} still holds it. "
            "Close any program that has the model open, and delete that folder."
        )


def _left_behind(folder: Path) -> list[Path]:
    """The parts that have been replaced, and still hold text or titles."""
    in_use = {part["folder"] for part in read_manifest(folder)["parts"].values()}
    names = ("corpus-[0-9]*/*.npy", "trained-[0-9]*/example_text.npy", f"*-[0-9]*/{_DOCUMENTS}")
    return sorted({file.parent for name in names for file in folder.glob(name) if file.parent.name not in in_use})
