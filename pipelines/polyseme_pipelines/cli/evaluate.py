"""`polyseme evaluate`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import typer

import polyseme
from polyseme_pipelines.cli import options

Benchmark = Literal["scws", "20news", "mrpc", "wic", "coarsewsd"]

_MODULES = {"20news": "classification", "mrpc": "classification"}


def evaluate(
    benchmark: Annotated[Benchmark, typer.Argument(help="The benchmark.", show_default=False)],
    path: Annotated[Path, typer.Argument(help="Its files, as their authors distribute them.", show_default=False)],
    model: options.ModelFolder = None,
    as_json: options.Json = False,
    save: Annotated[bool, options.option(None, "Keep the figures in the model, for the dashboard.", "--save")] = False,
) -> None:
    """Scores a model on a benchmark, beside the published figures."""
    if save and model is None:
        raise polyseme.PolysemeError("--save writes into a model: name its folder with --model.")
    if not path.exists():
        raise polyseme.PolysemeError(f"{path} does not exist.")
    from threadpoolctl import threadpool_limits

    from polyseme_pipelines.evaluation.printing import as_text
    from polyseme_pipelines.evaluation.report import save_report
    from polyseme_pipelines.progress import say

    opened = polyseme.load(model)
    module = import_module(f"polyseme_pipelines.evaluation.{_MODULES.get(benchmark, benchmark)}")
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        report = getattr(module, f"evaluate_{benchmark}")(opened, path)
    print(report.to_json(indent=1) if as_json else as_text(report))
    if save:
        save_report(opened, report)
        say(f"Saved in {model}.")
