import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polyseme.maths.vectors import unit
from polyseme.senses.finding import clustering
from polyseme.senses.finding.clustering import Tree, join
from polyseme.senses.finding.support import measure_support
from polyseme.senses.tagging.groups import Groups

seeds = st.integers(0, 10_000)


def naive_senses(summaries, sizes, capitals, apart, unrelated):
    groups = [[number] for number in range(len(sizes))]

    def named(group):
        return capitals[group].sum() / sizes[group].sum()

    def likeness(pair):
        first, second = (unit(summaries[group].sum(axis=0)) for group in pair)
        noise = clustering.NOISE * np.sqrt(unrelated * sum(1 / sizes[group].sum() for group in pair))
        return first @ second + noise + clustering.BETWEEN_NAMES * unrelated * min(map(named, pair))

    def strength(group):
        share = clustering.MIN_SHARE_OF_A_NAME if named(group) > 0.5 else clustering.MIN_SHARE
        return sizes[group].sum() / max(share * sizes.sum(), clustering.USES_IN_A_CLUSTER)

    while len(groups) > 1:
        pair = max(((a, b) for a in groups for b in groups if a < b), key=likeness)
        if 1 - likeness(pair) > apart * unrelated + clustering.FOR_EACH_SENSE * (len(groups) - 2):
            if strength(weakest := min(groups, key=strength)) >= 1:
                break
            pair = max(((weakest, other) for other in groups if other != weakest), key=likeness)
        groups = [group for group in groups if group not in pair] + [sorted(pair[0] + pair[1])]
    return sorted(groups)


@given(seeds, st.integers(2, 10), st.floats(0, 0.9), st.floats(0.2, 1))
def test_joining_equals_a_naive_one_and_goes_on_to_one_group(seed, count, apart, unrelated):
    random = np.random.default_rng(seed)
    sizes = np.exp(random.uniform(1, 6, count))
    summaries, capitals = unit(random.normal(size=(count, 5))) * sizes[:, None], sizes * random.random(count)
    tree = Tree(np.arange(count), *join(summaries, sizes, capitals, apart, unrelated))
    found = sorted(np.flatnonzero(tree.cut() == sense).tolist() for sense in range(tree.senses))
    assert found == naive_senses(summaries, sizes, capitals, apart, unrelated)
    assert [tree.cut(level).max() + 1 for level in range(1, count + 1)] == list(range(1, count + 1))


def test_support_is_high_only_for_a_sense_that_both_halves_find():
    senses, halves = np.repeat([0, 1, 2], 40), [np.arange(120) % 2 == side for side in range(2)]
    without_third = np.where(senses == 2, 0, senses)
    assert measure_support(senses, 3, [(half, 2 - senses[half]) for half in halves]).tolist() == [1, 1, 1]
    support = measure_support(senses, 3, [(half, without_third[half]) for half in halves])
    np.testing.assert_allclose(support, [0.5, 1, 0.5], atol=0.01)
    once = measure_support(senses, 3, [(halves[0], senses[halves[0]]), (halves[1], np.zeros(60, int))])
    np.testing.assert_allclose(once, 0.5)


@pytest.fixture
def groups():
    means = unit(np.random.default_rng(0).normal(size=(6, 8))).astype(np.float32)
    return Groups(means, np.arange(10.0, 70, 10), np.array([0, 0, 0, 1, 1, 1.0]), np.array([0, 0, 0, 1, 1, 1]))


def test_with_no_context_only_the_sizes_and_the_capital_speak(groups):
    unknown, small, capital = groups.probabilities(np.zeros((3, 8), np.float32), np.array([np.nan, 0, 1]))
    np.testing.assert_allclose(unknown, [60 / 210, 150 / 210])
    assert small[0] > 0.9 and capital[1] > 0.9


def test_thinning_keeps_each_senses_uses_and_mean(groups):
    thinned = groups.thinned(3)
    assert len(thinned.sizes) == 3
    assert np.bincount(thinned.labels, thinned.sizes).tolist() == [60, 150]
    np.testing.assert_allclose(thinned.sense_means(), groups.sense_means(), atol=1e-6)
