"""A comparison by a column, and the tables and figures that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import pandas as pd

from polyseme.analysis.change.changes import cached_changes, changes_table, count_findings, find_changes
from polyseme.analysis.change.evidence import Evidence, gather_evidence, with_evidence
from polyseme.analysis.change.shares import Measure, count_senses, shares_table
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme_pipelines.export.figures.canvas import Draw
from polyseme_pipelines.export.figures.changes import draw_changes
from polyseme_pipelines.export.figures.timeline import draw_timelines
from polyseme_pipelines.running.progress import progress


@dataclass(frozen=True, eq=False)
class Study:
    model: Contents
    grouping: Grouping
    names: bool = True

    @cached_property
    def ranking(self) -> pd.DataFrame:
        if not (changes := cached_changes(self.model, self.grouping)):
            with progress("Comparing every word's uses") as update:
                changes = find_changes(self.model, self.grouping, update)
        return changes_table(self.model, changes, self.grouping, names=self.names)

    @property
    def findings(self) -> int:
        return count_findings(self.ranking)

    def evidence(self, count: int) -> list[Evidence]:
        return gather_evidence(self.model, self.grouping, self.ranking.head(count))

    def ranking_with_evidence(self, count: int) -> pd.DataFrame:
        return with_evidence(self.ranking.head(count), self.evidence(count))

    def ranking_figure(self, count: int) -> Draw:
        return partial(draw_changes, self.ranking.head(count), f"Words that differ most {self.grouping.description}")

    def shares(self, words: Sequence[str]) -> pd.DataFrame:
        tables = {word: self._shares(word) for word in words}
        return pd.concat(tables, names=["word", None]).reset_index("word").reset_index(drop=True)

    def timelines(self, words: Sequence[str]) -> Draw:
        tables, grouping = {word: self._shares(word) for word in words}, self.grouping
        # An only sense's share is always the whole.
        split = any(table["sense"].max() > 1 for table in tables.values())
        measure: Measure = "share" if split else "rate"
        return partial(draw_timelines, tables, grouping.column, ordered=grouping.ordered, measure=measure)

    def _shares(self, word: str) -> pd.DataFrame:
        return shares_table(self.model, count_senses(self.model, word), self.grouping)
