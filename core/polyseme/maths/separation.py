"""How far apart groups of documents lie, beyond chance, and how often shuffled documents lie as far apart."""

import numpy as np

# A separation is lowered by this many of its standard errors, so that a word with little evidence cannot lead.
CAUTION = 3


def separation(vectors: np.ndarray, weights: np.ndarray, deals: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """A cautious distance between the groups' means, for each row of `deals` (deals, documents), which has groups.

    `vectors` (documents, d) have variances in inverse proportion to their `weights`. Every group needs two documents.
    `pairs` (groups, groups) says how much each pair counts, beside its size. Only products of different documents are
    used, so the squared distance has no bias, however few or unequal the groups are.
    """
    vectors = (vectors - weights @ vectors / weights.sum()).astype(np.float32)
    weights, diagonal = weights.astype(np.float32), np.arange(len(pairs))
    members = (deals[:, None, :] == diagonal[:, None]).reshape(-1, len(weights)) * weights
    shape = len(deals), len(pairs), -1
    sums = (members @ vectors).reshape(shape)
    own = np.column_stack([np.ones_like(weights), weights, weights * np.einsum("nd,nd->n", vectors, vectors)])
    sizes, own_weights, own_products = (members @ own).reshape(shape).transpose(2, 0, 1)
    products, amounts = sums @ sums.transpose(0, 2, 1), sizes[:, :, None] * sizes[:, None, :]
    products[:, diagonal, diagonal] -= own_products
    amounts[:, diagonal, diagonal] -= own_weights

    # The mean over pairs of |a - b|² is a sum over the means' products, with these factors.
    factors = -pairs * sizes[:, :, None] * sizes[:, None, :]
    factors[:, diagonal, diagonal] = 0
    factors /= -factors.sum(axis=(1, 2), keepdims=True) / 2
    factors[:, diagonal, diagonal] = -factors.sum(axis=2)
    squared = (factors * products / amounts).sum(axis=(1, 2))

    scaled = vectors * np.sqrt(weights)[:, None]
    gram = scaled @ scaled.T
    noise = (np.square(gram).sum() - np.square(gram.diagonal()).sum()) / (len(gram) * (len(gram) - 1))
    errors = np.sqrt(2 * max(noise, 0) * (factors**2 / amounts).sum(axis=(1, 2)))
    return np.sqrt((squared - CAUTION * errors).clip(0))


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
