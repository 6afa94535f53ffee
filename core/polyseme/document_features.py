"""Document features as a scikit-learn transformer."""

from collections.abc import Iterable
from copy import copy
from numbers import Integral
from os import PathLike
from typing import Any, Self, get_args

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from polyseme.corpus.table import as_texts
from polyseme.errors import PolysemeError
from polyseme.model import Model, contents_of, load
from polyseme.similarity.document_vectors import DocumentVectors, FeatureMethod, WordCounts

_SMOOTHABLE = ("default", "avgc", "avg", "maxc")


class DocumentFeatures(TransformerMixin, BaseEstimator):
    """Turns each text into a vector. It learns nothing from the texts: `fit` only opens the model.

    `model` is a `Model`, a model's folder, or None for the demo. `method` is one of

    - `default`: side by side, `weighted-global`, `avgc` and `avg` under the same weights, and the text's posterior;
    - `avgc`, `avg`, `maxc`: the paper's mean of the words' topic vectors, under the text's posterior, under equal
      weights, or in its likeliest topic;
    - `global`: the mean of the words' global vectors;
    - `weighted-global`: that mean with common and repeated words weighted down, at unit length;
    - `lda`: the text's posterior.

    `components` smooths each word's topic vectors with a mixture of that many Gaussians.
    """

    def __init__(
        self, model: Model | str | PathLike[str] | None = None, method: FeatureMethod = "default", components: int = 0
    ) -> None:
        self.model = model
        self.method = method
        self.components = components

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        self._check_settings()
        self.model_ = self._open()
        return self

    def transform(self, X: Iterable[str]) -> np.ndarray:
        """A float32 row for each text."""
        return self._features(_texts(X))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"{self.method}{column}" for column in range(self._features([]).shape[1])], object)

    def __sklearn_clone__(self) -> Self:
        # A model never changes, and the usual deep copy would read all its vectors into memory.
        clone = copy(self)
        if hasattr(clone, "model_"):
            del clone.model_
        return clone

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.string, tags.input_tags.two_d_array = False, True, False
        return tags

    def _features(self, texts: list[str]) -> np.ndarray:
        self._check_settings()
        model = contents_of(self.model_ if hasattr(self, "model_") else self._open())
        return DocumentVectors(model.space, WordCounts(model.trained, texts), self.components).features(self.method)

    def _open(self) -> Model:
        return self.model if isinstance(self.model, Model) else load(self.model)

    def _check_settings(self) -> None:
        if self.method not in get_args(FeatureMethod):
            raise PolysemeError(f"{self.method!r} is no method; choose from {', '.join(get_args(FeatureMethod))}.")
        if not isinstance(self.components, Integral) or self.components < 0:
            raise PolysemeError(f"`components` is a whole number, 0 or more, not {self.components!r}.")
        if self.components and self.method not in _SMOOTHABLE:
            raise PolysemeError(f"`components` smooths only the methods {', '.join(_SMOOTHABLE)}.")


def _texts(given: Iterable[str]) -> list[str]:
    # Iterating over a string or a data frame gives strings too: its letters, or its column names.
    if isinstance(given, str) or getattr(given, "ndim", 1) != 1:
        raise PolysemeError("DocumentFeatures takes a list of texts or one column of them, not a text or a table.")
    return as_texts(given)
