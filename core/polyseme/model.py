"""The model: one object that answers questions about words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from polyseme.analysis.change.changes import changes_table, find_changes
from polyseme.analysis.change.comparison import compare
from polyseme.analysis.change.shares import count_senses, shares_table
from polyseme.analysis.lines.uses import forms_of, tag_table, uses_table
from polyseme.analysis.word.polysemous import ranking_table
from polyseme.contents import Contents, open_contents
from polyseme.corpus.dates import Dates
from polyseme.corpus.grouping import Bins
from polyseme.corpus.table import as_table, as_text, as_texts
from polyseme.encoders.protocol import Metric
from polyseme.errors import PolysemeError
from polyseme.maths.mixture import Mixture, fit_mixture
from polyseme.senses.sense import By, Sense, Senses

if TYPE_CHECKING:
    import pandas as pd


def load(path: str | PathLike[str] | None = None) -> "Model":
    """Opens a model folder, or with no path the demo. Vectors and text stay on disk until they are needed."""
    return Model(open_contents(path))


class Model:
    """Made by `load`. Words and contexts are given as people type them; an unknown word raises `UnknownWordError`.

    `by="topics"` gives the first paper's senses in place of those by uses. In `shares` and `changes`, `by` is a column.
    """

    def __init__(self, contents: Contents) -> None:
        self._contents = contents

    @property
    def folder(self) -> Path:
        return self._contents.folder

    def __repr__(self) -> str:
        settings, words = self._contents.trained.settings, len(self._contents.vocabulary)
        return f"<Model {self.folder}: {words:,} words, {settings.topics} topics, {settings.dim}d>"

    def __contains__(self, word: object) -> bool:
        return word in self._contents.vocabulary

    def senses(self, word: str, *, by: By | None = None) -> list[Sense]:
        """The word's senses, most used first."""
        return Senses(self._contents.using(by).inventory(word).senses)

    def disambiguate(self, word: str, sentence: str | None, *, by: By | None = None) -> np.ndarray:
        """A probability for each of `senses(word)`; with no usable context, their shares."""
        return self.disambiguate_many(word, [sentence], by=by)[0]

    def disambiguate_many(self, word: str, sentences: Iterable[str | None], *, by: By | None = None) -> np.ndarray:
        """A row of probabilities for each sentence. A missing one is an empty text."""
        if isinstance(sentences, str):
            raise TypeError("disambiguate_many takes a list of sentences; for one, use disambiguate.")
        return (
            self._contents.using(by)
            .inventory(word)
            .assign([self._contents.context(word, text) for text in as_texts(sentences)])
        )

    def uses(self, query: str, *, by: By | None = None) -> "pd.DataFrame":
        """A row for each use in the corpus of a word, a phrase, or several between bars, as in "raise|raised".

        The columns are `document`, `start`, `end`, `before`, `word`, `after`, `sense`, `probability`, and the
        documents' own. `sense` counts from 1, and is missing where the model is unsure.
        """
        return uses_table(self._contents.using(by), query)

    def forms(self, word: str) -> list[str]:
        """The word's inflections that occur in the corpus."""
        return forms_of(self._contents, word)

    def tag(
        self, documents: Any, words: str | Iterable[str], *, text_column: str | None = None, by: By | None = None
    ) -> "pd.DataFrame":
        """The same rows as `uses`, for a data frame of new documents or a list of texts."""
        queries = [words] if isinstance(words, str) else list(words)
        return tag_table(self._contents.using(by), *as_table(documents, text_column), queries)

    def shares(
        self,
        word: str,
        by: str,
        *,
        bins: Bins = None,
        groups: Sequence[object] | None = None,
        where: Mapping[str, object] | None = None,
        dates: Dates | None = None,
        independent: str | None = None,
    ) -> "pd.DataFrame":
        """Each sense's share of the word's uses, and its rate, in each period or group of the column `by`.

        The first columns are `group`, `sense`, `uses`, `share`, `low`, `high` and `per_million`. `bins` is a number of
        bins, a width such as "25 years", or a list of their starts. `groups` names the values or ranges to compare, and
        `where` keeps some documents only, as in `{"year": "1933.."}`. `dates` overrules how the column is read:
        "day-first", "month-first", "years", "unix", "spreadsheet", "numbers" or "categories". Documents with the same
        value in the column `independent`, such as an author, count as one. By default it is a column that lies within
        the groups, if there is one; "documents" takes none.
        """
        grouping = compare(
            self._contents, by, bins=bins, groups=groups, where=where, dates=dates, independent=independent
        )
        return shares_table(self._contents, count_senses(self._contents, word), grouping)

    def changes(
        self,
        by: str,
        *,
        bins: Bins = None,
        groups: Sequence[object] | None = None,
        where: Mapping[str, object] | None = None,
        dates: Dates | None = None,
        independent: str | None = None,
        names: bool = True,
        progress: Callable[[float], object] | None = None,
    ) -> "pd.DataFrame":
        """The words whose use differs most over the column `by`, first. The other arguments are as in `shares`.

        The first columns are `word`, `score` and `false_discovery_rate`. `names=False` leaves out words that mostly
        have a capital on either side. A new comparison takes a while, and calls `progress` with the share that is done.
        """
        grouping = compare(
            self._contents, by, bins=bins, groups=groups, where=where, dates=dates, independent=independent
        )
        return changes_table(
            self._contents, find_changes(self._contents, grouping, progress), grouping, names=names
        ).reset_index(drop=True)

    def vector(
        self, word: str, context: str | None = None, *, metric: Metric = "default", components: int = 0
    ) -> np.ndarray:
        """The word's global vector, or its vector in the context; `components` smooths the paper's two metrics."""
        self._contents.vocabulary.id(word)
        return self._contents.vectors([self._contents.context(word, as_text(context))], metric, components)[0]

    def similarity(
        self,
        word1: str,
        word2: str,
        context1: str | None = None,
        context2: str | None = None,
        *,
        metric: Metric = "default",
        components: int = 0,
    ) -> float:
        """From -1 to 1. Without contexts the default is the cosine of the global vectors."""
        first = self.vector(word1, context1, metric=metric, components=components)
        return float(np.clip(first @ self.vector(word2, context2, metric=metric, components=components), -1, 1))

    def mixture(self, word: str, components: int | None = None) -> Mixture:
        """The paper's Gaussian mixture over the word's topic vectors; by default with a component for each sense."""
        if components is not None and components < 1:
            raise PolysemeError(f"A mixture needs at least one component, not {components}.")
        return fit_mixture(
            self._contents.space.points_of(self._contents.vocabulary.id(word)), components or len(self.senses(word))
        )

    def polysemous(self, n: int = 100, *, names: bool = True, by: By | None = None) -> "pd.DataFrame":
        """The `n` most polysemous words. `names=False` leaves out splits that only part a name from a common word.

        The columns are `word`, `score`, `senses`, `count`, and with a control `false_discovery_rate`.
        """
        if n < 0:
            raise PolysemeError(f"The number of words cannot be negative: {n}.")
        return ranking_table(self._contents.using(by), names=names).head(n)


def contents_of(model: Model) -> Contents:
    """For Polyseme's own layers, which ask more of a model than its public calls."""
    return model._contents
