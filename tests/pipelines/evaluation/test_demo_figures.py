"""The figures that the demo, as shipped, must reach on the real benchmarks."""

import pytest

from polyseme_pipelines.evaluation import classification, published
from polyseme_pipelines.evaluation.classification import evaluate_20news
from polyseme_pipelines.evaluation.pairs import UsePairs
from polyseme_pipelines.evaluation.scws import evaluate_scws
from polyseme_pipelines.evaluation.senses import evaluate_coarsewsd, evaluate_senses
from polyseme_pipelines.evaluation.wic import evaluate_wic
from reports import value


@pytest.fixture(scope="module")
def real(shared_data):
    return shared_data / "benchmarks"


@pytest.fixture(scope="module", autouse=True)
def without_slow_rows():
    """Only the default's figures are held to a limit, and the rows that stand beside it take most of the time."""
    wanted = classification._wanted
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(published, "paper_recipe", lambda _: (None, ""))
        for method in ("by_birae", "by_topic_vectors"):
            patch.setattr(UsePairs, method, lambda *_: ())
        patch.setattr(classification, "_wanted", lambda *given: {"default": wanted(*given)["default"]})
        yield


@pytest.fixture(scope="module")
def scws(demo_contents, real):
    return evaluate_scws(demo_contents, real / "scws")


def test_scws_is_read_whole(scws):
    columns = scws.tables["scores"].columns
    assert (columns["all"], columns["same"]) == ("All (2,003)", "Same word (241)")


def test_scws(scws):
    assert value(scws, "default", "all") >= 70


@pytest.mark.parametrize("control", ["no-contexts", "shuffled"])
def test_scws_gains_from_contexts(scws, control):
    assert value(scws, control, "all", "gains") >= 2.0


def test_scws_same_word_pairs(scws):
    assert value(scws, "default", "same") >= 42


def test_wic(demo_contents, real):
    assert value(evaluate_wic(demo_contents, real / "wic"), "default", "dev") >= 56


def test_20_newsgroups(demo_contents, real, monkeypatch):
    # Tuning the penalty would take three times as long as the rest.
    monkeypatch.setattr(classification, "_climb", lambda *_: 1.0)
    assert value(evaluate_20news(demo_contents, real / "20news"), "default", "accuracy") >= 65.5


def test_coarsewsd(demo_contents, encoder, real):
    report = evaluate_coarsewsd(demo_contents, real / "coarsewsd")
    assert value(report, "default", "purity") >= 88
    assert value(report, "default", "ari") >= 47
    assert value(report, "default", "senses") <= 5.5


def test_semeval(demo_contents, encoder, real):
    report = evaluate_senses(demo_contents, real / "semeval2010" / "uses.csv")
    assert value(report, "noun-default", "ari") >= 34
    assert value(report, "verb-default", "ari") >= 16
