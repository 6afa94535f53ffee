"""The finder, on readings whose senses are known."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from polyseme.maths.vectors import unit
from polyseme.senses.finding.finder import MIN_USES, Tree, UseSample, find_senses

WIDTH, LIMIT = 64, 0.32


def sample_of(sizes, apart=1.0, seed=0, names=()):
    """Uses of the same sense are about 0.15 apart, and those of two senses about 0.4 + 0.2 × `apart`."""
    random = np.random.default_rng(seed)
    senses = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    readings = np.eye(WIDTH)[-1] + apart * np.eye(WIDTH)[senses] + random.normal(size=(len(senses), WIDTH)) / 14
    return UseSample(unit(readings).astype(np.float32), np.arange(len(senses)), np.isin(senses, names) * 1.0), senses


def joined_naively(readings, limit):
    groups = [[row] for row in range(len(readings))]
    while len(groups) > 1:
        pairs = combinations(range(len(groups)), 2)
        distance, a, b = min((1 - (readings[groups[a]] @ readings[groups[b]].T).mean(), a, b) for a, b in pairs)
        if distance > limit:
            break
        groups[a] += groups.pop(b)
    return [group for group in groups if len(group) >= 3]


@pytest.mark.parametrize("seed", range(5))
def test_the_senses_are_those_of_naive_average_linkage(seed):
    (readings, _, capitals), _ = sample_of([14, 10, 6], 0.5, seed)
    centroids = unit(np.array([readings[group].sum(axis=0) for group in joined_naively(readings, 0.34)]))
    assert len(centroids) > 1
    assert adjusted_rand_score(Tree(readings).cut(0.34, capitals), (readings @ centroids.T).argmax(axis=1)) == 1


def test_senses_stand_most_used_first_and_are_well_supported():
    sample, senses = sample_of([150, 100, 50])
    found = find_senses(sample, LIMIT)
    assert found.senses.tolist() == senses.tolist() and found.supports.min() > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_fifteen_uses_are_split_if_they_plainly_differ_and_fewer_never(seed):
    def count(sizes):
        return len(find_senses(sample_of(sizes, seed=seed)[0], LIMIT).supports)

    assert (count([8, MIN_USES - 8]), count([MIN_USES]), count([7, MIN_USES - 8])) == (2, 1, 1)


@pytest.mark.parametrize(
    ("rare", "apart", "names", "count"),
    [(5, 1.0, (), 2), (5, 0.53, (), 1), (12, 0.53, (), 2), (12, 1.0, (1,), 1), (24, 1.0, (1,), 2), (2, 1.0, (), 1)],
)
def test_a_small_group_is_a_sense_if_it_lies_far_off_and_is_no_name(rare, apart, names, count):
    assert len(find_senses(sample_of([300 - rare, rare], apart, names=names)[0], LIMIT).supports) == count


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_a_fixed_number_of_senses_is_found(count):
    assert len(set(find_senses(sample_of([60, 40, 20])[0], LIMIT, count).senses)) == count


@pytest.mark.parametrize("seed", range(5))
def test_a_word_is_whole_just_above_its_first_split_and_not_just_below(seed):
    (readings, _, capitals), _ = sample_of([90, 30], seed=seed)
    height = (tree := Tree(readings)).height_of_first_split
    assert [tree.cut(height + step, capitals).max() for step in (0.001, -0.001)] == [0, 1]
