import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

from polyseme import grouping
from polyseme.mixture import fit_mixture
from polyseme.planting import PlantedPair, is_split_again
from polyseme.ranking import false_discovery_rates, words_passing
from polyseme.spaces import largest
from polyseme.storage.encoding import compact, quantise, restore, unit

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(1, 3000), st.integers(0, 45))
def test_largest_equals_a_full_sort(seed, width, count):
    scores = np.random.default_rng(seed).random((3, width))
    count = min(count, width)
    np.testing.assert_array_equal(largest(scores, count), np.argsort(-scores, axis=1)[:, :count])


@pytest.mark.parametrize(("precision", "least"), [("float32", 0.99999), ("int8", 0.9999), ("int4", 0.98)])
@pytest.mark.parametrize("dim", [63, 128])
def test_quantising_keeps_directions(precision, least, dim):
    vectors = unit(np.random.default_rng(0).normal(size=(200, dim)))
    assert (restore(quantise(vectors, precision), dim) * vectors).sum(axis=1).min() > least


@given(st.lists(st.integers(-1, 2**40), max_size=5) | st.sampled_from([[127], [128], [2**15], [2**31]]))
def test_compact_integers_keep_their_values(values):
    assert compact(np.array(values, np.int64)).tolist() == values


def test_the_mixture_equals_scikit_learns():
    random = np.random.default_rng(0)
    points = np.repeat(random.normal(size=(3, 20)), [10, 7, 4], axis=0) + random.normal(0, 0.2, (21, 20))
    ours, theirs = fit_mixture(points, 3), GaussianMixture(3, covariance_type="spherical", random_state=0).fit(points)
    order = np.argsort(-theirs.weights_)
    np.testing.assert_allclose(ours.means, theirs.means_[order], atol=1e-5)
    np.testing.assert_allclose(ours.variances, theirs.covariances_[order], rtol=1e-5)
    np.testing.assert_allclose(ours.responsibilities, theirs.predict_proba(points)[:, order], atol=1e-6)


@given(seeds, st.integers(1, 12), st.integers(1, 15))
def test_a_mixture_has_no_more_components_than_distinct_points(seed, distinct, components):
    mixture = fit_mixture(np.tile(np.random.default_rng(seed).normal(size=(distinct, 8)), (2, 1)), components)
    assert 1 <= len(mixture.means) <= min(distinct, components)
    np.testing.assert_allclose(mixture.responsibilities.sum(axis=1), 1)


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
    profiles, counts = unit(random.normal(size=(size, 5))), np.exp(random.uniform(2, 8, size))
    labels = grouping.agglomerate(profiles, counts, counts / counts.sum())
    found = sorted(np.flatnonzero(labels == label).tolist() for label in range(labels.max() + 1))
    assert found == naive_groups(profiles, counts, counts / counts.sum())


@pytest.mark.parametrize(("count", "senses"), [(50, 1), (2000, 2)])
def test_a_difference_needs_the_more_evidence_the_rarer_the_vectors(count, senses):
    profiles = np.array([[1, 0], [0.6, 0.8]])
    assert len(set(grouping.agglomerate(profiles, np.full(2, float(count)), np.full(2, 0.5)))) == senses


def test_false_discovery_rates_are_the_controls_share_of_the_splits():
    real, control = words_passing(np.repeat([0, 0.205, 0.605], [500, 100, 100])), words_passing(np.full(49, 0.205))
    rates = false_discovery_rates(real, control, 1.0, np.array([0.205, 0.605]))
    np.testing.assert_allclose(rates, [50 / 200, 1 / 100])


@pytest.mark.parametrize(
    ("second_count", "first", "second", "split"),
    [
        (100, [0] * 8 + [1] * 2, [1] * 10, True),
        (100, [0] * 7 + [1] * 3, [1] * 10, False),
        (100, [0] * 10, [0] * 10, False),
        (100, [0] * 5 + [2] * 5, [1] * 10, True),
        # A fifth of the commoner word outnumbers all of the rarer one.
        (900, [0] * 10, [0] * 2 + [1] * 8, False),
    ],
)
def test_when_a_planted_pair_counts_as_split(second_count, first, second, split):
    pair = PlantedPair("a", "b", 100, second_count, "even", True)
    assert is_split_again(pair, np.array(first), np.array(second)) is split


def test_a_small_offshoot_lowers_its_own_support_and_not_its_parents():
    likeness = np.array([[-np.inf, 0.3, 0.9], [0.3, -np.inf, 0.4], [0.9, 0.4, -np.inf]])
    np.testing.assert_allclose(grouping._distinctness(likeness), [0.7, 0.7, 0.1])
