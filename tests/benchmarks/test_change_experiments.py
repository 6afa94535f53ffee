"""Quick versions of the experiments in benchmarks/change.py."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from polyseme.analysis.change import changes
from polyseme.contents import open_contents
from polyseme.corpus.grouping import Grouping
from polyseme.senses.drafts import survey

bench = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "change.py")))


@pytest.fixture(scope="module")
def example(example_folder):
    model = open_contents(example_folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(survey, "MOST_WORDS", 350)
        return model, bench.read_all(model)


@pytest.mark.parametrize(("documents", "share", "correlation"), [(5, 0.5, 0.4), (40, 0.5, 0.4), (40, 0.1, 0.05)])
def test_intervals_cover_about_as_often_as_they_claim(documents, share, correlation):
    covered = bench.coverage(documents, share, correlation, trials=400)
    assert 0.9 < covered["share"] < 0.99 and 0.89 < covered["rate"] < 0.99
    assert covered["uses as independent"] < 0.89


def test_random_deals_of_real_text_seldom_yield_a_finding(example):
    model, words = example
    deals = [bench.dealt(model.corpus.documents, seed, (0.5, 0.1)[seed % 2]) for seed in range(10)]
    assert sum(changes.count_findings(bench.rank(model, words[::2], deal)) > 0 for deal in deals) <= 2


def test_meanings_planted_in_real_text_are_findings_and_little_else_is(example):
    model, words = example
    groups = np.random.default_rng(0).permutation(model.corpus.documents) % 10
    periods = Grouping("year", True, tuple(map(str, range(10))), groups, groups < 0)
    planted, others = bench.planted_findings(model, words, periods, seed=0)
    assert planted >= 14 and others <= 4


def deals_with_findings(example, make_deal, count, independent):
    model, words = example
    deals = [make_deal(model, "president", seed, independent) for seed in range(count)]
    return sum(changes.count_findings(bench.rank(model, words[::2], deal)) > 0 for deal in deals)


def test_random_careers_seldom_yield_a_finding_while_planted_meanings_do(example):
    model, words = example
    assert deals_with_findings(example, bench.careers, 10, None) <= 1
    assert deals_with_findings(example, bench.careers, 3, "documents") >= 2
    planted, others = bench.planted_findings(model, words, bench.careers(model, "president", 0), 0, sudden=True)
    assert planted >= 10 and others <= 3


def test_deals_of_whole_authors_seldom_yield_a_finding_unless_their_texts_are_taken_as_independent(example):
    assert deals_with_findings(example, bench.authors_dealt, 10, None) <= 2
    assert deals_with_findings(example, bench.authors_dealt, 3, "documents") >= 1
