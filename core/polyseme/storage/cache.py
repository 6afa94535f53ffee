"""Where files lie outside a user's model: the demo, and a cache of slow results, any of which may be lost."""

import hashlib
import io
import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from polyseme.storage.arrays import unzipped
from polyseme.storage.folder import replace_file

CACHE_VARIABLE = "POLYSEME_CACHE"

_FILES_KEPT = 100
_UNWRITTEN_KEPT = 8
_EARLIER_READINGS = ["build-readings/*", "readings/*.npz*"]

# What could not be written lasts as long as the process.
_unwritten: dict[Path, dict[str, np.ndarray]] = {}


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("polyseme", appauthor=False))


def cache_file(kind: str, *made_from: object) -> Path:
    """Names the file for a result by what it is made from: arrays by their content, and the rest by its `repr`."""
    digest = hashlib.sha256()
    for one in made_from:
        digest.update(hashlib.sha256(one.tobytes() if isinstance(one, np.ndarray) else ascii(one).encode()).digest())
    return cache_folder() / kind / f"{digest.hexdigest()[:32]}.npz"


def read_cached(file: Path) -> dict[str, np.ndarray] | None:
    with suppress(OSError, ValueError, EOFError, BadZipFile):
        return unzipped(file.read_bytes())
    return _unwritten.get(file)


def write_cached(file: Path, arrays: dict[str, np.ndarray]) -> None:
    """Caches some arrays, and deletes the oldest files of their kind."""
    np.savez(content := io.BytesIO(), allow_pickle=False, **arrays)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        replace_file(file, content.getvalue())
        for old in sorted(file.parent.glob(f"{'[0-9a-f]' * 32}.npz"), key=os.path.getmtime)[:-_FILES_KEPT]:
            old.unlink()
    except OSError:
        _unwritten[file] = arrays
        for old in list(_unwritten)[:-_UNWRITTEN_KEPT]:
            _unwritten.pop(old, None)


def forget_corpus(corpus_id: str) -> list[Path]:
    """Deletes all that was cached of a text's single uses, since readings give their words away. Returns what stays.

    Such a file's name starts with the corpus's id. An earlier release's do not, and they all go, being of no more use.
    """
    patterns = [*_EARLIER_READINGS, f"*/{corpus_id}-*"] if corpus_id else _EARLIER_READINGS
    files = [file for pattern in patterns for file in cache_folder().glob(pattern)]
    for file in files:
        with suppress(OSError):
            file.unlink()
    return [file for file in files if file.exists()]


def demo_folder() -> Path:
    return Path(str(files("polyseme_demo"))) / "model"
