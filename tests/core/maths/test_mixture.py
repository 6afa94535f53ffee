import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

from polyseme.maths.mixture import fit_mixture

seeds = st.integers(0, 10_000)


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
