"""Documents divided by a column: into its categories, or into bins of its numbers or dates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from polyseme.corpus.bins import Bins, put_in_bins
from polyseme.corpus.columns import DASH, Column, listed
from polyseme.corpus.dates import Dates
from polyseme.corpus.metadata import Metadata
from polyseme.errors import PolysemeError, Setting


@dataclass(frozen=True, eq=False)
class Grouping:
    """Documents in groups. `groups` has each one's place among `labels`, or -1; the `missing` lack only a value.

    `where` has each column that chose the documents, with its values. For each document, `originals` has the first of
    its family of near copies, and `units` the first document of its independent unit, such as its author's. Both are
    the document itself unless `compare` found otherwise. `independent` is the column that gave the units, if any.
    Where documents are too few, the ranking cuts them into passages of about `passage_words`. `understanding` says how
    the compared column was read, and it is `dated` if that holds dates. `arguments` are the keywords with which
    `compare` makes the same grouping again.
    """

    column: str
    ordered: bool
    labels: tuple[str, ...]
    groups: np.ndarray
    missing: np.ndarray
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()
    originals: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    units: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    independent: str | None = None
    passage_words: int = 0
    dated: bool = False
    understanding: str = ""
    arguments: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not len(self.originals):
            object.__setattr__(self, "originals", np.arange(len(self.groups)))
        if not len(self.units):
            object.__setattr__(self, "units", self.originals)

    @property
    def independence(self) -> str:
        """What tests and intervals count as one, in plain sentences."""
        inside = self.groups >= 0
        note = "Each document counts as one."
        if self.independent:
            count = len(np.unique(self.units[inside]))
            note = f"Documents with the same {self.independent} count as one, which makes {count:,} in all."
        if self.passage_words:
            note = (
                f"The documents are too few to shuffle, so the ranking takes passages of about {self.passage_words:,} "
                "words as independent. Its findings are about these very texts, and not others of their kind."
            )
        if copies := int(inside.sum()) - len(np.unique(self.originals[inside])):
            note += f" Copies and near copies ({copies:,} of the documents) count as one with what they repeat."
        return note

    @property
    def description(self) -> str:
        """What is compared, as in "by party (year from 1933)"."""
        compared = f"between {' and '.join(self.labels)}" if len(self.labels) == 2 else f"by {self.column}"
        return compared + "".join(f" ({name} {' or '.join(map(_in_words, values))})" for name, values in self.where)

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.groups + 1, minlength=len(self.labels) + 1)[1:]

    def among(self, documents: np.ndarray) -> "Grouping":
        """Keeps only the documents in this mask. A group left empty goes, unless it is a period between two others."""
        kept = replace(self, groups=np.where(documents, self.groups, -1), missing=self.missing & documents)
        used = np.flatnonzero(kept.sizes)
        used = np.arange(used[0], used[-1] + 1) if self.ordered and len(used) else used
        groups = np.where(kept.groups < 0, -1, np.searchsorted(used, kept.groups))
        return replace(kept, labels=tuple(self.labels[group] for group in used), groups=groups)


def group_documents(
    metadata: Metadata,
    by: str,
    *,
    bins: Bins = None,
    groups: Sequence[object] | None = None,
    where: Mapping[str, object] | None = None,
    dates: Dates | None = None,
) -> Grouping:
    """Groups the documents `by` a column. `groups` and the values of `where` are as `Column.matching` takes them."""
    column = Column.read(metadata[by], dates)
    filters = tuple((name, listed(wanted)) for name, wanted in (where or {}).items())
    chosen = np.ones(len(column.values), bool) & documents_where(metadata, dict(filters), dates, by)
    if not chosen.any():
        raise PolysemeError("No document passes the filter in ", Setting("where"), ".")
    grouping = _grouped(column, bins, groups, chosen)
    return replace(grouping, where=filters, dated=column.kind == "date", understanding=column.understanding)


def documents_where(
    metadata: Metadata, where: Mapping[str, object], dates: Dates | None, by: str | None = None
) -> np.ndarray:
    """A mask of the documents that have the wanted values in all these columns, or a lone True if none is named.

    If `dates` is about the column `by`, only the order of days and months holds for the others too.
    """
    order = dates if by is None or dates in ("day-first", "month-first") else None
    masks = [Column.read(metadata[name], dates if name == by else order).matching(where[name]) for name in where]
    return np.all(masks, axis=0)


def _in_words(value: str) -> str:
    low, dots, high = (part.strip() for part in value.partition(".."))
    return value if not dots else f"{low} to {high}" if low and high else f"from {low}" if low else f"up to {high}"


def _grouped(column: Column, bins: Bins, groups: Sequence[object] | None, chosen: np.ndarray) -> Grouping:
    by = column.name
    if np.isnan(column.values[chosen]).all():
        raise PolysemeError(f"None of these documents has a value in the column {by!r}.")
    if bins is not None and groups is not None:
        raise PolysemeError(Setting("bins"), " cannot go with ", Setting("groups"), ".")
    if groups is not None:
        return _named_groups(column, groups, chosen)
    if not column.ordered:
        if bins is not None:
            raise PolysemeError(f"The column {by!r} holds no numbers or dates, and so takes no ", Setting("bins"), ".")
        places = np.nan_to_num(column.values, nan=-1).astype(np.int64)
        return Grouping(by, False, column.categories, places, places < 0).among(chosen)
    labels, places = put_in_bins(column, bins, chosen)
    if not (places[chosen] >= 0).any():
        raise PolysemeError(f"The dates in {by!r} are not exact enough for these ", Setting("bins"), ".")
    return Grouping(by, True, labels, np.where(chosen, places, -1), places < 0).among(chosen)


def _named_groups(column: Column, groups: Sequence[object], chosen: np.ndarray) -> Grouping:
    if isinstance(groups, str) or len(groups) < 2:
        raise PolysemeError(Setting("groups"), " takes two groups or more.")
    labels = tuple(" + ".join(listed(group)) for group in groups)
    members = np.array([column.matching(group) & chosen for group in groups])
    if empty := [label for label, own in zip(labels, members, strict=True) if not own.any()]:
        raise PolysemeError(f"None of these documents has {empty[0]!r} in the column {column.name!r}.")
    if shared := int((members.sum(axis=0) > 1).sum()):
        raise PolysemeError(f"The groups overlap: {shared:,} documents are in more than one.")
    places = np.where(members.any(axis=0), members.argmax(axis=0), -1)
    labels = tuple(label.replace("..", DASH) for label in labels) if column.ordered else labels
    return Grouping(column.name, False, labels, places, chosen & np.isnan(column.values) & (places < 0))
