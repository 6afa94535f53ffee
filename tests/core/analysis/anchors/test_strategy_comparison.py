import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel

from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.quality import HeldOutTest, Quality
from polyseme.analysis.anchors.strategy_comparison import Bench, comparison_table, difference, judge
from polyseme.analysis.anchors.words import anchor_coverage, reasons_table
from polyseme.analysis.overview import describe_alignment


@pytest.fixture(scope="module")
def bench(built_contents):
    return Bench(built_contents, centre=True)


@pytest.mark.parametrize("strategy", ["spanning", "paper", "random", "variance"])
def test_a_curve_equals_separate_alignments(built_contents, bench, strategy):
    curve = bench.curve(Anchoring(strategy, seed=2), [60, 30, 5000])
    for count, trial in zip([30, 60, 5000], curve, strict=True):
        space = built_contents.realigned(Anchoring(strategy, count, seed=2)).space
        assert trial.quality.hits.tolist() == HeldOutTest(space.spaces).score(space.rotations).hits.tolist()
        assert trial.space.anchors.tolist() == space.anchors.tolist()


def test_the_band_runs_from_the_worst_draw_to_the_best(bench):
    band = bench.random_band(topic=1)
    draws = [bench.trial(Anchoring("random", 24, seed=seed)).quality.topic_accuracies[1] for seed in range(5)]
    assert band.iloc[0].tolist() == [24, min(draws), max(draws)]


def test_a_gain_has_the_interval_of_a_paired_test(bench):
    curves = {name: bench.curve(Anchoring(name), [30]) for name in ("frequent", "random")}
    row = comparison_table(curves).iloc[0]
    test = ttest_rel(*(curve[0].quality.hits.mean(axis=0) for curve in curves.values()))
    assert (row["against"], row["gain_low"], row["gain_high"]) == (
        "random",
        *map(pytest.approx, test.confidence_interval()),
    )


def test_one_word_gained_in_every_topic_makes_no_winner(bench):
    def finding(name, words):
        quality = Quality(np.tile(np.arange(100) < words, (20, 1)), np.zeros((20, 100)))
        return replace(bench.trial(Anchoring(name, 30)), quality=quality)

    assert "too close to call" in judge([finding("paper", 51), finding("random", 50)]).worded()
    clear = judge([finding("random", 50), finding("paper", 70)]).worded()
    assert clear.startswith("With 30 anchors, centred, Paper aligns best") and "20.0 points [12.0, 28.0]" in clear


def test_the_anchors_named_are_those_really_used(built_contents, bench):
    offered = len(built_contents.trained.shared_words) - len(built_contents.trained.held_out)
    trials = [bench.trial(Anchoring(name, 6000)) for name in ("paper", "frequent")]
    assert f"Paper ({offered} anchors)" in judge(trials).worded()
    described = describe_alignment(built_contents.realigned(Anchoring("paper", 6000, centre=False)))
    assert described == f"Paper, {offered} anchors for each topic, not centred"


def test_spanning_leads_on_the_demo_and_covers_more(demo_contents):
    bench = Bench(demo_contents, centre=True)
    spanning, frequent = (bench.curve(Anchoring(name), [200, 500]) for name in ("spanning", "frequent"))
    assert difference(spanning[0], frequent[0])[0] >= 0.03
    assert difference(spanning[1], frequent[1])[0] >= 0.02
    first, second = reasons_table(demo_contents, [spanning[0], frequent[0]])["Coverage"]
    _, reach = anchor_coverage(demo_contents, [spanning[0], frequent[0]], 0)
    assert first > second and reach["spanning"].iloc[-1] > reach["frequent"].iloc[-1]


def test_a_bench_goes_as_soon_as_it_is_dropped(built_contents):
    """It holds a model's files, which Windows cannot delete while they are open."""
    gc.disable()
    try:
        bench = Bench(built_contents, centre=False)
        bench.trial(Anchoring("paper", 40, centre=False))
        held = weakref.ref(bench)
        del bench
        assert held() is None
    finally:
        gc.enable()
