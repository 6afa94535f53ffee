import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from polyseme.analysis.annotation.agreement import cohens_kappa, krippendorffs_alpha
from polyseme.maths.checks import HIT, MISS, OUT, Sample, Tally, levels_of, sampling_rate, systematic_order

# The share of the first of three classes among the first two.
FIRST = np.tile([HIT, MISS, OUT], (3, 1))


def first_share(tags, senses, drawn, chances, doubts=0.0, skipped=False):
    """Its estimate and bounds."""
    ones, answers = np.ones(len(tags)), np.where(drawn & ~np.array(skipped), senses, -1)
    doubts, represented = doubts * ones, (chances * ones > 0) * ones
    sample = Sample(3, tags, doubts, tags, levels_of(doubts), answers, ones < 0, drawn, chances * ones, represented)
    tally, known = Tally(sample, np.arange(len(tags)), ones), np.bincount(answers[answers >= 0], minlength=3)
    lines = known + tally.believed[sample.cells[1, answers < 0]].sum(axis=0)
    return lines[0] / lines[:2].sum(), *tally.bounds(FIRST, np.bincount(FIRST[0], known))[0]


def test_each_item_comes_early_as_often_as_its_chance_says():
    random, strata = np.random.default_rng(0), np.repeat([0, 1, 2, 3], [30, 12, 5, 1])
    sizes = np.array([1, 2, 0.3, 9])[strata]
    first = [strata[systematic_order(strata, sizes, random)[0]] for _ in range(3000)]
    assert np.bincount(first) / 3000 == pytest.approx(np.bincount(strata, sizes) / sizes.sum(), abs=0.025)
    for count in (5, 20, 40):
        taken = np.bincount(np.ravel([systematic_order(strata, sizes, random)[:count] for _ in range(1500)]))
        chances = (sampling_rate(sizes, count) * sizes).clip(max=1)
        assert chances.sum() == pytest.approx(count) and taken / 1500 == pytest.approx(chances, abs=0.06)


@pytest.mark.parametrize("hits", [3, 12, 27])
def test_equal_chances_give_nearly_the_binomial_interval(hits):
    senses, wilson = np.arange(9000) >= hits, binomtest(hits, 30).proportion_ci(method="wilson")
    found = first_share(np.zeros(9000, int), senses.astype(int), np.arange(9000) < 30, 30 / 9000)
    assert found[0] == pytest.approx(hits / 30) and found[1:] == pytest.approx(tuple(wilson), abs=0.035)


@pytest.mark.parametrize("checks", [15, 30, 100])
def test_corrected_shares_hold_the_truth_however_the_tagger_errs(checks):
    random, held, errors = np.random.default_rng(checks), [], []
    for _ in range(200):
        senses = random.choice(3, 500, p=random.dirichlet([2, 2, 0.5]))
        confusion = random.dirichlet(np.ones(3), 3) * 0.4 + 0.6 * np.eye(3)
        tags = (random.random((500, 1)) > confusion[senses].cumsum(axis=1)).sum(axis=1).clip(max=2)
        doubts = random.random(500) * np.where(tags == senses, 0.3, 0.5)
        sizes, true = 1.0 + levels_of(doubts), np.mean(senses[senses < 2] == 0)
        drawn = np.isin(np.arange(500), systematic_order(3 * tags + levels_of(doubts), sizes, random)[:checks])
        value, low, high = first_share(tags, senses, drawn, sampling_rate(sizes, checks) * sizes, doubts)
        held.append(low <= true <= high)
        errors.append((abs(value - true), abs(np.mean(tags[tags < 2] == 0) - true), high - low))
    ours, unchecked, width = np.mean(errors, axis=0)
    assert np.mean(held) >= 0.92 and width < 1.8 / checks**0.5
    assert ours < unchecked or checks < 30


def test_what_is_unknown_goes_against_each_bound_and_with_every_line_known_nothing_is_in_doubt():
    tags, rows = np.arange(1000) % 2, np.arange(1000)
    _, low, high = first_share(tags, tags, rows < 100, 0.1)
    assert 0.45 < low < 0.5 < high < 0.55
    for unknown in (
        first_share(tags, tags, rows < 100, 0.1, skipped=rows < 40),
        first_share(tags, tags, rows < 100, (rows < 600) / 6),
    ):
        assert unknown[0] == pytest.approx(0.5) and 0.2 < unknown[1] <= 0.3 and 0.7 <= unknown[2] < 0.8
    assert first_share(tags, (rows >= 700).astype(int), rows >= 0, 1) == pytest.approx([0.7] * 3)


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
    assert krippendorffs_alpha(shared) == pytest.approx(1 - within / between)
