"""By which columns can documents be compared, in which groups, and which are independent of each other?"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from polyseme.contents import Contents
from polyseme.corpus.bins import Bins
from polyseme.corpus.cells import Cells, likely_reading
from polyseme.corpus.columns import Column
from polyseme.corpus.dates import AmbiguousDatesError, Dates
from polyseme.corpus.grouping import Grouping, group_documents
from polyseme.corpus.kept import Corpus
from polyseme.errors import PolysemeError, Setting
from polyseme.maths.intervals import pearsons_p

# As `independent`, it takes every document as independent.
DOCUMENTS = "documents"
NO_COLUMNS = (
    "This model's documents have no column to compare by, such as a year or an author. Build it from a table that has "
    "one, or join one to a folder of texts with `--metadata FILE`."
)

_MOST_BOOKS = 40
_NAMED_AS_PERSON = re.compile(
    r"(author|autor|auteur|writer|speaker|sprecher|creator|president|user|participant|byline)s?"
    r"[\W_]*(id|(full|last)?[\W_]*name)?$"
)
# A column lies within the groups if this share of the documents have a value that no other group has. It is under 1,
# so that "Anonymous", or one speaker who changed sides, does not make all the others many.
_WITHIN = 0.9
# Any other column than a person's needs two documents to a value, and this many values in the median group. Fewer are
# more likely kinds of text than sources of it.
_VALUES_IN_A_GROUP = 4
# People go with the groups if documents dealt at random would be so uneven with no more than this chance.
_UNEVEN = 0.01
# For that test, periods are joined into this many. A table with one document to a period would show no career.
_ERAS = 4
# With fewer documents in a group, no shuffle tells anything.
_FEWEST_DOCUMENTS = 2
# Neighbouring passages are alike, so they are made as long as leaves this many to a group.
_PASSAGES, _SHORTEST_PASSAGE = 20, 200

# A page asks after every answer, and finding it means parsing every column.
_usual_dates: WeakKeyDictionary[Corpus, Column | None] = WeakKeyDictionary()
_found_units: WeakKeyDictionary[Corpus, dict[str, np.ndarray]] = WeakKeyDictionary()


def read_column(model: Contents, name: str, dates: Dates | None = None) -> Column:
    return Column.read(model.corpus.metadata[name], dates)


def comparable_columns(model: Contents) -> list[str]:
    """The columns that put the documents into groups: dates first, and then those with the fewest values."""
    ranks, corpus = {}, model.corpus
    # A few long books can be compared with each other, by their passages.
    books = corpus.documents <= _MOST_BOOKS
    for name in corpus.metadata.columns:
        column = read_column(model, name, "day-first")
        given = column.values[~np.isnan(column.values)]
        distinct = len(np.unique(given))
        if distinct > 1 and (column.ordered or distinct <= len(given) / 2 or (books and name != "url")):
            ranks[name] = (0, 0) if column.kind == "date" else (1, distinct)
    return sorted(ranks, key=ranks.__getitem__)


def date_column(model: Contents, name: str | None = None) -> Column | None:
    """The column that is named, or else the corpus's first column of dates that can be read in only one way."""
    if name is not None:
        if not (column := read_column(model, name)).ordered:
            raise PolysemeError(Setting("date"), f" takes a column of dates or numbers, and {name!r} holds categories.")
        return column
    if not model.has_text:
        return None
    if model.corpus not in _usual_dates:
        _usual_dates[model.corpus] = _first_dates(model)
    return _usual_dates[model.corpus]


def _first_dates(model: Contents) -> Column | None:
    for name in comparable_columns(model):
        with suppress(AmbiguousDatesError):
            column = read_column(model, name)
            return column if column.kind == "date" else None
    return None


def compare(
    model: Contents,
    by: str,
    *,
    bins: Bins = None,
    groups: Sequence[object] | None = None,
    where: Mapping[str, object] | None = None,
    dates: Dates | None = None,
    independent: str | None = None,
) -> Grouping:
    """Groups the documents, and finds their independent units. The arguments are those of `Model.shares`."""
    grouping = group_documents(model.corpus.metadata, by, bins=bins, groups=groups, where=where, dates=dates)
    arguments = {"by": by, "bins": bins, "groups": groups, "where": where, "dates": dates, "independent": independent}
    return with_units(model, replace(grouping, arguments=arguments), independent)


def with_units(model: Contents, grouping: Grouping, independent: str | None = None) -> Grouping:
    """Adds the near copies and the units of the `independent` column, which is chosen here unless it is given."""
    metadata, originals = model.corpus.metadata, model.corpus.originals
    if independent == grouping.column:
        raise PolysemeError(Setting("independent"), " takes another column than the one that is compared.")
    if independent is None:
        independent = _column_of_sources(model, grouping)
    elif independent == DOCUMENTS and DOCUMENTS not in metadata.columns:
        independent = None
    if independent is None:
        grouping = replace(grouping, originals=originals, units=originals, independent=None)
        return replace(grouping, passage_words=_passage_words(model.corpus, grouping))
    # A near copy goes with its original's author: to join the two authors would soon join them all.
    units = _units(read_column(model, independent, "categories"))[originals]
    return replace(grouping, originals=originals, units=units, independent=independent)


def _passage_words(corpus: Corpus, grouping: Grouping) -> int:
    """A round length that gives two groups enough passages, or 0 if two groups have enough documents."""
    inside = np.flatnonzero(grouping.groups >= 0)
    groups, count = grouping.groups[inside], len(grouping.labels)
    families = np.bincount(np.unique(grouping.originals[inside] * count + groups) % count)
    if count < 2 or np.count_nonzero(families >= _FEWEST_DOCUMENTS) >= 2:
        return 0
    second_largest = np.sort(np.bincount(groups, np.diff(corpus.document_tokens)[inside]))[-2]
    return max(int(float(f"{second_largest / _PASSAGES:.1g}")), _SHORTEST_PASSAGE)


def _units(column: Column) -> np.ndarray:
    """For each document, the first with its value. One with no value stands alone."""
    _, firsts, rows = np.unique(np.nan_to_num(column.values, nan=-1), return_index=True, return_inverse=True)
    return np.where(np.isnan(column.values), np.arange(len(rows)), firsts[rows])


def _column_of_sources(model: Contents, grouping: Grouping) -> str | None:
    """The column whose values could be mistaken for a difference between the groups, if there is one.

    That is a column that lies within the groups, or one of people who are spread unevenly over them, as careers are
    over time. People who wrote for all groups alike cancel out. People are preferred, and then the fewest values.
    """
    inside = grouping.groups >= 0
    groups, width, ranks = grouping.groups[inside], len(grouping.labels), {}
    for name, every in _possible_units(model.corpus).items():
        if name == grouping.column:
            continue
        units, person = every[inside], _names_people(name)
        cells = np.unique(units * width + groups)
        cell_units, cell_groups = np.divmod(cells, width)
        groups_of_units, units_of_groups = np.bincount(cell_units), np.bincount(cell_groups)
        count, units_of_groups = np.count_nonzero(groups_of_units), units_of_groups[units_of_groups > 0]
        within = (groups_of_units[units] == 1).mean() >= _WITHIN
        if person:
            divides = grouping.ordered or len(cells) > len(units_of_groups)
            fits = divides and (within or _are_uneven(units, groups, ordered=grouping.ordered))
        else:
            fits = within and np.median(units_of_groups) >= _VALUES_IN_A_GROUP and count <= len(units) / 2
        if fits and 1 < count < len(units):
            ranks[name] = (not person, count)
    return min(ranks, key=ranks.__getitem__, default=None)


def _are_uneven(units: np.ndarray, groups: np.ndarray, *, ordered: bool) -> bool:
    """Whether the documents' units are spread over their groups more unevenly than chance would spread them."""
    if ordered and len(np.unique(groups)) > _ERAS:
        counts = np.bincount(groups)
        groups = ((counts.cumsum() - counts / 2) * _ERAS // len(groups)).astype(np.int64)[groups]
    width = groups.max() + 1
    cells, sizes = np.unique(units * width + groups, return_counts=True)
    return pearsons_p(cells // width, cells % width, sizes) <= _UNEVEN


def _possible_units(corpus: Corpus) -> dict[str, np.ndarray]:
    """The units of each column that may name a text's source. Dates and measures do not."""
    if corpus not in _found_units:
        _found_units[corpus] = {
            name: _units(Column.read(corpus.metadata[name], "categories"))
            for name in corpus.metadata.columns
            if _names_people(name)
            or re.search(r"(^|[^a-z])id$", name.lower())
            or likely_reading(Cells.of(corpus.metadata[name])) == "categories"
        }
    return _found_units[corpus]


def _names_people(column: str) -> bool:
    """Whether the column identifies a person, as `author_id` does and `author_gender` does not."""
    return bool(_NAMED_AS_PERSON.search(column.lower()))
