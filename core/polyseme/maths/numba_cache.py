"""A place for Numba's compiled code, where the installation and the home folder are both read-only."""

import atexit
import os
import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

VARIABLE = "NUMBA_CACHE_DIR"
# The packages whose functions ask to be cached. With nowhere to write, Numba refuses even to import them.
COMPILED = ("polyseme", "umap", "pynndescent")


def provide_cache() -> None:
    """Gives this process and its workers a temporary folder, unless Numba can write to one of its usual places."""
    chosen = os.environ.get(VARIABLE)
    if (chosen and _is_writable(Path(chosen))) or _is_writable(user_cache_path("numba", appauthor=False)):
        return
    installed = [Path(spec.origin).parent for name in COMPILED if (spec := find_spec(name)) and spec.origin]
    if all(_is_writable(package / "__pycache__") for package in installed):
        return
    # The cache holds code that will be run, so its folder is a private one, and is not kept for the next build.
    os.environ[VARIABLE] = folder = tempfile.mkdtemp(prefix="polyseme-numba-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    if numba := sys.modules.get("numba"):  # A notebook may have imported it already.
        numba.core.config.reload_config()


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True
