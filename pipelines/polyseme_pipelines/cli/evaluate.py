"""`polyseme evaluate`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import typer

import polyseme
from polyseme.errors import Setting
from polyseme_pipelines.cli import options

Benchmark = Literal["scws", "20news", "mrpc", "wic", "coarsewsd", "senses"]

_MODULES = {"20news": "classification", "mrpc": "classification"}


def evaluate(
    benchmark: Annotated[
        Benchmark, typer.Argument(help="A benchmark, or `senses` for any table of labelled uses.", show_default=False)
    ],
    path: Annotated[Path, typer.Argument(help="Its files, as their authors distribute them.", show_default=False)],
    model: options.ModelFolder = None,
    as_json: options.Json = False,
    save: Annotated[bool, options.option(None, "Keep the figures in the model, for the dashboard.", "--save")] = False,
    by: options.SensesBy = None,
    label_column: Annotated[str | None, options.option("A table of uses", "Its column of labels; `sense`.")] = None,
    encoding: Annotated[str | None, options.option("A table of uses", "Its encoding, if not UTF-8.")] = None,
) -> None:
    """Scores a model on a benchmark, beside the published figures."""
    if save and model is None:
        raise polyseme.PolysemeError(
            Setting("save"), " writes into a model: name its folder with ", Setting("model"), "."
        )
    if not path.exists():
        raise polyseme.PolysemeError(f"{path} does not exist.")
    if (of_table := options.given(label_column=label_column, encoding=encoding)) and benchmark != "senses":
        raise polyseme.PolysemeError(Setting(next(iter(of_table))), " goes only with `polyseme evaluate senses`.")
    from threadpoolctl import threadpool_limits

    from polyseme.contents import open_contents
    from polyseme_pipelines.evaluation.printing import as_text
    from polyseme_pipelines.evaluation.report import save_report
    from polyseme_pipelines.running.progress import say

    opened = open_contents(model).using(by)
    module = import_module(f"polyseme_pipelines.evaluation.{_MODULES.get(benchmark, benchmark)}")
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        report = getattr(module, f"evaluate_{benchmark}")(opened, path, **of_table)
    print(report.to_json(indent=1) if as_json else as_text(report))
    if save:
        save_report(opened, report)
        say(f"Saved in {model}.")
