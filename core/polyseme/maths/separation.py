"""How far apart groups of documents lie, beyond chance, and how often shuffled documents lie as far apart."""

import numpy as np

# How much the readings' spread counts, beside their mean. A mean hides a new sense among old ones.
SPREAD = 60
# A larger product of two readings adds no more to the spread. Otherwise a set phrase, or a word's contexts being
# regrouped, would outweigh one sense giving way to another, which moves only the mean.
LARGEST_PRODUCT = 0.2
# A squared distance of this many standard errors counts half, so that a word with little evidence cannot lead.
CAUTION = 2
# Over time, this much of a separation is the trend. The rest lets a rise and fall count too.
TREND = 0.85


def likeness_of_sets(products: np.ndarray, sizes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(2, sets, sets): the mean product of their vectors, and its mean square, each centred under the `weights`.

    `products` are those of all the vectors, which stand set by set. The distance that they give between two groups is
    that of their means, and the squares give that of their spread about the common mean. Both are maximum mean
    discrepancies.
    """
    shares, firsts = (weights / weights.sum()).astype(np.float32), sizes.cumsum() - sizes
    counts = sizes.astype(np.float32)
    centred = _centred(products.astype(np.float32), (shares / counts).repeat(sizes))
    kinds = centred, SPREAD * np.minimum(np.square(centred), LARGEST_PRODUCT**2)
    sums = np.stack([np.add.reduceat(np.add.reduceat(kind, firsts), firsts, axis=1) for kind in kinds])
    return _centred(sums / (counts * counts[:, None]), shares)


def _centred(products: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """In place: as if the vectors' mean under the `shares` had been taken from each."""
    means = products @ shares
    products -= means[..., None, :]
    products -= (means - (means @ shares)[..., None])[..., None]
    return products


def separation(likeness: np.ndarray, weights: np.ndarray, deals: np.ndarray, times: np.ndarray | None) -> np.ndarray:
    """(2, deals): a cautious distance between the groups, and the evidence for it, in standard errors.

    Each row of `deals` (deals, documents) has the documents' groups, and every group needs two. `likeness` (kinds,
    documents, documents) has products of centred vectors, whose variances are in inverse proportion to their `weights`.
    Each kind adds to the squared distance as far as its own evidence goes, and the evidence is that of the clearest.

    Groups that have `times` are mostly judged by their trend. Only products of different documents are used, so a
    squared distance has no bias, however few or unequal the groups are.
    """
    weights, diagonal, count = weights.astype(np.float32), np.arange(deals.max() + 1), len(weights)
    likeness = likeness.astype(np.float32)
    likeness[:, np.arange(count), np.arange(count)] = 0
    members = (deals[:, None, :] == diagonal[:, None]) * weights
    pulls = (members.reshape(-1, count) @ likeness).reshape(-1, *members.shape)
    sizes = members.sum(axis=2)
    products, amounts = pulls @ members.transpose(0, 2, 1), sizes[:, :, None] * sizes[:, None, :]
    amounts[:, diagonal, diagonal] -= members @ weights

    factors = _factors(sizes, times)
    squared = (factors * products / amounts).sum(axis=(2, 3))
    noise = np.square(likeness) @ weights @ weights / (count * (count - 1))
    evidence = squared / np.sqrt(2 * noise[:, None] * (factors**2 / amounts).sum(axis=(1, 2))).clip(1e-12)
    trust = evidence**2 / (evidence**2 + CAUTION**2 + 1e-12)
    return np.stack([np.sqrt((squared.clip(0) * trust).sum(axis=0)), evidence.max(axis=0)]).astype(np.float32)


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


def rank_findings(separations: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
    """The words' order, and each word's false-discovery rate. `separations` (words, 2, deals) has the real deal first.

    The evidence decides which words are findings at this rate, and the distance their order. The rest follow by their
    evidence. To test the distance itself would let the noise of rare words drown every small difference.
    """
    distances, evidence = separations.astype(float).transpose(1, 0, 2)
    found = false_discovery_rates(evidence[:, 0], evidence[:, 1:]) <= level
    passing = evidence >= evidence[found, 0].min(initial=np.inf)
    merits = np.where(passing, evidence[~passing].max(initial=0) + 1 + distances, evidence)
    return np.argsort(-merits[:, 0], kind="stable"), false_discovery_rates(merits[:, 0], merits[:, 1:])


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
