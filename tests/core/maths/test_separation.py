from itertools import permutations, product

import numpy as np
import pytest

from polyseme.maths.separation import (
    cautious_distances,
    false_discovery_rates,
    means_of_sets,
    sameness,
    squared_distances,
    standardised,
)
from polyseme.maths.vectors import unit


def apart(likeness, side):
    count = len(side)
    return squared_distances(likeness[None], np.ones(count), np.arange(count), side[None])[0, 0]


def test_it_agrees_with_sums_over_pairs_from_different_units():
    random, units = np.random.default_rng(0), np.array([0, 0, 1, 2, 2, 3, 4, 4, 5, 6])
    vectors, weights = random.normal(size=(2, 10, 4)), random.uniform(1, 3, 10)
    likeness, sides = vectors @ vectors.transpose(0, 2, 1), np.arange(10) < np.array([4, 7])[:, None]

    def mean(kind, one, other):
        pairs = [(a, b) for a, b in product(np.flatnonzero(one), np.flatnonzero(other)) if units[a] != units[b]]
        return np.average([kind[pair] for pair in pairs], weights=[weights[a] * weights[b] for a, b in pairs])

    expected = [[(mean(k, s, s) + mean(k, ~s, ~s)) / 2 - mean(k, s, ~s) for s in sides] for k in likeness]
    np.testing.assert_allclose(squared_distances(likeness, weights, units, sides), expected, atol=1e-4)
    assert not squared_distances(likeness, weights, units, (units == 0)[None]).any()


def test_the_likeness_of_sets_is_that_of_their_means():
    vectors, sets = np.random.default_rng(0).normal(size=(7, 3)), np.array([0, 1, 1, 2, 2, 2, 3])
    means = np.array([vectors[sets == number].mean(axis=0) for number in range(4)])
    np.testing.assert_allclose(means_of_sets((vectors @ vectors.T)[None], np.bincount(sets))[0], means @ means.T)


def test_the_distance_is_the_share_that_changed_its_sense_and_a_drift_of_all_uses_is_none():
    side, axes = np.arange(400) >= 200, np.eye(3)
    other_sense = np.arange(400) % 10 < np.where(side, 6, 2)
    assert apart(sameness(axes[other_sense.astype(int)], 0.4), side) ** 0.5 == pytest.approx(0.4, abs=0.01)
    # The two sides' means lie as far apart as before.
    drifted = unit(axes[0] + 0.65 * side[:, None] * axes[2])
    assert apart(sameness(drifted, 0.4), side) ** 0.5 < 0.06


def test_new_senses_that_leave_the_mean_as_it_was_are_found():
    side, vectors = np.arange(200) >= 100, np.tile([1.0, 0], (200, 1))
    vectors[side, 1] = np.resize([1.5, -1.5], 100)
    assert apart(sameness(unit(vectors), 0.4), side) ** 0.5 > 0.5


def test_each_deal_is_measured_against_the_others():
    values = np.random.default_rng(0).normal(size=(2, 9))
    others = [np.delete(values, deal, axis=1) for deal in range(9)]
    expected = [(values[:, deal] - rest.mean(axis=1)) / rest.std(axis=1, ddof=1) for deal, rest in enumerate(others)]
    np.testing.assert_allclose(standardised(values), np.transpose(expected))
    assert not standardised(np.full(9, 0.25)).any()


def test_a_distance_shrinks_with_the_noise_of_its_shuffles():
    noise = np.resize([1, -1], 58)
    clear, noisy = (cautious_distances(np.append(0.25, scale * noise))[0] for scale in (0.001, 0.125))
    assert clear == pytest.approx(0.5, abs=0.001) and noisy == pytest.approx(0.5 / 2**0.5, abs=0.01)


def test_false_discovery_rates_count_the_shuffles_that_do_as_well():
    shuffled = np.zeros((4, 10))
    shuffled[0, :3] = 0.5, 0.6, 0.95
    for order in map(list, permutations(range(4))):
        rates = false_discovery_rates(np.array([1, 0.9, 0.4, 0])[order], shuffled)
        assert rates == pytest.approx(np.array([0.15, 0.15, 0.5 / 3, 1])[order])
