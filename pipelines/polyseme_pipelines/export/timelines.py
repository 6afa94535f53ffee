"""Words' senses over time or among groups, as one record from which the screen and every download are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from polyseme.analysis.change.design import Sides
from polyseme.analysis.change.evidence import Shift, middle_group, shifting_phrases
from polyseme.analysis.change.shares import (
    ANNOTATED,
    CHECKED,
    UNCHECKED,
    Counts,
    Measure,
    basis_of,
    count_senses,
    shares_table,
)
from polyseme_pipelines.export.figures.canvas import Picture
from polyseme_pipelines.export.figures.timeline import draw_timelines
from polyseme_pipelines.export.study import Study
from polyseme_pipelines.export.title import Title, senses_note

_MEASURES = {"share": "shares of the senses", "rate": "uses per million words"}
_PHRASES = 5
_GROUPS_NAMED = 4


@dataclass(frozen=True, eq=False)
class Timelines:
    study: Study
    counts: dict[str, Counts]

    @classmethod
    def of(cls, study: Study, words: Sequence[str]) -> "Timelines":
        return cls(study, {word: count_senses(study.model, word) for word in words})

    @property
    def measure(self) -> Measure:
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
        return {word: shares_table(self.study.model, own, self.study.grouping) for word, own in self.counts.items()}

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
    if basis_of(table) == ANNOTATED:
        return "Every line is annotated, and the intervals are 95%."
    if basis_of(table) == UNCHECKED:
        if table["per_million_low"][table["basis"] == UNCHECKED].notna().any():
            return "These are unchecked tags, and all have the word's only sense. The intervals are 95%."
        return "These are unchecked tags, which have no intervals: only checks show how many are wrong."
    groups = table[table["sense"] == 1]
    checked = groups["checked"][groups["basis"].isin([CHECKED, ANNOTATED])]
    unchecked = groups[groups["basis"] == UNCHECKED]
    each = f"{checked.min():,} to {checked.max():,}" if checked.max() > checked.min() else f"{checked.min():,}"
    said = f"Corrected by {checked.sum():,} checked lines, {each} a group: the 95% intervals cover mistakes in tagging."
    if not checked.any():
        said = "Some groups have every line annotated, and 95% intervals."
    if len(unchecked):
        named = ", ".join(unchecked["group"]) if len(unchecked) <= _GROUPS_NAMED else f"{len(unchecked):,} groups"
        lack = "Too little is checked" if unchecked["checked"].any() else "No line is checked"
        said += f" {lack} in {named}, where the tags stand uncorrected and have no intervals."
    return said


def usual_measure(*counts: Counts) -> Measure:
    """Shares, unless every word has only one sense, whose share is always 100%: then rates say more."""
    return "share" if any(len(own.labels) > 1 for own in counts) else "rate"
