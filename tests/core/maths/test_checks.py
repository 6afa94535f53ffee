import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from polyseme.maths.agreement import cohens_kappa, krippendorffs_alpha
from polyseme.maths.checks import corrected, cross_counts, proportion, true_rates


@pytest.mark.parametrize(("hits", "lines"), [(0, 5), (7, 30), (30, 30)])
def test_equal_weights_give_the_exact_binomial_interval(hits, lines):
    expected = binomtest(hits, lines).proportion_ci()
    assert proportion(np.arange(lines) < hits, np.full(lines, 7.0)) == pytest.approx((hits / lines, *expected))


def test_uneven_weights_move_the_estimate_and_widen_its_interval():
    hits = np.arange(40) % 4 > 0
    even, uneven = proportion(hits, np.ones(40)), proportion(hits, np.where(np.arange(40) < 4, 50.0, 1))
    assert uneven[2] - uneven[1] > 2 * (even[2] - even[1])
    assert proportion(hits, np.where(hits, 1.0, 3.0))[0] == pytest.approx(0.5)


@pytest.mark.parametrize("checks", [8, 30, 100])
def test_corrected_shares_hold_the_truth_however_the_tagger_errs(checks):
    random, held, errors = np.random.default_rng(checks), [], []
    for _ in range(80):
        senses = random.choice(3, 500, p=random.dirichlet([2, 2, 0.5]))
        confusion = random.dirichlet(np.ones(3), 3) * 0.4 + 0.6 * np.eye(3)
        tags = (random.random((500, 1)) > confusion[senses].cumsum(axis=1)).sum(axis=1).clip(max=2)
        table = cross_counts(tags[:checks], senses[:checks], np.ones(checks), 3)
        known, tagged = np.bincount(senses[:checks], minlength=3), np.bincount(tags[checks:], minlength=3)
        count, share = corrected(known, tagged, table, true_rates(table, table))
        true = np.bincount(senses, minlength=3)[:2]
        held += [share.low[0] <= true[0] / true.sum() <= share.high[0], count.low[0] <= true[0] <= count.high[0]]
        errors.append((abs(count.value[0] - true[0]), abs((tags == 0).sum() - true[0]), share.high[0] - share.low[0]))
    ours, unchecked, width = np.mean(errors, axis=0)
    assert np.mean(held) >= 0.92 and width < 2.5 / checks**0.5
    assert ours < unchecked or checks < 30


def test_with_no_check_nothing_is_ruled_out_and_with_every_line_known_nothing_is_in_doubt():
    none, rates = np.zeros((3, 3)), np.eye(3)
    _, unknown = corrected(np.zeros(3), np.array([70, 30, 0]), none, rates)
    _, known = corrected(np.array([7, 3, 5]), np.zeros(3, int), none, rates)
    assert np.array(unknown)[:, 0].tolist() == [0.7, 0, 1] and np.array(known)[:, 0].tolist() == [0.7] * 3


def test_kappa_is_scikit_learns():
    first, second = np.random.default_rng(0).integers(0, [[3], [4]], (2, 50))
    assert cohens_kappa(first, second) == pytest.approx(cohen_kappa_score(first, second))


def test_alpha_is_that_of_every_pair_of_answers():
    random = np.random.default_rng(0)
    lines = [random.choice(3, random.integers(1, 5), p=random.dirichlet(np.ones(3) / 2)).tolist() for _ in range(30)]
    shared = [line for line in lines if len(line) > 1]
    answers = [answer for line in shared for answer in line]
    within = sum(sum(one != other for one in line for other in line) / (len(line) - 1) for line in shared)
    between = sum(one != other for one in answers for other in answers) / (len(answers) - 1)
    counts = np.array([np.bincount(line, minlength=3) for line in lines])
    assert krippendorffs_alpha(counts) == pytest.approx(1 - within / between)
