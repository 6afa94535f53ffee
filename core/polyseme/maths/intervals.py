"""95% intervals for counts that come in documents, whose uses are not independent of each other.

Each finds how many independent uses would vary as much as the documents do, and gives the usual interval for that many.
"""

from statistics import NormalDist

import numpy as np

from polyseme.maths.deferred import special

_UPPER = 0.975
_Z = NormalDist().inv_cdf(_UPPER)


def share_interval(counts: np.ndarray, totals: np.ndarray) -> tuple[float, float]:
    """Wilson's interval for `counts.sum() / totals.sum()`, which have an entry for each document."""
    if not (total := totals.sum()):
        return np.nan, np.nan
    share, variance = counts.sum() / total, _variance(counts, totals)
    # At worst, a document's uses all agree and count as one. That is assumed where the data cannot tell.
    fewest = total**2 / np.square(totals, dtype=float).sum()
    telling = 0 < share < 1 and np.isfinite(variance)
    size = np.clip(share * (1 - share) / max(variance, 1e-300), fewest, total) if telling else fewest
    pull = _Z**2 / size
    middle, half = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (middle - half) / (1 + pull), (middle + half) / (1 + pull)
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def rate_interval(counts: np.ndarray, lengths: np.ndarray, usual_burst: float) -> tuple[float, float]:
    """Poisson's interval for uses that come in bursts. `usual_burst` serves if the documents cannot tell their size."""
    if not (length := lengths.sum()):
        return np.nan, np.nan
    count, variance = counts.sum(), _variance(counts, lengths)
    burst = variance * float(length) ** 2 / count if count and np.isfinite(variance) else max(usual_burst, count)
    burst = max(burst, 1)
    low = special.gammaincinv(count / burst + 0.5, 1 - _UPPER) if count else 0
    return float(low * burst / length), float(special.gammaincinv(count / burst + 0.5, _UPPER) * burst / length)


def unsmoothed(counts: np.ndarray, totals: np.ndarray, explained: float) -> np.ndarray:
    """Expected counts with the same sum, spread among the documents as widely as the true ones would be.

    Expected senses explain only a part of the true ones' variance, and so show only that part of how documents differ.
    """
    if not (0 < explained < 1 and 0 < (variance := _variance(counts, totals)) < np.inf):
        return counts
    share = counts.sum() / totals.sum()
    by_chance = share * (1 - share) / totals.sum()
    true_variance = by_chance + max(variance - explained * by_chance, 0) / explained**2
    return share * totals + (counts - share * totals) * np.sqrt(true_variance / variance)


def widened(value: float, *intervals: tuple[float, ...]) -> tuple[float, float]:
    """One interval for independent sources of error, each with its own: the distances to their ends add in squares."""
    below, above = (np.linalg.norm(side) for side in (np.array(intervals) - value).T)
    return float(np.maximum(value - below, 0)), float(value + above)


def pearsons_p(rows: np.ndarray, columns: np.ndarray, counts: np.ndarray) -> float:
    """Pearson's chi-squared test of independence, for a table whose filled cells have these `counts`.

    A column that holds only part of one item adds only that part of a degree of freedom.
    """
    of_rows, of_columns = np.bincount(rows, counts), np.bincount(columns, counts)
    freedom = (np.count_nonzero(of_rows) - 1) * (of_columns.clip(max=1).sum() - 1)
    if not len(counts) or freedom <= 0:
        return 1.0
    expected = of_rows[rows] * of_columns[columns] / of_rows.sum()
    return float(special.chdtrc(freedom, max(counts @ (counts / expected) - of_rows.sum(), 0)))


def _variance(counts: np.ndarray, totals: np.ndarray) -> float:
    """The variance of the ratio of the sums, corrected for large documents, and widened by Student's t for few."""
    counts, totals = counts[totals > 0], totals[totals > 0]
    if len(totals) < 2:
        return np.inf
    weights = totals / totals.sum()
    residuals = (counts - weights * counts.sum()) / totals.sum()
    freedom = max(1 / (weights @ weights) - 1, 1)
    return float((residuals**2 / (1 - weights)).sum() * (special.stdtrit(freedom, _UPPER) / _Z) ** 2)
