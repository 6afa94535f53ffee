import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group

from polyseme.maths.alignment import procrustes, row_distances, scaled_row_distances
from polyseme.maths.vectors import unit

seeds, dims = st.integers(0, 2**32 - 1), st.integers(2, 12)


def some_spaces(seed, words, dim, topics):
    """With a common offset, as uncentred word vectors have."""
    random = np.random.default_rng(seed)
    return unit(random.normal(0.5, 1, (topics + 1, words, dim))).astype(np.float32)


def naive_distances(spaces, scale):
    matrices = [scale(space @ space.T) for space in spaces.astype(np.float64)]
    return np.linalg.norm(matrices[0] - np.mean(matrices[1:], axis=0), axis=1)


def from_0_to_1(matrix):
    return (matrix - matrix.min(axis=1, keepdims=True)) / np.ptp(matrix, axis=1, keepdims=True)


@given(seeds, st.integers(10, 600), dims, st.integers(1, 5))
def test_the_criterion_equals_the_one_from_whole_matrices(seed, words, dim, topics):
    spaces = some_spaces(seed, words, dim, topics)
    plain, scaled = naive_distances(spaces, lambda matrix: matrix), naive_distances(spaces, from_0_to_1)
    np.testing.assert_allclose(row_distances(spaces[0], list(spaces[1:])), plain, rtol=1e-3, atol=1e-4)
    np.testing.assert_allclose(scaled_row_distances(spaces[0], list(spaces[1:])), scaled, rtol=1e-3, atol=1e-4)


@given(seeds, dims)
def test_the_criterion_ignores_how_each_space_is_turned(seed, dim):
    whole, *topics = some_spaces(seed, 80, dim, 3)
    turned = [space @ turn for space, turn in zip(topics, ortho_group.rvs(dim, 3, seed), strict=True)]
    np.testing.assert_allclose(row_distances(whole, turned), row_distances(whole, topics), rtol=1e-3)


def test_the_criterion_singles_out_the_word_that_moved():
    whole, *_ = some_spaces(0, 200, 16, 0)
    topics = [whole @ turn for turn in ortho_group.rvs(16, 3, 0)]
    topics[1][7] = topics[1][8]
    assert row_distances(whole, topics).argmax() == scaled_row_distances(whole, topics).argmax() == 7


@given(seeds, dims, st.integers(0, 50))
def test_a_known_rotation_is_recovered_from_as_few_anchors_as_dimensions(seed, dim, spare):
    source, turn = np.random.default_rng(seed).normal(size=(dim + spare, dim)), ortho_group.rvs(dim, 1, seed)
    np.testing.assert_allclose(procrustes(source, source @ turn), turn, atol=1e-6)


@given(seeds, dims)
def test_procrustes_equals_scipys_on_unrelated_points(seed, dim):
    source, target = np.random.default_rng(seed).normal(size=(2, 40, dim))
    np.testing.assert_allclose(procrustes(source, target), orthogonal_procrustes(source, target)[0], atol=1e-8)
