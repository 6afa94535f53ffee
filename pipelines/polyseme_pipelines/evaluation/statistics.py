"""Scores with bootstrap intervals. Scores of the same items share their resamples, so their differences are paired."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyseme_pipelines.evaluation.report import Figure, Row, ScoreTable

RESAMPLES = 1000

# Coarser than float32's error in a dot product, so that equal similarities tie.
_DECIMALS = 5


class Resampled(NamedTuple):
    """A score × 100, NaN where it is undefined; the same in any resamples; and its `spread` over any random draws."""

    value: float
    resampled: np.ndarray = np.zeros(0)
    spread: float | None = None

    def minus(self, other: "Resampled") -> "Resampled":
        return Resampled(self.value - other.value, self.resampled - other.resampled)

    def figure(self) -> Figure:
        if np.isnan(self.value):
            return Figure(None)
        if not len(defined := self.resampled[~np.isnan(self.resampled)]):
            return Figure(self.value, spread=self.spread)
        low, high = np.percentile(defined, [2.5, 97.5])
        return Figure(self.value, low, high, self.spread)


# For each row's key, its estimate in each column.
Estimates = dict[str, dict[str, Resampled]]
# For each gain's key: a label, the row said to be better, and the row that it is said to beat.
Gains = dict[str, tuple[str, str, str]]


def figures_of(estimates: dict[str, Resampled]) -> dict[str, Figure]:
    return {name: estimate.figure() for name, estimate in estimates.items()}


def mean_of(estimates: Sequence[Resampled]) -> Resampled:
    values, resampled, _ = zip(*estimates, strict=True)
    spread = float(np.std(values, ddof=1)) if len(values) > 1 else None
    return Resampled(float(np.mean(values)), np.mean(resampled, axis=0), spread)


def similarities(vectors: np.ndarray) -> np.ndarray:
    """(pairs) from (2 × pairs, d): the first of every pair, then the second of every pair."""
    first, second = np.split(vectors.astype(np.float64), 2)
    return np.round(np.einsum("pd,pd->p", first, second), _DECIMALS)


def draw_counts(items: int, resamples: int = RESAMPLES) -> np.ndarray:
    """(items, 1 + resamples): how often each item is drawn. The first column is the sample itself."""
    counts = np.ones((items, 1 + resamples), np.float32)
    random = np.random.default_rng(0)
    for column in range(1, 1 + resamples if items else 0):
        counts[:, column] = np.bincount(random.integers(items, size=items), minlength=items)
    return counts


class Spearman:
    """Rank correlation with one list of ratings. A resample is a count for each item, so nothing is sorted twice."""

    def __init__(self, ratings: np.ndarray, resamples: int = RESAMPLES) -> None:
        self._counts = draw_counts(len(ratings), resamples)
        ranks = self._centred_ranks(ratings)
        self._weighted = self._counts * ranks
        self._squares = np.einsum("ir,ir->r", self._weighted, ranks)

    def __call__(self, scores: np.ndarray) -> Resampled:
        ranks = self._centred_ranks(scores)
        squares = np.einsum("ir,ir,ir->r", self._counts, ranks, ranks).astype(np.float64)
        with np.errstate(invalid="ignore"):
            correlations = 100 * np.einsum("ir,ir->r", self._weighted, ranks) / np.sqrt(squares * self._squares)
        return Resampled(float(correlations[0]), correlations[1:])

    def _centred_ranks(self, values: np.ndarray) -> np.ndarray:
        """Tied values share their mean rank."""
        order = np.argsort(values)
        below = np.zeros((len(values) + 1, self._counts.shape[1]), np.float32)
        np.cumsum(self._counts[order], axis=0, out=below[1:])
        first, last = (np.searchsorted(values[order], values, side) for side in ("left", "right"))
        return (below[first] + below[last] - len(values)) / 2


def accuracy(right: np.ndarray) -> Resampled:
    """The percentage of right answers, from a mask of them."""
    shares = 100 * (right.astype(np.float32) @ draw_counts(len(right))).astype(np.float64) / len(right)
    return Resampled(float(shares[0]), shares[1:])


def best_threshold(scores: np.ndarray, truth: np.ndarray) -> float:
    """The threshold at which `scores > threshold` agrees most often with `truth`, midway between two scores."""
    values, places = np.unique(scores, return_inverse=True)
    gained = np.concatenate([[0], np.cumsum(np.bincount(places, np.where(truth, -1, 1)))])
    thresholds = np.concatenate([[values[0] - 1], (values[:-1] + values[1:]) / 2, [values[-1] + 1]])
    return float(thresholds[gained.argmax()])


def purity(found: np.ndarray, labelled: np.ndarray) -> float:
    """The share of items that are right once each found sense is given its commonest label."""
    commonest = (np.unique(labelled[found == sense], return_counts=True)[1].max() for sense in np.unique(found))
    return float(sum(commonest) / len(found))


def b_cubed(found: np.ndarray, labelled: np.ndarray) -> float:
    """The harmonic mean of the items' mean precision and mean recall (Bagga and Baldwin, 1998). Both count from 0."""
    table = np.zeros((found.max() + 1, labelled.max() + 1))
    np.add.at(table, (found, labelled), 1)
    precision, recall = ((table**2 / table.sum(axis, keepdims=True).clip(1)).sum() / len(found) for axis in (1, 0))
    return float(2 * precision * recall / (precision + recall))


def verdict(gain: Figure) -> str:
    """What a paired interval says of a claimed gain."""
    if gain.low is None or gain.high is None or gain.low <= 0 <= gain.high:
        return "undecided"
    return "holds" if gain.low > 0 else "reversed"


def gains_table(title: str, columns: dict[str, str], wanted: Gains, estimates: Estimates) -> ScoreTable:
    """The paired differences between those rows that were scored, each with the verdict on its first column."""
    rows = {}
    for key, (label, better, worse) in wanted.items():
        if better in estimates and worse in estimates:
            shared = [name for name in columns if name in estimates[better] and name in estimates[worse]]
            figures = {name: estimates[better][name].minus(estimates[worse][name]).figure() for name in shared}
            rows[key] = Row(label, figures, remark=verdict(figures[shared[0]]))
    return ScoreTable(title, columns, rows)
