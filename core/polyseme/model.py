"""The model: one object that answers questions about words."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from polyseme.analysis.changes import changes_table, find_changes
from polyseme.analysis.polysemous import ranking_table
from polyseme.analysis.shares import count_senses, shares_table
from polyseme.analysis.uses import forms_of, tag_table, uses_table
from polyseme.contents import Contents, demo_folder
from polyseme.corpus.dates import Dates
from polyseme.corpus.grouping import Bins, group_documents
from polyseme.corpus.table import as_table, as_text, as_texts
from polyseme.encoders.blend import Blend
from polyseme.encoders.global_vectors import GlobalVectors
from polyseme.encoders.protocol import Encoder
from polyseme.encoders.topic_weighted import TopicWeighted
from polyseme.errors import ModelWarning, PolysemeError
from polyseme.maths.mixture import Mixture, fit_mixture
from polyseme.senses.sense import By, Sense, Senses
from polyseme.text.context import Context

if TYPE_CHECKING:
    import pandas as pd

Metric = Literal["default", "global", "avgsimc", "maxsimc", "birae"]


def load(path: str | PathLike[str] | None = None) -> "Model":
    """Opens a model folder, or with no path the demo. Vectors and text stay on disk until they are needed."""
    model = Model.open(demo_folder() if path is None else Path(path).expanduser().absolute())
    for problem in model.problems:
        warnings.warn(problem, ModelWarning, stacklevel=2)
    return model


class Model(Contents):
    """Made by `load`. Words and contexts are given as people type them; an unknown word raises `UnknownWordError`.

    `by="topics"` gives the first paper's senses in place of those by uses. In `shares` and `changes`, `by` is a column.
    """

    def __repr__(self) -> str:
        settings = self.trained.settings
        return f"<Model {self.folder}: {len(self.vocabulary):,} words, {settings.topics} topics, {settings.dim}d>"

    def __contains__(self, word: object) -> bool:
        return word in self.vocabulary

    def senses(self, word: str, *, by: By | None = None) -> list[Sense]:
        """The word's senses, most used first."""
        return Senses(self.using(by).inventory(word).senses)

    def disambiguate(self, word: str, sentence: str | None, *, by: By | None = None) -> np.ndarray:
        """A probability for each of `senses(word)`; with no usable context, their shares."""
        return self.disambiguate_many(word, [sentence], by=by)[0]

    def disambiguate_many(self, word: str, sentences: Iterable[str | None], *, by: By | None = None) -> np.ndarray:
        """A row of probabilities for each sentence. A missing one is an empty text."""
        if isinstance(sentences, str):
            raise TypeError("disambiguate_many takes a list of sentences; for one, use disambiguate.")
        return self.using(by).inventory(word).assign([self.context(word, text) for text in as_texts(sentences)])

    def uses(self, query: str, *, by: By | None = None) -> "pd.DataFrame":
        """A row for each use in the corpus of a word, a phrase, or several between bars, as in "raise|raised".

        The columns are `document`, `start`, `end`, `before`, `word`, `after`, `sense`, `probability`, and the
        documents' own. `sense` counts from 1, and is missing where the model is unsure.
        """
        return uses_table(self.using(by), query)

    def forms(self, word: str) -> list[str]:
        """The word's inflections that occur in the corpus."""
        return forms_of(self, word)

    def tag(
        self, documents: Any, words: str | Iterable[str], *, text_column: str | None = None, by: By | None = None
    ) -> "pd.DataFrame":
        """The same rows as `uses`, for a data frame of new documents or a list of texts."""
        queries = [words] if isinstance(words, str) else list(words)
        return tag_table(self.using(by), *as_table(documents, text_column), queries)

    def shares(
        self,
        word: str,
        by: str,
        *,
        bins: Bins = None,
        groups: Sequence[object] | None = None,
        where: Mapping[str, object] | None = None,
        dates: Dates | None = None,
    ) -> "pd.DataFrame":
        """Each sense's share of the word's uses, and its rate, in each period or group of the column `by`.

        The first columns are `group`, `sense`, `uses`, `share`, `low`, `high` and `per_million`. `bins` is a number of
        bins, a width such as "25 years", or a list of their starts. `groups` names the values or ranges to compare, and
        `where` keeps some documents only, as in `{"year": "1933.."}`. `dates` is "day-first", "month-first", "unix" or
        "spreadsheet", where the column does not show it.
        """
        grouping = group_documents(self.corpus.metadata, by, bins=bins, groups=groups, where=where, dates=dates)
        return shares_table(self, count_senses(self, word), grouping)

    def changes(
        self,
        by: str,
        *,
        bins: Bins = None,
        groups: Sequence[object] | None = None,
        where: Mapping[str, object] | None = None,
        dates: Dates | None = None,
        names: bool = True,
        progress: Callable[[float], object] | None = None,
    ) -> "pd.DataFrame":
        """The words whose use differs most over the column `by`, first. The other arguments are as in `shares`.

        The first columns are `word`, `score` and `false_discovery_rate`. `names=False` leaves out words that mostly
        have a capital on either side. A new comparison takes a while, and calls `progress` with the share that is done.
        """
        grouping = group_documents(self.corpus.metadata, by, bins=bins, groups=groups, where=where, dates=dates)
        return changes_table(self, find_changes(self, grouping, progress), grouping, names=names).reset_index(drop=True)

    def vector(
        self, word: str, context: str | None = None, *, metric: Metric = "default", components: int = 0
    ) -> np.ndarray:
        """The word's global vector, or its vector in the context; `components` smooths the paper's two metrics."""
        self.vocabulary.id(word)
        return self.vectors([self.context(word, as_text(context))], metric, components)[0]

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
        return fit_mixture(self.space.points_of(self.vocabulary.id(word)), components or len(self.senses(word)))

    def polysemous(self, n: int = 100, *, names: bool = True, by: By | None = None) -> "pd.DataFrame":
        """The `n` most polysemous words. `names=False` leaves out splits that only part a name from a common word.

        The columns are `word`, `score`, `senses`, `count`, and with a control `false_discovery_rate`.
        """
        if n < 0:
            raise PolysemeError(f"The number of words cannot be negative: {n}.")
        return ranking_table(self.using(by), names=names).head(n)

    # What follows serves the pipelines, and is no part of the public interface.

    def vectors(self, contexts: Sequence[Context], metric: Metric = "default", components: int = 0) -> np.ndarray:
        return self._encoder(metric, components).vectors(contexts)

    def _encoder(self, metric: Metric, components: int) -> Encoder:
        if metric not in get_args(Metric):
            raise PolysemeError(f"{metric!r} is no metric; choose from {', '.join(get_args(Metric))}.")
        if components < 0 or (components and metric not in ("avgsimc", "maxsimc")):
            raise PolysemeError("`components` is a positive number, and smooths only the metrics avgsimc and maxsimc.")
        encoders: dict[Metric, Callable[[], Encoder]] = {
            "default": lambda: Blend(self.space, self.guessing_birae),
            "global": lambda: GlobalVectors(self.space.spaces),
            "avgsimc": lambda: TopicWeighted(self.space, components),
            "maxsimc": lambda: TopicWeighted(self.space, components, likeliest=True),
            "birae": lambda: self.birae,
        }
        return encoders[metric]()
