"""The commands that score a model: on a benchmark, and under each anchor strategy."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

from polyseme.alignment.strategies import NAMES, all_strategies, strategy_named
from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import argument, given, open_model, option
from polyseme_pipelines.cli.output import FORMATS, check_destination, write_whole
from polyseme_pipelines.running.progress import say

BenchmarkName = Literal["scws", "20news", "mrpc", "wic", "coarsewsd", "senses"]

_MODULES = {"20news": "classification", "mrpc": "classification", "coarsewsd": "senses"}


def evaluate(
    benchmark: Annotated[BenchmarkName, argument("A benchmark, or `senses` for any table of labelled uses.")],
    path: Annotated[Path, argument("Its files, as their authors distribute them.")],
    model: options.ModelFolder = None,
    as_json: options.Json = False,
    save: Annotated[bool, option(None, "Keep the figures in the model, for the dashboard.", "--save")] = False,
    by: options.SensesBy = None,
    label_column: Annotated[str | None, option("A table of uses", "Its column of labels; `sense`.")] = None,
    encoding: Annotated[str | None, option("A table of uses", "Its encoding, if not UTF-8.")] = None,
) -> None:
    """Scores a model on a benchmark, beside the published figures."""
    if save and model is None:
        raise PolysemeError(Setting("save"), " writes into a model: name its folder with ", Setting("model"), ".")
    if not path.exists():
        raise PolysemeError(f"{path} does not exist.")
    if (of_table := given(label_column=label_column, encoding=encoding)) and benchmark != "senses":
        raise PolysemeError(Setting(next(iter(of_table))), " goes only with `polyseme evaluate senses`.")
    from threadpoolctl import threadpool_limits

    from polyseme_pipelines.evaluation.printing import as_text
    from polyseme_pipelines.evaluation.report import save_report

    opened = open_model(model).using(by)
    module = import_module(f"polyseme_pipelines.evaluation.{_MODULES.get(benchmark, benchmark)}")
    # The matrices are small, so more threads only wait for each other.
    with threadpool_limits(1):
        report = getattr(module, f"evaluate_{benchmark}")(opened, path, **of_table)
    print(report.to_json(indent=1) if as_json else as_text(report))
    if save:
        save_report(opened, report)
        say(f"Saved in {model}.")


def anchors(
    strategies: Annotated[list[str] | None, argument(f"All if left out: {', '.join(NAMES)}.")] = None,
    model: options.ModelFolder = None,
    anchor_count: Annotated[
        list[int] | None, option("Alignment", "Anchors for each topic; repeat it for several. Else a range.")
    ] = None,
    anchor_list: options.AnchorList = None,
    centre: options.Centre = None,
    seed: options.AnchorSeed = None,
    against: Annotated[str | None, option(None, "The strategy that gains are measured from; else random.")] = None,
    scws: Annotated[Path | None, option(None, "SCWS's file or folder, to score each alignment on it too.")] = None,
    out: Annotated[
        list[Path] | None, option(None, "Also write the table (.csv, .tex) or figure (.svg, .pdf, .png). Repeatable.")
    ] = None,
    force: Annotated[bool, option(None, "Replace files that exist.", "--force")] = False,
    as_json: options.Json = False,
) -> None:
    """Compares anchor strategies by the number of anchors, with intervals. The model is not changed."""
    from polyseme_pipelines.anchors.comparing import compare_strategies
    from polyseme_pipelines.export.figures.anchors import QUALITY
    from polyseme_pipelines.export.figures.canvas import SUFFIXES, to_bytes
    from polyseme_pipelines.export.tables import table_bytes

    if scws and not scws.exists():
        raise PolysemeError(f"{scws} does not exist.")
    for file in out or ():
        if file.suffix.lower() not in FORMATS:
            raise PolysemeError(Setting("out"), f" must end in one of {', '.join(FORMATS)}, and {file} does not.")
        check_destination(file, anchor_list, scws, force=force)
    loaded = open_model(model)
    words = options.listed_words(anchor_list, loaded.tokeniser)
    names = [strategy_named(name).name for name in (*(strategies or ()), *([against] if against else ()))]
    names += [one.name for one in all_strategies() if one.takes_words and words]
    comparison = compare_strategies(loaded, names if strategies else (), anchor_count or (), centre, seed, words)
    if against and against not in comparison.curves:
        raise PolysemeError(Setting("against", against), " names a strategy that could not be tried.")
    table = comparison.table(against, scws)
    print(table.to_json(orient="records", indent=1) if as_json else comparison.as_text(table))
    for file in out or ():
        kind = FORMATS[file.suffix.lower()]
        content = to_bytes(comparison.figure(), kind, QUALITY) if kind in SUFFIXES else table_bytes(table, kind)
        write_whole(file, [content])
        say(f"Wrote {file}.")
