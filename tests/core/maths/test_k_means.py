import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from polyseme.maths.k_means import spherical_k_means
from polyseme.maths.vectors import unit


@given(st.integers(0, 10_000))
def test_it_finds_scikit_learns_clusters_even_a_small_one(seed):
    random = np.random.default_rng(seed)
    points = unit(np.repeat(np.eye(16)[:4], [80, 40, 20, 5], axis=0) + random.normal(0, 0.03, (145, 16)))
    theirs = KMeans(4, n_init=3, random_state=0).fit_predict(points)
    assert adjusted_rand_score(theirs, spherical_k_means(points.astype(np.float32), 4, seed)) == 1


def test_equal_points_make_one_cluster():
    assert spherical_k_means(np.tile(np.float32([1, 0]), (30, 1)), 5, 0).tolist() == [0] * 30
