from itertools import combinations, permutations, product

import numpy as np
import pytest

from polyseme.maths import separation as maths
from polyseme.maths.separation import false_discovery_rates, likeness_of_sets, rank_findings, separation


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
    assert separation((vectors @ vectors.T)[None], weights, groups[None], times)[0, 0] == pytest.approx(
        np.sqrt(expected), rel=1e-4
    )


def test_the_likeness_of_sets_is_that_of_their_means_and_covariances():
    random, sets = np.random.default_rng(0), np.array([0, 1, 1, 2, 2, 2, 3])
    vectors, weights = random.normal(scale=0.1, size=(7, 3)), random.uniform(1, 3, 4)

    def means(rows):
        return np.array([rows[sets == number].mean(axis=0) for number in range(4)])

    centred = vectors - np.average(means(vectors), axis=0, weights=weights)
    features = means(np.array([[*one, *np.sqrt(maths.SPREAD) * np.outer(one, one).ravel()] for one in centred]))
    features -= np.average(features, axis=0, weights=weights)
    likeness = likeness_of_sets(vectors @ vectors.T, np.bincount(sets), weights)
    np.testing.assert_allclose(likeness.sum(axis=0), features @ features.T, atol=1e-5)


def apart(vectors, groups):
    """The distance and the evidence."""
    weights = np.ones(len(groups))
    likeness = likeness_of_sets(vectors @ vectors.T, np.ones(len(groups), int), weights)
    return separation(likeness, weights, groups[None], None)[:, 0]


@pytest.mark.parametrize("sizes", [(100, 100), (10, 10), (190, 10)])
def test_the_evidence_of_no_difference_is_within_a_standard_error_whatever_the_sizes(sizes):
    groups = np.repeat([0, 1], sizes)
    samples = np.random.default_rng(0).normal(scale=0.12, size=(100, len(groups), 64))
    evidence = np.array([apart(vectors, groups)[1] for vectors in samples])
    assert np.sqrt(np.mean(evidence**2)) < 1.2


def test_new_senses_that_leave_the_mean_as_it_was_are_found(monkeypatch):
    random, groups = np.random.default_rng(0), np.repeat([0, 1], 100)
    vectors = random.normal(scale=0.08, size=(200, 64))
    vectors[100:, 0] += 0.5 * np.resize([1, -1], 100)
    assert apart(vectors, groups)[1] > 10
    monkeypatch.setattr(maths, "SPREAD", 0)
    assert apart(vectors, groups)[1] < 3


def test_evidence_makes_a_finding_and_distance_orders_the_findings():
    random = np.random.default_rng(0)
    separations = np.stack([random.uniform(0, 1, (50, 60)), random.normal(size=(50, 60)).clip(max=2)], axis=1)
    separations[:4, :, 0] = (0.1, 30), (0.3, 6), (9, 1.5), (0.2, 8)
    separations[4:, 1, 0] = -1
    order, rates = rank_findings(separations, 0.05)
    assert order[:4].tolist() == [1, 3, 0, 2] and (rates <= 0.05).sum() == 3
    assert (np.diff(rates[order]) >= 0).all()


def test_false_discovery_rates_count_the_shuffles_that_do_as_well():
    shuffled = np.zeros((4, 10))
    shuffled[0, :3] = 0.5, 0.6, 0.95
    for order in map(list, permutations(range(4))):
        rates = false_discovery_rates(np.array([1, 0.9, 0.4, 0])[order], shuffled)
        assert rates == pytest.approx(np.array([0.1, 0.1, 0.4 / 3, 1])[order])
