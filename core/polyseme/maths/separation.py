"""How far apart two sides of a corpus lie, and how often shuffled documents lie as far apart."""

import numpy as np

from polyseme.maths.deferred import sparse

# Two uses go from the same meaning to different ones over this share of the limit, so that noise tips no count.
SOFTNESS = 0.1
# A squared distance of this many standard errors counts half, so that a word with little evidence cannot lead.
CAUTION = 2


def sameness(readings: np.ndarray, limit: float) -> np.ndarray:
    """(uses, uses): near 1 for two unit vectors whose cosine distance is within the `limit`, and near 0 beyond it."""
    return 0.5 + 0.5 * np.tanh((readings @ readings.T + (limit - 1)) / (2 * SOFTNESS * limit))


def means_of_sets(likeness: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """(kinds, sets, sets): the means of `likeness` (kinds, uses, uses), whose uses stand set by set."""
    shares = (1 / sizes).astype(likeness.dtype).repeat(sizes)
    means = sparse.csr_array((shares, np.arange(len(shares)), np.append(0, sizes.cumsum())))
    return np.stack([means @ (means @ kind).T for kind in likeness])


def squared_distances(likeness: np.ndarray, weights: np.ndarray, units: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """(kinds, ...): how much more alike two sets are if they lie on the same side than if they do not.

    `likeness` is (kinds, sets, sets), and `sides` (..., sets) has a mask of one side for each comparison. The result is
    half the squared maximum mean discrepancy. Where likeness is the sameness of clear senses, and a share of the uses
    has gone from one sense to another, it is that share squared.

    Only pairs from different `units` count. So it has no bias, however few the units or unequal the sides.
    """
    pairs = ((units[:, None] != units) * weights * weights[:, None]).astype(np.float32)
    # A constant changes no distance, and would take up the precision of the sums.
    matrices = np.concatenate([(likeness - likeness.mean(axis=(1, 2), keepdims=True)) * pairs, pairs[None]])
    inside = sides.reshape(-1, len(units)).astype(np.float32)
    pulls = inside @ matrices
    within, across = np.vecdot(pulls, inside), np.vecdot(pulls, 1 - inside)
    outside = np.vecdot(matrices.sum(axis=1)[:, None] - pulls, 1 - inside)
    sums = np.stack([within, outside, across])
    has_pairs = (sums[:, -1] > 0.5 * weights.min() ** 2).all(axis=0)
    means = sums[:, :-1] / np.where(has_pairs, sums[:, -1:], np.inf)
    return ((means[0] + means[1]) / 2 - means[2]).reshape(-1, *sides.shape[:-1])


def standardised(values: np.ndarray) -> np.ndarray:
    """Each value's distance from the mean of the others along the last axis, in their standard deviations."""
    count, centred = values.shape[-1], values - values.mean(axis=-1, keepdims=True, dtype=float)
    apart = centred * count / (count - 1)
    variances = (np.square(centred).sum(axis=-1, keepdims=True) - centred * apart) / (count - 2)
    return apart / np.sqrt(variances.clip(1e-12))


def cautious_distances(squared: np.ndarray) -> np.ndarray:
    """The roots of squared distances (..., deals), each shrunk unless it stands out among the deals."""
    evidence = np.square(standardised(squared).clip(0))
    return np.sqrt(squared.clip(0) * evidence / (evidence + CAUTION**2))


def false_discovery_rates(scores: np.ndarray, shuffled: np.ndarray) -> np.ndarray:
    """For each of `scores` (words,): how many words score as well in a shuffle (words, shuffles), for each that does.

    Two such words are added to the shuffles', so no rate is zero and a lone finding must beat nearly every shuffle.
    Rates never fall down the ranking.
    """
    order, chance = np.argsort(-scores, kind="stable"), np.sort(shuffled, axis=None)
    ranked = scores[order]
    expected = (2 + len(chance) - np.searchsorted(chance, ranked)) / shuffled.shape[1]
    found = np.searchsorted(-ranked, -ranked, side="right")
    rates = np.empty(len(scores))
    rates[order] = np.minimum.accumulate((expected / found)[::-1])[::-1]
    return rates.clip(max=1)
