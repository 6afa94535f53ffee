"""The figures that the demo, as shipped, must reach on the real benchmarks."""

import pytest

from polyseme_pipelines.evaluation import classification
from polyseme_pipelines.evaluation.classification import evaluate_20news
from polyseme_pipelines.evaluation.pairs import UsePairs
from polyseme_pipelines.evaluation.recipe import PaperRecipe
from polyseme_pipelines.evaluation.scws import evaluate_scws
from polyseme_pipelines.evaluation.senses import evaluate_coarsewsd, evaluate_senses
from polyseme_pipelines.evaluation.wic import evaluate_wic


@pytest.fixture(scope="module")
def real(shared_data):
    return shared_data / "benchmarks"


@pytest.fixture(scope="module", autouse=True)
def without_slow_rows():
    """Only the default's figures are held to a limit, and the rows that stand beside it take most of the time."""
    wanted = classification._wanted
    with pytest.MonkeyPatch.context() as patch:
        for module in ("scws", "wic", "classification"):
            patch.setattr(f"polyseme_pipelines.evaluation.{module}.paper_recipe", lambda _: PaperRecipe(None, 0, ""))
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
    assert scws.value("default", "all") >= 70


@pytest.mark.parametrize("control", ["no-contexts", "shuffled"])
def test_scws_gains_from_contexts(scws, control):
    assert scws.value(control, "all", "gains") >= 2.0


def test_scws_same_word_pairs(scws):
    assert scws.value("default", "same") >= 42


def test_wic(demo_contents, real):
    assert evaluate_wic(demo_contents, real / "wic").value("default", "dev") >= 56


def test_20_newsgroups(demo_contents, real, monkeypatch):
    # Tuning the penalty would take three times as long as the rest.
    monkeypatch.setattr(classification, "_climb", lambda *_: 1.0)
    assert evaluate_20news(demo_contents, real / "20news").value("default", "accuracy") >= 65.5


def test_coarsewsd(demo_contents, encoder, real):
    report = evaluate_coarsewsd(demo_contents, real / "coarsewsd")
    assert report.value("default", "purity") >= 88
    assert report.value("default", "ari") >= 47
    assert report.value("default", "senses") <= 5.5


def test_semeval(demo_contents, encoder, real):
    report = evaluate_senses(demo_contents, real / "semeval2010" / "uses.csv")
    assert report.value("noun-default", "ari") >= 34
    assert report.value("verb-default", "ari") >= 16
