import pickle
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import generated
from polyseme import DocumentFeatures, PolysemeError
from polyseme.maths.mixture import fit_mixture
from polyseme.maths.vectors import unit
from polyseme.similarity import topic_weighted as word_table
from polyseme.similarity.document_vectors import FeatureMethod
from polyseme.similarity.topic_weighted import WordTable, likeliest_of

POSTS = list(generated.documents(24, seed=2))
TEXTS, SUBJECTS = [post["text"] for post in POSTS], [post["subject"] for post in POSTS]
ODD_TEXTS = ["", "Bass, BASS and a zebra: fishab musicab.", "zebra", *[text[:300] for text in TEXTS[:3]], ""]


def topic_weighted_vectors(space, words, posteriors, metric, components=0):
    trained = space.spaces.trained
    found = space.spaces.global_vectors(words) * (words >= 0)[:, None]
    for word in np.unique(words[words >= 0]):
        if len(pairs := trained.pairs_of(word)):
            vectors, weights = space.vectors(pairs), posteriors[words == word][:, trained.pair_topics[pairs]] + 1e-12
            if components:
                mixture = fit_mixture(vectors, components)
                vectors, weights = unit(mixture.means), weights @ mixture.responsibilities
            weights /= weights.sum(axis=1, keepdims=True)
            found[words == word] = weights @ vectors if metric == "avgsimc" else vectors[likeliest_of(weights)]
    return found


@pytest.mark.parametrize("components", [0, 1, 2, 10])
@pytest.mark.parametrize("metric", ["avgsimc", "maxsimc"])
def test_the_table_agrees_with_one_word_at_a_time(demo_contents, metric, components):
    random = np.random.default_rng(0)
    last = len(demo_contents.trained.vocabulary) - 1
    words = np.array([-1, 500, 500, last, *random.integers(20_000, size=40), -1])
    posteriors = random.dirichlet([0.3] * demo_contents.trained.settings.topics, len(words)).astype(np.float32)
    found = WordTable(demo_contents.space, words, components).vectors(words, posteriors, likeliest=metric == "maxsimc")
    np.testing.assert_allclose(
        found, topic_weighted_vectors(demo_contents.space, words, posteriors, metric, components), atol=1e-5
    )


@pytest.mark.parametrize(
    ("method", "components"),
    [("avgc", 0), ("avg", 0), ("maxc", 0), ("avgc", 2), ("maxc", 2), ("global", 0), ("lda", 0)],
)
def test_features_are_the_papers_equations(built_model, built_contents, monkeypatch, method, components):
    monkeypatch.setattr(word_table, "_OCCURRENCES_AT_ONCE", 7)
    trained, space = built_contents.trained, built_contents.space
    features = DocumentFeatures(built_model, method, components).fit_transform(ODD_TEXTS)
    for text, found in zip(ODD_TEXTS, features, strict=True):
        words = np.array(
            [trained.vocabulary.id(w) for w in trained.vocabulary.tokeniser.words(text) if w in built_model], int
        )
        posterior = trained.topic_model.posteriors([words])
        weights = np.tile(np.ones_like(posterior) if method == "avg" else posterior, (len(words), 1))
        vectors = topic_weighted_vectors(
            space, words, weights, "maxsimc" if method == "maxc" else "avgsimc", components
        )
        if method == "global":
            vectors = space.spaces.global_vectors(words)
        expected = posterior[0] if method == "lda" else vectors.sum(axis=0) / max(len(words), 1)
        np.testing.assert_allclose(found, expected, atol=1e-5)


def test_the_default_has_unit_length_and_counts_common_words_less(demo):
    both, common, rare, empty = DocumentFeatures().fit_transform(["the the the volcano", "the", "volcano", ""])
    assert np.linalg.norm([both, common, rare, empty], axis=1) == pytest.approx([1, 1, 1, 0], abs=1e-5)
    assert both @ rare > 0.99 > both @ common


@pytest.mark.parametrize("method", get_args(FeatureMethod))
def test_a_texts_features_do_not_depend_on_its_company(built_model, method):
    features = DocumentFeatures(built_model, method).fit(TEXTS)
    together = features.transform(ODD_TEXTS)
    np.testing.assert_allclose(together, np.vstack([features.transform([text]) for text in ODD_TEXTS]), atol=1e-5)
    assert together.dtype == np.float32
    assert features.transform([]).shape == (0, together.shape[1])


def test_it_is_tuned_in_a_pipeline_and_survives_pickling(built_folder):
    pipeline = make_pipeline(DocumentFeatures(built_folder), LinearSVC())
    search = GridSearchCV(pipeline, {"documentfeatures__method": ["default", "maxc"]}, cv=2, error_score="raise")
    search.fit(TEXTS[:16], SUBJECTS[:16])
    assert pickle.loads(pickle.dumps(search)).predict(TEXTS[8:]).tolist() == SUBJECTS[8:]


def test_a_clone_shares_the_model_and_is_not_fitted(built_model):
    twin = clone(DocumentFeatures(built_model, "avg", 2).fit(TEXTS))
    assert twin.get_params() == {"model": built_model, "method": "avg", "components": 2}
    assert not hasattr(twin, "model_")


def test_it_takes_any_column_of_texts_and_can_give_a_data_frame(built_model):
    features = DocumentFeatures(built_model, "lda")
    expected = features.transform(TEXTS)
    assert (features.fit_transform(iter(TEXTS)) == expected).all()
    assert (features.transform(np.array(TEXTS)) == expected).all()
    frame = clone(features.set_output(transform="pandas")).fit_transform(pd.Series(TEXTS, range(5, 29)))
    assert (frame.columns.tolist(), frame.index[0]) == (["lda0", "lda1", "lda2", "lda3"], 5)


@pytest.mark.parametrize(
    ("settings", "texts", "message"),
    [
        ({"method": "sum"}, TEXTS, "'sum' is no method"),
        ({"components": -1}, TEXTS, "0 or more"),
        ({"components": 1.5}, TEXTS, "whole number"),
        ({"method": "lda", "components": 2}, TEXTS, "smooths only"),
        ({}, "one text", "list of texts"),
        ({}, pd.DataFrame({"text": TEXTS}), "one column"),
        ({}, ["fine", 1.5], "Text 1 is of type float"),
    ],
)
def test_mistakes_are_named(built_model, settings, texts, message):
    with pytest.raises(PolysemeError, match=message):
        DocumentFeatures(built_model, **settings).fit_transform(texts)
