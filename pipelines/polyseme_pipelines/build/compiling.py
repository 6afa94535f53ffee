"""Compiles the kernels that find senses ahead of their stage, so that every worker finds them in Numba's cache."""

from polyseme.maths.compiling import load_kernels
from polyseme_pipelines.build.runner import Runner
from polyseme_pipelines.build.tasks import Output, Task

_MODULES = (
    "corpus.stream",
    "encoders.reader",
    "encoders.birae.reader",
    "maths.nearest",
    "maths.sums",
    "maths.k_means",
    "senses.finding.likeness",
    "senses.finding.clustering",
)


def compiling_task(runner: Runner) -> Task:
    return runner.task("kernels", _compile)


def _compile(output: Output) -> None:
    load_kernels(*(f"polyseme.{module}" for module in _MODULES))
