"""How are a word's senses divided over time, or among groups of documents?"""

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from polyseme.analysis.annotation.checked import Checked, checked_lines
from polyseme.analysis.lines.uses import find_uses
from polyseme.contents import Contents
from polyseme.corpus.columns import NO_VALUE
from polyseme.corpus.grouping import Grouping
from polyseme.errors import UnknownWordError
from polyseme.maths.checks import Estimate, corrected, cross_counts, true_rates
from polyseme.maths.intervals import rate_interval, share_interval, widened
from polyseme.senses.inventory import Heading

if TYPE_CHECKING:
    import pandas as pd

# A group with fewer uses, or with them in fewer documents, is marked as thin.
THIN_USES, THIN_DOCUMENTS = 20, 3

MOST_CHARTED = 24

Measure = Literal["share", "rate"]
# The columns of its value and its interval.
MEASURES = {"share": ("share", "low", "high"), "rate": ("per_million", "per_million_low", "per_million_high")}

UNCHECKED, CHECKED, ANNOTATED = "unchecked tags", "corrected by checks", "every line annotated"
_MILLION = 1e6
_MINOR_SHARE = 0.15


class Counts(NamedTuple):
    """For each use of a word: its document, its class, and whether a person gave it that.

    A class is a sense's place among `headings`, or one past the last for no sense.
    """

    headings: list[Heading]
    documents: np.ndarray
    classes: np.ndarray
    annotated: np.ndarray
    checked: Checked | None

    @property
    def labels(self) -> list[str]:
        return [heading.label for heading in self.headings]


def count_senses(model: Contents, word: str) -> Counts:
    """Every use is tagged, so that the counts are those of the word's lines."""
    corpus = model.corpus
    if not (uses := find_uses(model, word)).size:
        raise UnknownWordError(word, model.vocabulary.close_spellings(word))
    inventory = model.inventory(word)
    classes = inventory.tag(corpus, uses).senses % (len(inventory.headings) + 1)
    annotated = np.isin(uses.codes, list(model.word(word).located.verdicts) if model.has_lines else [])
    return Counts(inventory.headings, corpus.documents_of(uses.places), classes, annotated, checked_lines(model, word))


def shares_table(model: Contents, counts: Counts, grouping: Grouping) -> "pd.DataFrame":
    """A row for each group and sense. Documents with no value are a last group."""
    import pandas as pd

    labels = list(dict.fromkeys([*grouping.labels, *[NO_VALUE] * bool(grouping.missing.any())]))
    groups = np.where(grouping.missing, labels.index(NO_VALUE) if NO_VALUE in labels else -1, grouping.groups)
    lengths, size = np.diff(model.corpus.document_tokens).astype(np.int64), len(counts.headings) + 1
    uses = np.bincount(counts.documents * size + counts.classes, minlength=len(groups) * size).reshape(-1, size)
    bursts = np.square(uses).sum(axis=0) / uses.sum(axis=0).clip(1)
    rows = []
    members = zip(labels, _members(groups, len(labels)), _members(groups[counts.documents], len(labels)), strict=True)
    for label, documents, lines in members:
        correction = _correction(counts, lines)
        expected = correction.by_document(counts.documents[lines], documents) if correction else uses[documents]
        by_unit, unit_lengths = (
            _by_unit(grouping, documents, expected),
            _by_unit(grouping, documents, lengths[documents, None]),
        )
        sure, words = uses[documents, :-1].sum(), lengths[documents].sum()
        for sense, heading in enumerate(counts.headings):
            found, tagged = expected[:, sense].sum(), uses[documents, sense].sum()
            share = found / expected[:, :-1].sum() if expected[:, :-1].any() else np.nan
            rate = found / words if words else np.nan
            bounds = share_interval(by_unit[:, sense], by_unit[:, :-1].sum(axis=1)) if size > 2 else (share, share)
            rate_bounds = rate_interval(by_unit[:, sense], unit_lengths[:, 0], bursts[sense])
            by_tags = [(share, share), (rate, rate)]
            if correction:
                by_tags = [correction.share.bounds(sense), tuple(np.divide(correction.uses.bounds(sense), words or 1))]
            (low, high), rates = widened(share, bounds, by_tags[0]), widened(rate, rate_bounds, by_tags[1])
            rows.append(
                {
                    "group": label,
                    "sense": sense + 1,
                    "uses": tagged,
                    "share": share,
                    "low": low,
                    "high": min(high, 1) if np.isfinite(high) else high,
                    "per_million": _MILLION * rate,
                    "per_million_low": _MILLION * rates[0],
                    "per_million_high": _MILLION * rates[1],
                    "label": heading.label,
                    "unsure": uses[documents, -1].sum(),
                    "documents": len(documents),
                    "words": words,
                    "thin": sure < THIN_USES or np.count_nonzero(by_unit[:, :-1].sum(axis=1)) < THIN_DOCUMENTS,
                    "checked": correction.checked if correction else 0,
                    "basis": basis_of(counts),
                    "id": heading.id,
                }
            )
    table = pd.DataFrame(rows).astype({"group": pd.CategoricalDtype(labels, ordered=True)})
    table.attrs |= {"independence": grouping.independence, "understanding": grouping.understanding}
    return table


def basis_of(counts: Counts) -> str:
    """What the shares rest on."""
    return ANNOTATED if counts.annotated.all() else CHECKED if counts.checked else UNCHECKED


class _Correction(NamedTuple):
    """Of one group. `chances` (lines, classes) says what each of its lines really is."""

    checked: int
    chances: np.ndarray
    uses: Estimate
    share: Estimate

    def by_document(self, of_lines: np.ndarray, documents: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(documents), self.chances.shape[1]))
        np.add.at(sums, np.searchsorted(documents, of_lines), self.chances)
        return sums


def _correction(counts: Counts, lines: np.ndarray) -> _Correction | None:
    """The lines that no check could have drawn stand apart, as tags of their own that have no checks."""
    if not (checked := counts.checked):
        return None
    size, own = len(counts.headings) + 1, np.isin(checked.rows, lines)
    everywhere = cross_counts(checked.tags, checked.answers, checked.weights, size)
    here = cross_counts(checked.tags[own], checked.answers[own], checked.weights[own], size)
    checks = np.vstack([here, 0 * here])
    rates = np.vstack([true_rates(here, everywhere), true_rates(0 * here, everywhere)])
    classes, annotated = counts.classes[lines], counts.annotated[lines]
    tags = classes + size * ~checked.covered[lines]
    known, tagged = np.bincount(classes[annotated], minlength=size), np.bincount(tags[~annotated], minlength=2 * size)
    chances = np.where(annotated[:, None], np.eye(size)[classes], rates[tags])
    return _Correction(int(own.sum()), chances, *corrected(known, tagged, checks, rates))


def _members(groups: np.ndarray, count: int) -> list[np.ndarray]:
    """The places, rising, of those in each group."""
    return np.split(np.argsort(groups, kind="stable"), np.bincount(groups + 1, minlength=count + 1).cumsum())[1:-1]


def _by_unit(grouping: Grouping, documents: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`values` (documents, columns), summed for each independent unit. A family of near copies weighs as one."""
    _, families, sizes = np.unique(grouping.originals[documents], return_inverse=True, return_counts=True)
    units, rows = np.unique(grouping.units[documents], return_inverse=True)
    sums = np.zeros((len(units), values.shape[1]))
    np.add.at(sums, rows, values / sizes[families, None])
    return sums


def charted(table: "pd.DataFrame", *, ordered: bool) -> "pd.DataFrame":
    """The rows that a chart has room for. Those that are `joined` by a line are periods.

    A `minor` sense is small in every period, and its band would only muddy the others'.
    """
    if not ordered:
        uses = table.groupby("group", observed=True)["uses"].sum()
        table = table[
            table["group"].isin([*uses.drop(NO_VALUE, errors="ignore").nlargest(MOST_CHARTED).index, NO_VALUE])
        ]
    minor = table["share"].mask(table["thin"]).groupby(table["sense"]).transform("max") < _MINOR_SHARE
    return table.assign(joined=ordered & (table["group"] != NO_VALUE), minor=minor)
