"""How does a word's use differ? Its course over the groups, and each side's collocations and a line."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polyseme.analysis.change.design import design_of
from polyseme.analysis.change.shifting_phrases import Sides, shifting_phrases
from polyseme.analysis.change.word_change import Sample, read_sample
from polyseme.analysis.lines.uses import find_uses
from polyseme.contents import Contents
from polyseme.corpus.grouping import Grouping
from polyseme.corpus.stream import Line
from polyseme.spaces.trained import Document, Example
from polyseme.text.tokenised import SENTENCE

if TYPE_CHECKING:
    import pandas as pd

_PHRASES = 3
_WORDS_A_SIDE = 10
_LINES_TRIED = 5


class Evidence(NamedTuple):
    """For each group, `course` has the share of its `sampled` uses that are more like the second side's, or NaN."""

    word: str
    sides: tuple[str, str]
    course: np.ndarray
    sampled: np.ndarray
    phrases: list[list[str]]
    examples: list[Example]


def gather_evidence(model: Contents, grouping: Grouping, table: "pd.DataFrame") -> list[Evidence]:
    """For each row of a `changes_table`."""
    rows = zip(table["word"], table.index, strict=True)
    return [_evidence(model, grouping, word, Sides.at(grouping, group)) for word, group in rows]


def with_evidence(table: "pd.DataFrame", evidence: list[Evidence]) -> "pd.DataFrame":
    columns = {}
    for side, name in enumerate(("first", "second")):
        columns[f"{name}_collocations"] = [" | ".join(one.phrases[side]) for one in evidence]
        columns[f"{name}_line"] = [one.examples[side].sentence for one in evidence]
    return table.reset_index(drop=True).assign(**columns)


def _evidence(model: Contents, grouping: Grouping, word: str, sides: Sides) -> Evidence:
    design = design_of(model.corpus, grouping)
    readings = read_sample(model.corpus, find_uses(model, word), design, model.senses_part.encoder())
    groups, cells = design.groups[readings.stretches], design.cells[readings.stretches]
    side = sides.of_groups[groups]
    first, second = (_nearness(readings.vectors, cells, side == number) for number in range(2))
    sampled = np.bincount(groups, minlength=len(grouping.labels))
    course = np.bincount(groups, second > first, len(sampled)) / np.where(sampled, sampled, np.nan)
    shifts = shifting_phrases(model, word, grouping, sides)
    examples = [
        _example(model, readings, np.flatnonzero(side == number), merit)
        for number, merit in enumerate((first - second, second - first))
    ]
    phrases = [[shift.phrase for shift in own[:_PHRASES]] for own in shifts]
    return Evidence(word, sides.labels, course, sampled, phrases, examples)


def _nearness(vectors: np.ndarray, cells: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Minus each use's squared distance from the side's mean, but for a constant.

    Pairs of uses from one document or author are left out, which would flatter them.
    """
    centred = vectors - vectors.mean(axis=0)
    pairs = (cells[:, None] != cells) & side
    with_side = (centred @ centred.T * pairs).sum(axis=1) / pairs.sum(axis=1).clip(1)
    return 2 * with_side - with_side[side].mean()


def _example(model: Contents, readings: Sample, rows: np.ndarray, merit: np.ndarray) -> Example:
    """The fullest of the lines that are most like their own side."""
    best = readings.uses.take(rows[np.argsort(-merit[rows], kind="stable")[:_LINES_TRIED]])
    lines: list[Line] = list(model.corpus.lines(best, _WORDS_A_SIDE, SENTENCE))
    if not lines:
        return Example("", Document("", ""), (0, 0))
    line = max(lines, key=lambda one: min(len(one.before), len(one.after), 30))
    (document,) = model.corpus.metadata.titles_and_links([line.document])
    return Example(
        line.before + line.word + line.after, Document(*document), (len(line.before), len(line.before + line.word))
    )
