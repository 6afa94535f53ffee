"""How well a model's senses of one word agree with those that people labelled."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score, v_measure_score

from polyseme.contents import Contents
from polyseme.errors import UnknownWordError
from polyseme.text.context import Context
from polyseme_pipelines.evaluation.report import Figure
from polyseme_pipelines.evaluation.statistics import b_cubed, purity

MEASURES = {
    "purity": "Purity, %",
    "ari": "Adjusted Rand × 100",
    "v_measure": "V-measure × 100",
    "b_cubed": "B-cubed × 100",
    "senses": "Senses",
}
KINDS = {"uses": "Senses by uses", "topics": "Senses by topics"}
HOW_TO_READ = (
    "Purity gives each sense its commonest label, and counts the uses that are then right. More senses raise it and "
    "the V-measure by chance alone, but not the adjusted Rand index. B-cubed falls with needless splits too."
)


class Scores(NamedTuple):
    purity: float
    ari: float
    v_measure: float
    b_cubed: float
    senses: float

    @classmethod
    def of(cls, probabilities: np.ndarray, labels: Sequence[object]) -> "Scores":
        """Scores the senses with each use given to its likeliest one, however unsure the model is."""
        found, labelled = probabilities.argmax(axis=1), np.unique(np.array(labels), return_inverse=True)[1]
        measures = (purity, adjusted_rand_score, v_measure_score, b_cubed)
        return cls._make([*(100 * measure(found, labelled) for measure in measures), probabilities.shape[1]])

    @classmethod
    def of_one_sense(cls, labels: Sequence[object]) -> "Scores":
        return cls.of(np.ones((len(labels), 1)), labels)


def score_word(model: Contents, word: str, contexts: Sequence[Context], labels: Sequence[object]) -> Scores | None:
    """Assigns the uses to the senses of the model's corpus, and scores that. None if the model lacks the word."""
    try:
        return Scores.of(model.inventory(word).assign(contexts), labels)
    except UnknownWordError:
        return None


def mean_figures(scores: Sequence[Scores]) -> dict[str, Figure]:
    return dict(zip(Scores._fields, map(Figure, np.mean(scores, axis=0)), strict=True))
