import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

import generated
from polyseme.analysis.anchors.projection import fit_ellipse, principal_plane, project_words


@pytest.mark.parametrize("points", [3, 8, 60])
def test_the_plane_is_scikit_learns(points):
    vectors = np.random.default_rng(points).normal(size=(points, 12))
    places, explained = principal_plane(vectors)
    pca = PCA(2).fit(vectors)
    np.testing.assert_allclose(np.abs(places), np.abs(pca.transform(vectors)), atol=1e-8)
    np.testing.assert_allclose(explained, pca.explained_variance_ratio_)


def test_one_point_has_a_place_and_no_area():
    places, explained = principal_plane(np.ones((1, 5)))
    assert not places.any() and not explained.any()
    assert fit_ellipse(places).area == 0
    assert np.isfinite(fit_ellipse(places).outline()).all()


def test_an_ellipse_is_one_full_gaussian_and_its_outline_encloses_its_area():
    places = np.random.default_rng(0).normal(size=(30, 2)) @ [[2, 1], [0, 0.5]]
    ellipse = fit_ellipse(places)
    np.testing.assert_allclose(ellipse.covariance, GaussianMixture(reg_covar=0).fit(places).covariances_[0])
    x, y = ellipse.outline(2000).T
    assert abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(ellipse.area, rel=1e-4)


def test_alignment_gathers_each_words_points(built_contents):
    words = built_contents.trained.vocabulary.ids([generated.ONE_SENSE, "commonba", "commonca"]).tolist()
    before, after = (project_words(built_contents.space, words, aligned=aligned) for aligned in (False, True))
    assert sum(after.ellipse(word).area for word in words) < sum(before.ellipse(word).area for word in words) / 5


def test_one_component_is_the_words_own_ellipse(built_contents):
    word = built_contents.trained.vocabulary.id(generated.ONE_SENSE)
    projection = project_words(built_contents.space, [word, word + 1])
    (only,) = projection.mixture_ellipses(word, 1)
    np.testing.assert_allclose(only.covariance, projection.ellipse(word).covariance, atol=1e-9)
    assert len(projection.mixture_ellipses(word, 2)) == 2
