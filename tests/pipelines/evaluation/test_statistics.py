import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics.cluster import contingency_matrix
from sklearn.svm import LinearSVC

from polyseme_pipelines.evaluation import classification, statistics
from polyseme_pipelines.evaluation.report import Figure
from polyseme_pipelines.evaluation.statistics import Spearman
from polyseme_pipelines.evaluation.wic import answers

small_pairs = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=2, max_size=30)


@pytest.mark.filterwarnings("ignore::scipy.stats.ConstantInputWarning")
@given(small_pairs)
def test_spearman_is_scipys_in_the_sample_and_in_every_resample(pairs):
    ratings, scores = np.array(pairs, float).T
    estimate = Spearman(ratings, 4)(scores)
    counts = statistics.draw_counts(len(pairs), 4).astype(int).T
    expected = [100 * stats.spearmanr(ratings.repeat(drawn), scores.repeat(drawn)).statistic for drawn in counts]
    np.testing.assert_allclose([estimate.value, *estimate.resampled], expected, atol=1e-3)


def test_spearman_and_its_interval_are_scipys_at_full_size():
    random = np.random.default_rng(0)
    ratings = random.normal(size=2003).round(1)
    scores = ratings + random.normal(size=2003)
    figure = Spearman(ratings)(scores).figure()

    def spearman(first, second):
        return 100 * stats.spearmanr(first, second).statistic

    theirs = stats.bootstrap((ratings, scores), spearman, paired=True, n_resamples=500, method="percentile", rng=1)
    assert figure.value == pytest.approx(spearman(ratings, scores), abs=2e-3)
    assert (figure.low, figure.high) == pytest.approx(tuple(theirs.confidence_interval), abs=0.4)


@pytest.mark.parametrize("items", [0, 1, 5])
def test_spearman_of_equal_scores_is_undefined(items):
    assert Spearman(np.arange(items, dtype=float))(np.ones(items)).figure() == Figure(None)


def test_a_paired_interval_sees_a_gain_that_the_separate_intervals_hide():
    random = np.random.default_rng(0)
    ratings, noise = random.normal(size=(2, 300))
    better, worse = Spearman(ratings)(ratings + noise), Spearman(ratings)(ratings + 1.1 * noise)
    assert better.figure().low < worse.figure().high
    verdicts = [statistics.verdict(a.minus(b).figure()) for a, b in ((better, worse), (worse, better), (worse, worse))]
    assert verdicts == ["holds", "reversed", "undecided"]


def test_float_noise_breaks_no_ties():
    vectors = np.random.default_rng(0).normal(size=(500, 300)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert len(set((vectors * vectors).sum(axis=1))) > 1
    assert set(statistics.similarities(np.concatenate([vectors, vectors]))) == {1}


def test_accuracys_interval_is_the_binomial_one():
    figure = statistics.accuracy(np.arange(1000) < 700).figure()
    assert figure.value == 70
    assert (figure.low, figure.high) == pytest.approx(np.divide(stats.binom.interval(0.95, 1000, 0.7), 10), abs=0.4)


@given(small_pairs)
def test_no_threshold_beats_the_best(pairs):
    scores, truth = np.array(pairs).T[0], np.array(pairs).T[1] > 2
    best = max(np.mean((scores > threshold) == truth) for threshold in np.arange(-0.5, 6))
    assert np.mean((scores > statistics.best_threshold(scores, truth)) == truth) == best


def test_wic_answers_come_from_the_training_pairs_alone():
    scores = np.array([0.2, 0.8, 0.0, 0.49, 0.51, 0.0])
    known, training = scores > 0, np.arange(6) < 3
    assert answers(scores, known, training, np.array([False, True, True])).tolist() == [False, True, True] * 2


@given(small_pairs)
def test_purity_is_that_of_scikit_learns_contingency_table(pairs):
    found, labelled = np.array(pairs).T
    assert statistics.purity(found, labelled) == contingency_matrix(labelled, found).max(axis=0).sum() / len(pairs)


def test_the_tuning_split_is_the_last_quarter_of_each_class():
    assert np.flatnonzero(classification.last_quarters(np.array([*"aaaaaaaabbbbccc"]))).tolist() == [6, 7, 11]


def test_the_svm_is_as_good_as_scikit_learns_at_any_scale_and_never_sees_the_test_rows():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=1600)
    features = random.normal(size=(1600, 10)) + 1.5 * np.eye(10)[labels]
    train, test = features[:800], features[800:]
    predicted, penalty = classification.tuned_predictions(train, labels[:800], test)
    assert np.mean(predicted == LinearSVC().fit(train, labels[:800]).predict(test)) > 0.97
    scaled, _ = classification.tuned_predictions(train / 1000 + 5, labels[:800], test / 1000 + 5)
    assert (scaled == predicted).all()
    beside_others, same_penalty = classification.tuned_predictions(train, labels[:800], np.vstack([test, test + 100]))
    assert (beside_others[:800] == predicted).all()
    assert same_penalty == penalty


def test_the_penalty_rises_where_the_classes_need_it():
    random = np.random.default_rng(0)
    labels, noise = random.integers(2, size=800), random.normal(size=800)
    features = np.column_stack([noise + 0.03 * labels, noise])
    predicted, penalty = classification.tuned_predictions(features[:600], labels[:600], features[600:])
    assert penalty > 1
    assert np.mean(predicted == labels[600:]) > 0.95
