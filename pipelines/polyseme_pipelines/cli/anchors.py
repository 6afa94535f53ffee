"""`polyseme anchors`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from polyseme.alignment.strategies import NAMES, all_strategies, strategy_named
from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import option

if TYPE_CHECKING:
    import pandas as pd

_FORMATS = {".csv": "csv", ".tex": "latex", ".svg": "svg", ".pdf": "pdf", ".png": "png"}


def anchors(
    strategies: Annotated[
        list[str] | None, typer.Argument(help=f"All if left out: {', '.join(NAMES)}.", show_default=False)
    ] = None,
    model: options.ModelFolder = None,
    anchor_count: Annotated[
        list[int] | None, option("Alignment", "Anchors for each topic; repeat it for several. Else a range.")
    ] = None,
    anchor_list: options.AnchorList = None,
    centre: options.Centre = None,
    seed: Annotated[int | None, option("Alignment", "The seed of random anchors.")] = None,
    against: Annotated[str | None, option(None, "The strategy that gains are measured from; else random.")] = None,
    scws: Annotated[Path | None, option(None, "SCWS's file or folder, to score each alignment on it too.")] = None,
    out: Annotated[
        list[Path] | None, option(None, "Also write the table (.csv, .tex) or figure (.svg, .pdf, .png). Repeatable.")
    ] = None,
    force: Annotated[bool, option(None, "Replace files that exist.", "--force")] = False,
    as_json: options.Json = False,
) -> None:
    """Compares anchor strategies by the number of anchors, with intervals. The model is not changed."""
    from polyseme.contents import open_contents
    from polyseme_pipelines.anchors.comparing import compare_strategies
    from polyseme_pipelines.export.destination import check_destination, write_whole
    from polyseme_pipelines.export.figures.anchors_quality import QUALITY
    from polyseme_pipelines.export.figures.canvas import SUFFIXES, to_bytes
    from polyseme_pipelines.export.tables import table_bytes
    from polyseme_pipelines.running.progress import say

    if scws and not scws.exists():
        raise PolysemeError(f"{scws} does not exist.")
    for file in out or ():
        if file.suffix.lower() not in _FORMATS:
            raise PolysemeError(Setting("out"), f" must end in one of {', '.join(_FORMATS)}, and {file} does not.")
        check_destination(file, filter(None, (anchor_list, scws)), force=force)
    loaded = open_contents(model)
    words = options.words_in(anchor_list, loaded.tokeniser) if anchor_list else ()
    if anchor_list and not words:
        raise PolysemeError(f"{anchor_list} lists no word.")
    names = [strategy_named(name).name for name in (*(strategies or ()), *([against] if against else ()))]
    names += [one.name for one in all_strategies() if one.takes_words and words]
    comparison = compare_strategies(loaded, names if strategies else (), anchor_count or (), centre, seed, words)
    if against and against not in comparison.curves:
        raise PolysemeError(Setting("against", against), " names a strategy that could not be tried.")
    table = comparison.table(against, scws)
    print(table.to_json(orient="records", indent=1) if as_json else _as_text(table, comparison.verdicts()))
    for file in out or ():
        kind = _FORMATS[file.suffix.lower()]
        write_whole(
            file, [to_bytes(comparison.figure(), kind, QUALITY) if kind in SUFFIXES else table_bytes(table, kind)]
        )
        say(f"Wrote {file}.")


def _as_text(table: "pd.DataFrame", verdicts: list[str]) -> str:
    from polyseme.analysis.anchors.choices import describe_count
    from polyseme_pipelines.evaluation.printing import as_text_table
    from polyseme_pipelines.evaluation.report import Figure, Row, ScoreTable

    against = table["against"][0]
    headings = {"found": "Found, %", "gain": f"Gain over {against}", "coverage": "Coverage, %"}
    headings |= {"scws": "SCWS, AvgSimC", "scws_gain": f"Gain over {against}"} if "scws" in table else {}

    def figure(row: "pd.Series", key: str) -> Figure:
        numbers = row.reindex([key, f"{key}_low", f"{key}_high"]).dropna()
        return Figure(*(numbers * (1 if key.startswith("scws") else 100)))

    blocks = []
    for verdict, (_, rows) in zip(verdicts, table.groupby("anchors_asked"), strict=True):
        lines = {
            row["strategy"]: Row(
                f"{row['strategy']}, {describe_count(row['fewest_anchors'], row['most_anchors'])}",
                {key: figure(row, key) for key in headings if key in row.dropna()},
            )
            for _, row in rows.sort_values("found", ascending=False, kind="stable").iterrows()
        }
        blocks.append(as_text_table(ScoreTable(verdict, headings, lines)))
    return "\n\n".join([*blocks, "Brackets hold 95% intervals, paired for gains."])
