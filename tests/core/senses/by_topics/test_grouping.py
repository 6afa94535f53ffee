import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.maths.vectors import unit
from polyseme.senses.by_topics import grouping
from polyseme.senses.by_topics.ranking import Control, words_passing

seeds = st.integers(0, 10_000)


def naive_groups(profiles, counts, shares):
    groups = [[number] for number in range(len(counts))]

    def cosine(first, second):
        means = [unit(np.sqrt(counts[group]) @ profiles[group]) for group in (first, second)]
        return means[0] @ means[1]

    def likeness(pair):
        return cosine(*pair) + grouping.NOISE * np.sqrt(sum(1 / counts[group].sum() for group in pair))

    def strength(group):
        return min(shares[group].sum() / grouping.MIN_SHARE, counts[group].sum() / grouping.MIN_COUNT)

    while len(groups) > 1:
        pair = max(((a, b) for a in groups for b in groups if a < b), key=likeness)
        if likeness(pair) < 1:
            weakest = min(groups, key=strength)
            if strength(weakest) >= 1:
                break
            pair = (
                weakest,
                max((other for other in groups if other != weakest), key=lambda other: cosine(weakest, other)),
            )
        groups = [group for group in groups if group not in pair] + [sorted(pair[0] + pair[1])]
    return sorted(groups)


@given(seeds, st.integers(1, 12))
def test_agglomeration_equals_a_naive_one(seed, size):
    random = np.random.default_rng(seed)
    profiles, counts = unit(random.normal(size=(4, size, 5))), np.exp(random.uniform(2, 8, (4, size)))
    words = profiles, counts, counts / counts.sum(axis=1, keepdims=True)
    for labels, *word in zip(grouping.agglomerate(*words), *words, strict=True):
        assert sorted(np.flatnonzero(labels == label).tolist() for label in set(labels)) == naive_groups(*word)


@pytest.mark.parametrize(("count", "senses"), [(50, 1), (2000, 2)])
def test_a_difference_needs_the_more_evidence_the_rarer_the_vectors(count, senses):
    profiles = np.array([[1, 0], [0.6, 0.8]])
    (labels,) = grouping.agglomerate(profiles[None], np.full((1, 2), float(count)), np.full((1, 2), 0.5))
    assert len(set(labels)) == senses


def test_false_discovery_rates_are_the_controls_share_of_the_splits():
    real, control = words_passing(np.repeat([0, 0.205, 0.605], [500, 100, 100])), words_passing(np.full(49, 0.205))
    rates = Control(real, control, 1.0).false_discovery_rates(np.array([0.205, 0.605]))
    np.testing.assert_allclose(rates, [50 / 200, 1 / 100])


def test_a_small_offshoot_lowers_its_own_support_and_not_its_parents():
    likeness = np.array([[-np.inf, 0.3, 0.9], [0.3, -np.inf, 0.4], [0.9, 0.4, -np.inf]])
    np.testing.assert_allclose(grouping._distinctness(likeness), [0.7, 0.7, 0.1])


@pytest.mark.parametrize(("second", "third", "joined"), [(0.8, 0.8, 2), (0.8, 0.4, 1), (0.4, 0.4, None)])
def test_a_group_with_loose_neighbours_is_noise_unless_it_is_unlike_all_the_others(second, third, joined):
    likeness = np.array([[-np.inf, second, third], [second, -np.inf, 0.1], [third, 0.1, -np.inf]])
    assert grouping.vaguest_group(np.array([10, 6, 5]), likeness) == joined
    assert grouping.vaguest_group(np.array([10, 9, 8]), likeness) is None


@pytest.mark.parametrize(("word", "other"), [("act", "opera"), ("hop", "router"), ("draw", "match")])
def test_a_small_distant_meaning_is_kept_in_the_demo(demo, word, other):
    assert other in demo.senses(word, by="topics")[-1].neighbours
