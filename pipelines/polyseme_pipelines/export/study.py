"""Comparisons by a column. Each record here is one view: the screen and every download are drawn from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from polyseme.analysis.change import shares
from polyseme.analysis.change.changes import Changes, cached_changes, changes_table, count_findings, find_changes
from polyseme.analysis.change.design import Sides
from polyseme.analysis.change.evidence import (
    Evidence,
    Shift,
    gather_evidence,
    middle_group,
    shifting_phrases,
    with_evidence,
)
from polyseme.analysis.change.word_change import parts_meaning
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme_pipelines.export.figures.canvas import Picture
from polyseme_pipelines.export.figures.timeline import draw_changes, draw_timelines
from polyseme_pipelines.export.title import Title, senses_note
from polyseme_pipelines.running.progress import progress

_GROUPS_NAMED = 12
_MEASURES = {"share": "shares of the senses", "rate": "uses per million words"}
_PHRASES = 5
_UNCHECKED_NAMED = 4


@dataclass(frozen=True, eq=False)
class Study:
    """All that was chosen for a comparison. With no `measure`, a timeline takes the one that suits its words.

    The ranking is of changes of meaning, or of `subjects`, among the common words or the typed `words`.
    """

    model: Contents
    grouping: Grouping
    names: bool = True
    measure: shares.Measure | None = None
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


@dataclass(frozen=True, eq=False)
class Timelines:
    study: Study
    counts: dict[str, shares.Counts]

    @classmethod
    def of(cls, study: Study, words: Sequence[str]) -> "Timelines":
        return cls(study, {word: shares.count_senses(study.model, word) for word in words})

    @property
    def measure(self) -> shares.Measure:
        return self.study.measure or usual_measure(*self.counts.values())

    @property
    def title(self) -> Title:
        heading = f"{', '.join(self.counts)}: {_MEASURES[self.measure]} {self.study.grouping.description}"
        notes = self.basis, self.study.documents, self.study.caveats.rstrip("."), senses_note(self.study.model)
        return Title(heading, notes)

    @property
    def basis(self) -> str:
        """What the figures rest on, in a sentence for each word that differs."""
        said = {word: _basis(table) for word, table in self.tables.items()}
        alike = len(set(said.values())) == 1
        return next(iter(said.values())) if alike else " ".join(f"{word}: {basis}" for word, basis in said.items())

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        model, grouping = self.study.model, self.study.grouping
        return {word: shares.shares_table(model, own, grouping) for word, own in self.counts.items()}

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat(self.tables, names=["word", None]).reset_index("word").reset_index(drop=True)

    def draw(self) -> Picture:
        return draw_timelines(self.tables, ordered=self.study.grouping.ordered, measure=self.measure)

    def collocations(self, word: str) -> tuple[str, dict[str, list[Shift]]]:
        """What the shares compare, and under a heading for each side, the phrases that are commoner there."""
        model, grouping = self.study.model, self.study.grouping
        if len(grouping.labels) < 2:
            return "", {}
        sides = Sides.at(grouping, middle_group(model, word, grouping))
        headings = ("Fell", "Rose") if grouping.ordered else tuple(f"More in {label}" for label in sides.labels)
        shifts = shifting_phrases(model, word, grouping, sides)
        note = f"Each collocation's share of the uses: {sides.labels[0]} → {sides.labels[1]}."
        return note, {headings[side]: shifts[side][:_PHRASES] for side in (1, 0)}


def _basis(table: pd.DataFrame) -> str:
    if shares.basis_of(table) == shares.ANNOTATED:
        return "Every line is annotated, and the intervals are 95%."
    if shares.basis_of(table) == shares.UNCHECKED:
        if table["per_million_low"][table["basis"] == shares.UNCHECKED].notna().any():
            return "These are unchecked tags, and all have the word's only sense. The intervals are 95%."
        return "These are unchecked tags, which have no intervals: only checks show how many are wrong."
    groups = table[table["sense"] == 1]
    checked = groups["checked"][groups["basis"].isin([shares.CHECKED, shares.ANNOTATED])]
    unchecked = groups[groups["basis"] == shares.UNCHECKED]
    each = f"{checked.min():,} to {checked.max():,}" if checked.max() > checked.min() else f"{checked.min():,}"
    said = f"Corrected by {checked.sum():,} checked lines, {each} a group: the 95% intervals cover mistakes in tagging."
    if not checked.any():
        said = "Some groups have every line annotated, and 95% intervals."
    if len(unchecked):
        named = ", ".join(unchecked["group"]) if len(unchecked) <= _UNCHECKED_NAMED else f"{len(unchecked):,} groups"
        lack = "Too little is checked" if unchecked["checked"].any() else "No line is checked"
        said += f" {lack} in {named}, where the tags stand uncorrected and have no intervals."
    return said


def usual_measure(*counts: shares.Counts) -> shares.Measure:
    """Shares, unless every word has only one sense, whose share is always 100%: then rates say more."""
    return "share" if any(len(own.labels) > 1 for own in counts) else "rate"
