import numpy as np
import pytest
from scipy.stats import gaussian_kde

import generated
from polyseme.analysis.anchors import densities
from polyseme.analysis.anchors.densities import judge_as_anchor, similarity_densities, similarity_rows


def naive_rows(spaces, word):
    trained, rows = spaces.trained, []
    for pair in trained.pairs_of(word):
        in_topic = trained.pairs_in(trained.pair_topics[pair])
        shared = in_topic[np.isin(trained.pair_words[in_topic], trained.shared_words)]
        rows.append(spaces.topic_vectors(shared) @ spaces.topic_vectors(np.array([pair]))[0])
    return spaces.global_vectors(trained.shared_words) @ spaces.global_vectors(word), np.mean(rows, axis=0)


@pytest.mark.parametrize("spelling", [generated.ONE_SENSE, generated.TWO_SENSES])
def test_rows_and_distance_are_the_papers(built_contents, spelling):
    spaces, word = built_contents.space.spaces, built_contents.trained.vocabulary.id(spelling)
    expected = naive_rows(spaces, word)
    np.testing.assert_allclose(similarity_rows(spaces, word, spaces.trained.shared_words), expected, atol=1e-5)
    found = similarity_densities(spaces, word)
    assert found.distance == pytest.approx(np.linalg.norm(expected[0] - expected[1]), rel=1e-3)
    assert found.topics == len(spaces.trained.pairs_of(word))
    assert not found.estimated
    others = spaces.trained.shared_words != word
    np.testing.assert_allclose(found.in_topics, gaussian_kde(expected[1][others])(found.cosines), atol=2e-3)


def test_a_large_model_is_sampled_and_says_so(built_contents, monkeypatch):
    spaces, word = built_contents.space.spaces, built_contents.trained.vocabulary.id(generated.TWO_SENSES)
    monkeypatch.setattr(spaces, "criterion", spaces.criterion[spaces.trained.shared_words != word])
    monkeypatch.setattr(spaces.trained, "shared_words", np.setdiff1d(spaces.trained.shared_words, word))
    exact = similarity_densities(spaces, word)
    monkeypatch.setattr(densities, "_NUMBERS_READ", 1)
    monkeypatch.setattr(densities, "_FEWEST_SAMPLED", 130)
    sampled = similarity_densities(spaces, word)
    assert sampled.estimated
    assert sampled.distance == pytest.approx(exact.distance, rel=0.2)


def test_anchors_are_counted_by_word(built_contents, monkeypatch):
    space, trained = built_contents.space, built_contents.trained
    expected = np.bincount(trained.pair_words[space.anchors], minlength=len(trained.vocabulary))
    monkeypatch.setattr(densities, "similarity_densities", lambda *_: None)
    assert [judge_as_anchor(built_contents, word)[1] for word in trained.vocabulary.words] == expected.tolist()
