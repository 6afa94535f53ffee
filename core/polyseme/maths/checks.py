"""What some lines, drawn at random and checked by a person, say about all the lines that a tagger has tagged.

`benchmarks/annotating.py` measures how often these intervals hold the truth.
"""

from typing import NamedTuple

import numpy as np

_TAIL = 0.025
_DRAWS = 2000
# A group's own checks are steadied by all the checks, which count as this many lines of each tag.
_LINES_OF_THE_WHOLE = 2


class Estimate(NamedTuple):
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def bounds(self, sense: int) -> tuple[float, float]:
        return float(self.low[sense]), float(self.high[sense])


def effective(weights: np.ndarray) -> np.ndarray:
    """Scaled to add up to the number of equally weighted lines that would be as telling, by Kish's formula."""
    return weights * weights.sum() / np.square(weights).sum() if len(weights) else weights


def proportion(hits: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """With Clopper and Pearson's 95% interval, which holds for few lines and near 0 and 1."""
    from scipy.special import betaincinv

    if not len(hits):
        return np.nan, np.nan, np.nan
    weights = effective(weights)
    yes, no = float(weights[hits].sum()), float(weights[~hits].sum())
    low, high = betaincinv(yes, no + 1, _TAIL) if yes else 0, betaincinv(yes + 1, no, 1 - _TAIL) if no else 1
    return yes / (yes + no), float(low), float(high)


def cross_counts(tags: np.ndarray, answers: np.ndarray, weights: np.ndarray, classes: int) -> np.ndarray:
    """(tags, answers), in effective lines."""
    counts = np.zeros((classes, classes))
    for tag in np.unique(tags).tolist():
        counts[tag] = np.bincount(answers[tags == tag], effective(weights[tags == tag]), classes)
    return counts


def true_rates(checks: np.ndarray, all_checks: np.ndarray) -> np.ndarray:
    """(tags, answers): what a group's lines with each tag really are. With no check at all, a tag is believed."""
    overall = all_checks + 1e-9 * np.eye(len(checks))
    rates = checks + _LINES_OF_THE_WHOLE * overall / overall.sum(axis=1, keepdims=True)
    return rates / rates.sum(axis=1, keepdims=True)


def corrected(
    known: np.ndarray, tagged: np.ndarray, checks: np.ndarray, rates: np.ndarray
) -> tuple[Estimate, Estimate]:
    """Each sense's true count in one group, and its share. The last class is "no sense", and has neither.

    `known` counts the annotated lines by answer, and `tagged` the others by tag. `checks` are the group's own, since
    the tagger may err differently in each. This is post-stratification by tag, with a Bayesian bootstrap. As in Clopper
    and Pearson's interval, each bound supposes that one more check had gone against it.
    """
    counts = (known + tagged @ rates)[:-1]
    shares = counts / counts.sum() if counts.any() else np.full(len(counts), np.nan)
    random, bounds = np.random.default_rng(0), np.zeros((len(counts), 2, 2))
    # The further check is shared among the tags as their lines are among their checks.
    further = tagged / (checks.sum(axis=1) + 1)
    further = further / (further.sum() or 1) + 1e-3
    for sense in range(len(counts)):
        own, none = checks[:, sense], checks[:, -1]
        cells = np.column_stack([own, (checks.sum(axis=1) - own - none).clip(0), none])
        for side, (against, quantile) in enumerate(((1, _TAIL), (0, 1 - _TAIL))):
            lines = _drawn_counts(random, tagged, cells + further[:, None] * np.eye(3)[against], against)
            lines += [known[sense], known[:-1].sum() - known[sense], 0]
            drawn = np.stack([lines[:, 0], lines[:, 0] / lines[:, :2].sum(axis=1).clip(1)])
            bounds[sense, :, side] = np.quantile(drawn, quantile, axis=1)
    count, share = (
        Estimate(value, np.minimum(bounds[:, n, 0], value), np.maximum(bounds[:, n, 1], value))
        for n, value in enumerate((counts, shares))
    )
    return count, share


def _drawn_counts(random: np.random.Generator, tagged: np.ndarray, cells: np.ndarray, fallback: int) -> np.ndarray:
    """(draws, answers). The gamma variates of a tag with no check may all be 0, and its lines then go to `fallback`."""
    chances = random.gamma(cells[tagged > 0], size=(_DRAWS, np.count_nonzero(tagged), cells.shape[1]))
    chances[:, :, fallback] += 1e-300
    return (
        random.multinomial(tagged[tagged > 0], chances / chances.sum(axis=2, keepdims=True)).sum(axis=1).astype(float)
    )
