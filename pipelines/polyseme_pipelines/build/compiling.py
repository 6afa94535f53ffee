"""Compiles the kernels for senses and for change into Numba's cache, while a build's first stages leave a core idle."""

import atexit
import gc
import os
import subprocess
import sys
from functools import cache

from polyseme.maths.compiling import load_kernels
from polyseme.maths.numba_cache import provide_cache

# It gives way to the workers, so that more of it is left for the stages that run on one core.
_NICENESS = 3
_MODULES = (
    "corpus.stream",
    "encoders.reader",
    "encoders.birae.reader",
    "maths.nearest",
    "maths.sums",
    "maths.k_means",
    "maths.separation",
    "senses.finding.likeness",
    "senses.finding.clustering",
)


@cache
def start_compiling() -> "subprocess.Popen[bytes]":
    """Once, in a process of its own. Should that fail, whoever needs a kernel compiles it, and reports the cause."""
    provide_cache()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=quiet, stdout=quiet, stderr=quiet)
    atexit.register(_stop, process)
    return process


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()


if __name__ == "__main__":
    # Compiling makes millions of objects, and searching them for cycles would only slow it.
    gc.disable()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    load_kernels(*(f"polyseme.{module}" for module in _MODULES))
