"""How are a word's senses divided over time, or among groups of documents?"""

from typing import Literal, NamedTuple

import numpy as np

from polyseme.analysis.annotation.checked import checked_lines
from polyseme.contents import Contents
from polyseme.corpus.columns import NO_VALUE
from polyseme.corpus.grouping import Grouping
from polyseme.maths.checks import AGAINST_WITH_DOCUMENTS, HIT, MISS, OUT, Sample, Tally, checks_needed
from polyseme.maths.deferred import pd
from polyseme.maths.intervals import rate_interval, share_interval, unsmoothed, widened
from polyseme.senses.inventory import Heading

# A group with fewer uses, or with them in fewer documents, is marked as thin.
THIN_USES, THIN_DOCUMENTS = 20, 3

MOST_CHARTED = 24

Measure = Literal["share", "rate"]
# The columns of its value and its interval.
MEASURES = {"share": ("share", "low", "high"), "rate": ("per_million", "per_million_low", "per_million_high")}

UNCHECKED, CHECKED, ANNOTATED, NO_USES = "unchecked tags", "corrected by checks", "every line annotated", "no uses"
CHECKED_IN_PART = "checked in part"
# `to_check` aims at intervals of plus or minus this much, unless the documents alone leave nearly as much.
PRECISE, _NEARLY_AS_MUCH = 0.1, 0.085
# With fewer checks, a group's own interval says too little of how it will narrow.
_CHECKS_TO_GO_BY = 8
_GROUPS_NAMED = 5
_MILLION = 1e6
_MINOR_SHARE = 0.15


class Counts(NamedTuple):
    """For each use of a word: its document, its class, and whether a person gave it that.

    A class is a sense's place among `headings`, or one past the last for no sense. `doubts` has the tagger's chance of
    being wrong, and is None where lines cannot be checked.
    """

    headings: list[Heading]
    documents: np.ndarray
    classes: np.ndarray
    annotated: np.ndarray
    doubts: np.ndarray | None
    checked: Sample | None

    @property
    def labels(self) -> list[str]:
        return [heading.label for heading in self.headings]


def count_senses(model: Contents, word: str) -> Counts:
    """Tags every use of the word, so that the counts are those of its lines."""
    corpus, uses, inventory = model.corpus, model.uses_of_known(word), model.inventory(word)
    headings, documents = inventory.headings, corpus.documents_of(uses.places)
    if sample := checked_lines(model, word):
        # The check has tagged them all already.
        classes = np.where(annotated := sample.answers >= 0, sample.answers.clip(max=len(headings)), sample.tags)
        return Counts(headings, documents, classes, annotated, sample.doubts, sample)
    tags = inventory.tag(corpus, uses)
    annotated = np.isin(uses.codes, list(model.word(word).located.verdicts) if model.has_lines else [])
    doubts = 1 - tags.probabilities.max(axis=1) if model.has_lines else None
    return Counts(headings, documents, tags.senses % (len(headings) + 1), annotated, doubts, None)


def shares_table(model: Contents, counts: Counts, grouping: Grouping) -> "pd.DataFrame":
    """A row for each group and sense. Documents with no value are a last group."""
    labels = list(dict.fromkeys([*grouping.labels, *([NO_VALUE] if grouping.missing.any() else [])]))
    groups = np.where(grouping.missing, labels.index(NO_VALUE) if NO_VALUE in labels else -1, grouping.groups)
    lengths, size = np.diff(model.corpus.document_tokens).astype(np.int64), len(counts.headings) + 1
    uses = np.bincount(counts.documents * size + counts.classes, minlength=len(groups) * size).reshape(-1, size)
    bursts, weights = np.square(uses).sum(axis=0) / uses.sum(axis=0).clip(1), copy_weights(grouping.originals, groups)
    rows = []
    members = zip(labels, _members(groups, len(labels)), _members(groups[counts.documents], len(labels)), strict=True)
    for label, documents, lines in members:
        group = _GroupLines(counts, lines, weights[counts.documents[lines]])
        units, of_documents = np.unique(grouping.units[documents], return_inverse=True)
        by_unit, words = np.zeros((len(units), size)), np.bincount(of_documents, (weights * lengths)[documents])
        np.add.at(by_unit, np.searchsorted(units, grouping.units[counts.documents[lines]]), group.expected)
        figures = [group.figures(sense, by_unit, words, bursts[sense]) for sense in range(size - 1)]
        tagged, used_by = uses[documents].sum(axis=0), np.count_nonzero(by_unit[:, :-1].sum(axis=1))
        to_check, limited = max(one.to_check for one in figures), any(one.limited for one in figures)
        rows += [
            {"group": label, "sense": sense + 1, "uses": tagged[sense]}
            | dict(zip((*MEASURES["share"], *MEASURES["rate"]), (*own.share, *own.per_million), strict=True))
            | {"label": heading.label, "unsure": tagged[-1], "documents": len(documents)}
            | {"words": lengths[documents].sum(), "thin": tagged[:-1].sum() < THIN_USES or used_by < THIN_DOCUMENTS}
            | {"checked": group.checked, "basis": group.basis, "id": heading.id}
            | {"to_check": to_check or (None if limited else 0), "too_few_documents": limited}
            for sense, (heading, own) in enumerate(zip(counts.headings, figures, strict=True))
        ]
    table = pd.DataFrame(rows).astype({"group": pd.CategoricalDtype(labels, ordered=True), "to_check": "Int64"})
    table.attrs |= {"independence": grouping.independence, "understanding": grouping.understanding}
    return table


def copy_weights(originals: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each document's weight, such that the copies of one text in one group count as one together."""
    _, families, sizes = np.unique(originals * (groups.max() + 2) + groups, return_inverse=True, return_counts=True)
    return 1 / sizes[families]


def basis_of(table: "pd.DataFrame") -> str:
    """What a table's shares rest on, in a few words."""
    if UNCHECKED not in (bases := set(table["basis"]) - {NO_USES} or {UNCHECKED}):
        return CHECKED if CHECKED in bases else ANNOTATED
    return UNCHECKED if len(bases) == 1 else CHECKED_IN_PART


class _Figures(NamedTuple):
    """A sense's figures in a group. It is `limited` if the documents are too few for a precise interval."""

    share: tuple[float, float, float]
    per_million: tuple[float, float, float]
    limited: bool
    to_check: int


class _GroupLines:
    """The lines of one period or group, each with its weight. `expected` (lines, classes) says what they really are."""

    def __init__(self, counts: Counts, lines: np.ndarray, weights: np.ndarray) -> None:
        size, classes, sample = len(counts.headings) + 1, counts.classes[lines], counts.checked
        unanswered, self.expected = ~counts.annotated[lines], np.eye(size)[classes] * weights[:, None]
        self._weights, self._known = weights, self.expected[~unanswered].sum(axis=0)
        self._doubts = np.zeros(0) if counts.doubts is None else counts.doubts[lines[unanswered]]
        self.checked = int(sample.checked[lines].sum()) if sample else 0
        self._skipped = np.count_nonzero(sample.drawn[lines]) - self.checked if sample else 0
        tally = Tally(sample, lines, weights, AGAINST_WITH_DOCUMENTS) if sample and self.checked else None
        self._tally = tally if tally and unanswered.any() and tally.supports_figures else None
        self._unknown = tally.unknown if tally else 1
        if sample and self._tally:
            # A line that nobody could tell has no sense.
            believed = np.add.reduceat(self._tally.believed, np.arange(size), axis=1)
            self.expected[unanswered] = believed[sample.cells[1, lines[unanswered]]] * weights[unanswered, None]
        self.basis = CHECKED if self._tally else UNCHECKED if unanswered.any() else ANNOTATED if len(lines) else NO_USES
        # If all of a word's lines have its only sense, the tags say nothing that could be wrong.
        self._is_word = size == 2 and not (sample or counts.classes.any())

    def figures(self, sense: int, by_unit: np.ndarray, words: np.ndarray, usual_burst: float) -> _Figures:
        """`by_unit` (units, classes) and `words` add up each independent unit's documents."""
        found, sure = by_unit[:, sense], by_unit[:, :-1].sum(axis=1)
        share, rate = found.sum() / (sure.sum() or np.nan), found.sum() / (words.sum() or np.nan)
        by_tags = np.array([[share] * 2, [found.sum()] * 2])
        if self._tally:
            if 0 < share < 1:
                residuals = self.expected[:, sense] - share * self.expected[:, :-1].sum(axis=1)
                found = unsmoothed(found, sure, (residuals**2 / self._weights).sum() / (found.sum() * (1 - share)))
            outcomes = np.append(np.where(np.arange(len(self._known) - 1) == sense, HIT, MISS), [OUT, OUT])
            known = np.bincount(outcomes[:-1], self._known, 3)
            bounds = self._tally.bounds(np.tile(outcomes, (len(outcomes), 1)), known)
            by_tags = np.column_stack([np.minimum(bounds, by_tags)[:, 0], np.maximum(bounds, by_tags)[:, 1]])
        elif self.basis == UNCHECKED and not self._is_word:
            by_tags[:] = np.nan
        by_documents = share_interval(found, sure) if len(self._known) > 2 else (share, share)
        low, high = widened(share, by_documents, by_tags[0])
        rates = widened(rate, rate_interval(found, words, usual_burst), by_tags[1] / (words.sum() or 1))
        shown, per_million = (share, low, np.minimum(high, 1)), _MILLION * np.array([rate, *rates])
        whole, of_documents, of_tags = np.diff([shown[1:], by_documents, by_tags[0]])[:, 0] / 2
        if limited := of_documents > _NEARLY_AS_MUCH:
            target = max(PRECISE, of_documents / 2)
        else:
            target = np.sqrt(PRECISE**2 - np.nan_to_num(of_documents) ** 2)
        enough = of_tags <= target if limited else whole <= PRECISE
        return _Figures(shown, tuple(per_million), limited, 0 if enough else self._to_check(of_tags, target))

    def _to_check(self, by_tags: float, target: float) -> int:
        """How many more checks bring the half width that wrong tags cause to the `target`."""
        if not len(self._doubts):
            return 0
        lines = len(self._doubts) + self.checked
        if self._tally and self.checked >= _CHECKS_TO_GO_BY and self._unknown < PRECISE:
            needed = checks_needed(by_tags, self.checked, target, lines) - self.checked
        else:
            # The tagger's own doubt must do, though it is seldom as sure as it may think.
            wrong, counted = np.clip(self._doubts.mean(), 0.08, 0.5), self.checked * (1 - self._unknown)
            needed = checks_needed(2 * np.sqrt(wrong * (1 - wrong)), 1, target, lines) - counted
        return int(np.clip(np.ceil(needed), max(self._skipped, 1), len(self._doubts)))


def _members(groups: np.ndarray, count: int) -> list[np.ndarray]:
    """For each group, the rising places of its members."""
    return np.split(np.argsort(groups, kind="stable"), np.bincount(groups + 1, minlength=count + 1).cumsum())[1:-1]


def further_checks(table: "pd.DataFrame") -> str:
    """How many more lines of which groups to check, or why more would not help. Empty if the intervals are precise."""
    groups, aim = table[table["sense"] == 1], f"±{100 * PRECISE:.0f} points"
    wanted, limited = groups[groups["to_check"].fillna(0) > 0], groups["group"][groups["too_few_documents"]]
    which = ", ".join(limited) if len(limited) <= _GROUPS_NAMED else f"{len(limited):,} groups"
    why = f" There are too few independent documents for {aim} in {which}." if len(limited) else ""
    if wanted.empty:
        return f"More checks would help little.{why}" if why else ""
    named = [f"{row.to_check:,} in {row.group}" for row in wanted.head(_GROUPS_NAMED).itertuples()]
    if len(wanted) > _GROUPS_NAMED:
        named.append(f"{wanted['to_check'][_GROUPS_NAMED:].sum():,} in {len(wanted) - _GROUPS_NAMED:,} others")
    purpose = "To narrow the intervals" if wanted["too_few_documents"].all() else f"For intervals of {aim}"
    return f"{purpose}, check about {wanted['to_check'].sum():,} more: {', '.join(named)}.{why}"


def charted(table: "pd.DataFrame", measure: Measure, *, ordered: bool) -> "pd.DataFrame":
    """The rows that a chart has room for. Those that are `joined` by a line are periods.

    Neighbouring periods with intervals are `banded`, and other intervals are `barred`. A sense that is small in every
    period has neither, which would only muddy the others'. A point is `hollow` if it has few uses, or if it is
    unchecked among checked ones.
    """
    if not ordered:
        uses = table.groupby("group", observed=True)["uses"].sum()
        largest = uses.drop(NO_VALUE, errors="ignore").nlargest(MOST_CHARTED).index
        table = table[table["group"].isin([*largest, NO_VALUE])]
    minor = table["share"].mask(table["thin"]).groupby(table["sense"]).transform("max") < _MINOR_SHARE
    hollow = table["thin"] | ((table["basis"] == UNCHECKED) & (basis_of(table) != UNCHECKED))
    joined, known = ordered & (table["group"] != NO_VALUE), table[MEASURES[measure][1]].notna()
    wanted = (joined & known & ~minor).groupby(table["sense"])
    banded = joined & known & (wanted.shift(1, fill_value=False) | wanted.shift(-1, fill_value=False))
    return table.assign(joined=joined, banded=banded, barred=known & ~banded & ~(joined & minor), hollow=hollow)
