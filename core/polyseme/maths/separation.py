"""How far apart groups of documents lie, beyond chance, and how often shuffled documents lie as far apart."""

import numpy as np

# A separation is lowered by this many of its standard errors, so that a word with little evidence cannot lead.
CAUTION = 4
# Over time, this much of a separation is the trend. The rest lets a rise and fall count too.
TREND = 0.85


def separation(vectors: np.ndarray, weights: np.ndarray, deals: np.ndarray, times: np.ndarray | None) -> np.ndarray:
    """A cautious distance between the groups' means, for each row of `deals` (deals, documents), which has groups.

    `vectors` (documents, d) have variances in inverse proportion to their `weights`. Every group needs two documents.
    Groups that have `times` are mostly judged by their trend. Only products of different documents are
    used, so the squared distance has no bias, however few or unequal the groups are.

    Where caution leaves no distance, the result is negative: by how many standard errors it falls short.
    """
    vectors = (vectors - weights @ vectors / weights.sum()).astype(np.float32)
    weights, diagonal = weights.astype(np.float32), np.arange(deals.max() + 1)
    members = (deals[:, None, :] == diagonal[:, None]).reshape(-1, len(weights)) * weights
    shape = len(deals), len(diagonal), -1
    sums = (members @ vectors).reshape(shape)
    own = np.column_stack([np.ones_like(weights), weights, weights * np.einsum("nd,nd->n", vectors, vectors)])
    sizes, own_weights, own_products = (members @ own).reshape(shape).transpose(2, 0, 1)
    products, amounts = sums @ sums.transpose(0, 2, 1), sizes[:, :, None] * sizes[:, None, :]
    products[:, diagonal, diagonal] -= own_products
    amounts[:, diagonal, diagonal] -= own_weights

    factors = _factors(sizes, times)
    squared = (factors * products / amounts).sum(axis=(1, 2))

    scaled = vectors * np.sqrt(weights)[:, None]
    gram = scaled @ scaled.T
    noise = (np.square(gram).sum() - np.square(gram.diagonal()).sum()) / (len(gram) * (len(gram) - 1))
    errors = np.sqrt(2 * max(noise, 0) * (factors**2 / amounts).sum(axis=(1, 2)))
    cautious = squared - CAUTION * errors
    return np.where(cautious > 0, np.sqrt(cautious.clip(0)), cautious / errors.clip(1e-12))


def _factors(sizes: np.ndarray, times: np.ndarray | None) -> np.ndarray:
    """(deals, groups, groups): the squared distance is the sum of the means' products, with these factors.

    It is the mean over pairs of groups of |a - b|². A trend is |the mean of (later - earlier)|², in which a pair counts
    by its gap; noise cancels in it. With two groups, both are the plain squared distance.
    """
    identity = np.eye(sizes.shape[1], dtype=np.float32)
    pairs = sizes[:, :, None] * sizes[:, None, :] * (1 - identity)
    factors = 2 * (identity * pairs.sum(axis=2, keepdims=True) - pairs) / pairs.sum(axis=(1, 2), keepdims=True)
    if times is None:
        return factors
    gaps = pairs * (times[:, None] - times).astype(np.float32)
    trend = 2 * gaps.sum(axis=2) / np.abs(gaps).sum(axis=(1, 2))[:, None]
    return TREND * trend[:, :, None] * trend[:, None, :] + (1 - TREND) * factors


def false_discovery_rates(scores: np.ndarray, shuffled: np.ndarray) -> np.ndarray:
    """For each of `scores` (words,): how many words score as well in a shuffle (words, shuffles), for each that does.

    The real deal counts as one more shuffle with one such word, so no rate is zero. Rates never fall down the ranking.
    """
    order, chance = np.argsort(-scores, kind="stable"), np.sort(shuffled, axis=None)
    ranked = scores[order]
    expected = (1 + len(chance) - np.searchsorted(chance, ranked)) / shuffled.shape[1]
    found = np.searchsorted(-ranked, -ranked, side="right")
    rates = np.empty(len(scores))
    rates[order] = np.minimum.accumulate((expected / found)[::-1])[::-1]
    return rates.clip(max=1)
