"""Compares anchor strategies on one model, in memory: on the held-out words and, if it is at hand, on SCWS."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from polyseme.alignment.strategies import all_strategies, strategy_named
from polyseme.analysis.anchors.strategy_comparison import Bench, Trial, comparison_table, judge
from polyseme.analysis.overview import describe_count
from polyseme.contents import Contents
from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.evaluation.printing import as_text_table
from polyseme_pipelines.evaluation.report import Figure, Row, ScoreTable
from polyseme_pipelines.evaluation.scws import score_alignments
from polyseme_pipelines.export.figures.anchors import draw_quality
from polyseme_pipelines.export.figures.canvas import Drawing
from polyseme_pipelines.running.progress import say, tracked


@dataclass(frozen=True)
class StrategyComparison:
    model: Contents
    bench: Bench
    curves: dict[str, list[Trial]]

    def table(self, against: str | None = None, scws: Path | None = None) -> pd.DataFrame:
        table = comparison_table(self.curves, against)
        return table.join(score_alignments(self.model, self.curves, table["against"][0], scws)) if scws else table

    def figure(self) -> Drawing:
        counts = [trial.anchoring.count for trial in next(iter(self.curves.values()))]
        return partial(draw_quality, self.table(), self.bench.random_band(counts=counts))

    def as_text(self, table: pd.DataFrame) -> str:
        """A block of the `table` for each number of anchors, headed by what it shows."""
        against = table["against"][0]
        headings = {"found": "Found, %", "gain": f"Gain over {against}", "coverage": "Coverage, %"}
        headings |= {"scws": "SCWS, AvgSimC", "scws_gain": f"Gain over {against}"} if "scws" in table else {}

        def figure(row: pd.Series, key: str) -> Figure:
            numbers = row.reindex([key, f"{key}_low", f"{key}_high"]).dropna()
            return Figure(*(numbers * (1 if key.startswith("scws") else 100)))

        blocks, verdicts = [], [judge(trials).worded() for trials in zip(*self.curves.values(), strict=True)]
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


def compare_strategies(
    model: Contents,
    names: Sequence[str] = (),
    counts: Sequence[int] = (),
    centre: bool | None = None,
    seed: int | None = None,
    words: tuple[str, ...] = (),
) -> StrategyComparison:
    """Tries the strategies in `names`, or all that the model can use. Settings that are left out are as saved."""
    saved, curves = model.space.anchoring, {}
    centre, seed = saved.centre if centre is None else centre, saved.seed if seed is None else seed
    bench, words = Bench(model, centre), words or saved.words
    saved.varied(saved.strategy, min(counts or bench.counts), centre, seed, words).check_enough_for(bench.spaces.dim)
    usable = [one for one in all_strategies() if words or not one.takes_words]
    for strategy in tracked("Comparing strategies", [*map(strategy_named, dict.fromkeys(names))] or usable):
        if strategy.takes_words and not words:
            raise PolysemeError(f"The strategy '{strategy.name}' needs ", Setting("anchor_list"), ".")
        try:
            curves[strategy.name] = bench.curve(saved.varied(strategy.name, 1, centre, seed, words), counts)
        except PolysemeError as error:
            if names or (strategy.takes_words and words != saved.words):
                raise
            say(f"{strategy.name} is left out. {error}")
    if not curves:
        raise PolysemeError("No strategy finds enough anchors in this model.")
    return StrategyComparison(model, bench, curves)
