from itertools import combinations, permutations, product

import numpy as np
import pytest

from polyseme.maths import separation as maths
from polyseme.maths.separation import false_discovery_rates, separation


def naive_product(vectors, weights, one, other):
    pairs = [(a, b) for a, b in product(one, other) if a != b]
    return np.average([vectors[a] @ vectors[b] for a, b in pairs], weights=[weights[a] * weights[b] for a, b in pairs])


@pytest.mark.parametrize("times", [None, np.array([0, 1, 4])])
def test_it_agrees_with_sums_over_pairs_of_documents(monkeypatch, times):
    monkeypatch.setattr(maths, "CAUTION", 0)
    random, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [2, 5, 3])
    vectors, weights = random.normal(size=(10, 4)) + 2 * groups[:, None], random.uniform(1, 3, 10)
    vectors -= np.average(vectors, axis=0, weights=weights)
    members, sizes = [np.flatnonzero(groups == group) for group in range(3)], np.bincount(groups, weights)
    dots = np.array([[naive_product(vectors, weights, one, other) for other in members] for one in members])
    pairs = list(combinations(range(3), 2))
    distances = [dots[a, a] + dots[b, b] - 2 * dots[a, b] for a, b in pairs]
    expected = np.average(distances, weights=[sizes[a] * sizes[b] for a, b in pairs])
    if times is not None:
        gaps = [sizes[a] * sizes[b] * (times[b] - times[a]) for a, b in pairs]
        trend = np.average([np.eye(3)[b] - np.eye(3)[a] for a, b in pairs], axis=0, weights=gaps)
        expected = maths.TREND * trend @ dots @ trend + (1 - maths.TREND) * expected
    assert separation(vectors, weights, groups[None], times)[0] == pytest.approx(np.sqrt(expected), rel=1e-4)


@pytest.mark.parametrize("shift", [0, 0.1])
def test_the_score_rises_neither_with_rarity_nor_with_unequal_groups(shift):
    def mean_score(sizes):
        random, groups = np.random.default_rng(0), np.repeat([0, 1], sizes)
        samples = random.normal(scale=0.12, size=(100, len(groups), 64)) + shift * groups[:, None]
        return np.mean([separation(vectors, np.ones(len(groups)), groups[None], None).clip(0) for vectors in samples])

    plenty = mean_score((100, 100))
    assert plenty == pytest.approx(8 * shift, abs=0.02)
    assert max(mean_score((10, 10)), mean_score((190, 10)), mean_score((40, 4))) < plenty + 0.01


def test_differences_too_small_to_score_keep_their_order():
    groups = np.repeat([0, 1], 20)
    noise = np.random.default_rng(0).normal(size=(20, 64))
    samples = [np.vstack([noise, noise + shift]) for shift in (0, 0.2, 0.4, 1)]
    scores = [separation(vectors, np.ones(40), groups[None], None)[0] for vectors in samples]
    assert scores[0] < scores[1] < scores[2] < 0 < scores[3]


def test_false_discovery_rates_count_the_shuffles_that_do_as_well():
    shuffled = np.zeros((4, 10))
    shuffled[0, :3] = 0.5, 0.6, 0.95
    for order in map(list, permutations(range(4))):
        rates = false_discovery_rates(np.array([1, 0.9, 0.4, 0])[order], shuffled)
        assert rates == pytest.approx(np.array([0.1, 0.1, 0.4 / 3, 1])[order])
