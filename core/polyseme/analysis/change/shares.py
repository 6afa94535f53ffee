"""How are a word's senses divided over time, or among groups of documents?"""

from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from polyseme.analysis.lines.uses import find_uses
from polyseme.contents import Contents
from polyseme.corpus.columns import NO_VALUE
from polyseme.corpus.grouping import Grouping
from polyseme.errors import UnknownWordError

if TYPE_CHECKING:
    import pandas as pd

# A group with fewer uses, or with them in fewer documents, is marked as thin.
THIN_USES, THIN_DOCUMENTS = 20, 3

MOST_CHARTED = 24

Measure = Literal["share", "rate"]
# The columns of its value and its interval.
MEASURES = {"share": ("share", "low", "high"), "rate": ("per_million", "per_million_low", "per_million_high")}

_MILLION = 1e6
_MINOR_SHARE = 0.15


class Counts(NamedTuple):
    """`uses` (documents, senses + 1) counts a word in the `documents` that have it. The last sense is "unsure"."""

    labels: list[str]
    documents: np.ndarray
    uses: np.ndarray


def count_senses(model: Contents, word: str) -> Counts:
    """Every use is tagged, so that the counts are those of the word's lines."""
    corpus = model.corpus
    if not (uses := find_uses(model, word)).size:
        raise UnknownWordError(word, model.vocabulary.close_spellings(word))
    inventory = model.inventory(word)
    documents, rows = np.unique(corpus.documents_of(uses.places), return_inverse=True)
    counts = np.zeros((len(documents), len(inventory.senses) + 1), np.int64)
    np.add.at(counts, (rows, inventory.tag(corpus, uses).senses), 1)
    return Counts([sense.label for sense in inventory.senses], documents, counts)


def shares_table(model: Contents, counts: Counts, grouping: Grouping) -> "pd.DataFrame":
    """A row for each group and sense. Documents with no value are a last group."""
    import pandas as pd

    from polyseme.maths.intervals import rate_interval, share_interval

    labels = list(dict.fromkeys([*grouping.labels, *[NO_VALUE] * bool(grouping.missing.any())]))
    groups = np.where(grouping.missing, labels.index(NO_VALUE) if NO_VALUE in labels else -1, grouping.groups)
    lengths = np.diff(model.corpus.document_tokens).astype(np.int64)
    uses = np.zeros((len(groups), counts.uses.shape[1]), np.int64)
    uses[counts.documents] = counts.uses
    bursts = np.square(counts.uses).sum(axis=0) / counts.uses.sum(axis=0).clip(1)
    members = np.split(np.argsort(groups, kind="stable"), np.bincount(groups + 1, minlength=len(labels) + 1).cumsum())
    rows = []
    for label, own in zip(labels, members[1:-1], strict=True):
        sure, words = uses[own, :-1].sum(axis=1), lengths[own].sum()
        for sense, name in enumerate(counts.labels):
            found = uses[own, sense]
            share = found.sum() / sure.sum() if sure.any() else np.nan
            low, high = share_interval(found, sure) if len(counts.labels) > 1 else (share, share)
            rate_low, rate_high = rate_interval(found, lengths[own], bursts[sense])
            rows.append(
                {
                    "group": label,
                    "sense": sense + 1,
                    "uses": found.sum(),
                    "share": share,
                    "low": low,
                    "high": high,
                    "per_million": _MILLION * found.sum() / words if words else np.nan,
                    "per_million_low": _MILLION * rate_low,
                    "per_million_high": _MILLION * rate_high,
                    "label": name,
                    "unsure": uses[own, -1].sum(),
                    "documents": len(own),
                    "words": words,
                    "thin": sure.sum() < THIN_USES or np.count_nonzero(sure) < THIN_DOCUMENTS,
                }
            )
    return pd.DataFrame(rows).astype({"group": pd.CategoricalDtype(labels, ordered=True)})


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
