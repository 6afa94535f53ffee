"""Comparisons by a column. Each record here is one view: the screen and every download are drawn from it."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from polyseme.analysis.change.changes import Changes, cached_changes, changes_table, count_findings, find_changes
from polyseme.analysis.change.evidence import Evidence, gather_evidence, with_evidence
from polyseme.analysis.change.shares import Measure
from polyseme.analysis.change.word_change import parts_meaning
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme_pipelines.export.figures.canvas import Picture
from polyseme_pipelines.export.figures.timeline import draw_changes
from polyseme_pipelines.export.title import Title
from polyseme_pipelines.running.progress import progress

_GROUPS_NAMED = 12


@dataclass(frozen=True, eq=False)
class Study:
    """All that was chosen for a comparison. With no `measure`, a timeline takes the one that suits its words.

    The ranking is of changes of meaning, or of `subjects`, among the common words or the typed `words`.
    """

    model: Contents
    grouping: Grouping
    names: bool = True
    measure: Measure | None = None
    subjects: bool = False
    words: tuple[str, ...] | None = None

    @property
    def documents(self) -> str:
        """Describes what is compared, such as "93 documents in 2 groups (Democratic, Republican)"."""
        grouping, labels = self.grouping, self.grouping.labels
        said = f"{grouping.sizes.sum():,} documents in {len(labels):,} {'periods' if grouping.ordered else 'groups'}"
        if grouping.ordered or len(labels) <= _GROUPS_NAMED:
            said += f" ({labels[0]} to {labels[-1]})" if grouping.ordered else f" ({', '.join(labels)})"
        return said + (f", and {missing:,} with no value" if (missing := int(grouping.missing.sum())) else "")

    @property
    def caveats(self) -> str:
        """What counts as independent and, if some of the column's values were not understood, which."""
        understanding = self.grouping.understanding
        return self.grouping.independence + (f" {understanding}" if ". " in understanding else "")

    @cached_property
    def ranking(self) -> pd.DataFrame:
        if self.words or not (changes := cached_changes(self.model, self.grouping)):
            with progress("Comparing the words' uses") as update:
                changes = find_changes(self.model, self.grouping, update, words=self.words)
        return self.ranked(changes)

    def ranked(self, changes: Changes) -> pd.DataFrame:
        return changes_table(self.model, changes, self.grouping, names=self.names, subjects=self.subjects)

    @property
    def findings(self) -> int:
        return count_findings(self.ranking)

    @property
    def claim(self) -> str:
        """What the findings do, such as "differ in meaning by year"."""
        if self.subjects:
            return f"keep their meaning and differ in subject {self.grouping.description}"
        parted = parts_meaning(self.model.senses_part.encoder())
        return f"differ in {'meaning' if parted else 'meaning or subject'} {self.grouping.description}"

    @property
    def ranking_title(self) -> Title:
        heading = f"Words that {self.claim}" + ("" if self.names else ", without names")
        return Title(heading, (self.documents, self.caveats.rstrip(".")))

    def changed(self, count: int, start: int = 0) -> "ChangedWords":
        return ChangedWords(self, self.ranking.iloc[start : start + count], start)


@dataclass(frozen=True, eq=False)
class ChangedWords:
    """The `rows` of a study's ranking from the place `start`."""

    study: Study
    rows: pd.DataFrame
    start: int

    @property
    def words(self) -> list[str]:
        return self.rows["word"].tolist()

    @property
    def title(self) -> Title:
        ranks = f"Ranks {self.start + 1:,} to {self.start + len(self.rows):,} of {len(self.study.ranking):,}"
        return self.study.ranking_title.noting(ranks)

    @cached_property
    def evidence(self) -> list[Evidence]:
        return gather_evidence(self.study.model, self.study.grouping, self.rows, subjects=self.study.subjects)

    @property
    def table(self) -> pd.DataFrame:
        return with_evidence(self.rows, self.evidence)

    def draw(self) -> Picture:
        return draw_changes(self.rows)
