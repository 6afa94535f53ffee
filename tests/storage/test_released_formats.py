"""A model of the generated corpus in each released format opens whole and answers as it did. Never rebuild one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import polyseme
from generated import sentence_about
from polyseme.contents import Contents
from polyseme.model import contents_of

FORMAT_1 = Path(__file__).with_name("format-1")
FORMAT_2 = Path(__file__).with_name("format-2")
FORMAT_3 = Path(__file__).with_name("format-3")
FISHING, MUSIC = sentence_about("fish"), sentence_about("music")


@pytest.fixture(scope="module")
def model():
    return polyseme.load(FORMAT_1)


def test_senses_and_the_users_names(model):
    music, fish = model.senses("bass")
    assert (music.label, music.topics, music.neighbours[:2]) == ("named sense", ["named topic"], ["musicag", "musicab"])
    assert (fish.count, fish.neighbours[:2]) == (298, ["fishah", "fishab"])
    np.testing.assert_allclose([music.share, fish.share, fish.support], [0.5308, 0.4692, 0.6827], atol=1e-3)
    np.testing.assert_allclose(model.disambiguate_many("bass", [MUSIC, FISHING]), np.eye(2), atol=1e-3)


@pytest.mark.parametrize(
    ("metric", "value"),
    [("default", 0.2975), ("global", 0.6012), ("avgsimc", 0.0577), ("maxsimc", 0.0127), ("birae", 0.3367)],
)
def test_similarities(model, metric, value):
    assert model.similarity("bass", "fishab", MUSIC, FISHING, metric=metric) == pytest.approx(value, abs=1e-3)


def test_the_ranking_control_map_examples_and_documents(model):
    assert model.polysemous()[["word", "count", "false_discovery_rate"]].to_numpy().tolist() == [["bass", 635, 1]]
    model = contents_of(model)
    assert model.sense_map.places.shape == (480, 2)
    (example,) = model.trained.examples_of_pair(0)
    assert example.sentence.startswith("Commoncf commonvi") and example.document.title == "On star, 3"
    assert model.trained.documents_of_pair(0)[0].url == "https://example.org/147"


def test_it_can_be_refreshed(run, tmp_path):
    copy = shutil.copytree(FORMAT_1, tmp_path / "model")
    assert run("refresh", copy, "--anchors", "paper", "--no-map")[0] == 0
    assert polyseme.load(copy).senses("bass")[0].label == "named sense"


@pytest.fixture(scope="module")
def second():
    """With text, a borrowed encoder, a renamed sense, and its first line of *bass* moved to the music sense."""
    # A later method of finding senses will make its senses stale, which `load` would warn of.
    return polyseme.Model(Contents.open(FORMAT_2))


def test_format_2_has_its_senses_and_the_users_corrections(second):
    assert (contents_of(second).damaged, contents_of(second).kinds) == ({}, ["uses", "topics"])
    music, fish = second.senses("bass")
    assert (music.label, music.count, music.neighbours[:2]) == ("named sense", 170, ["musicaj", "musicac"])
    assert (fish.count, fish.collocations.iloc[0].tolist()) == (146, ["fishab bass", 14, 11.1])
    np.testing.assert_allclose(second.disambiguate_many("bass", [MUSIC, FISHING]), np.eye(2), atol=2e-3)
    assert second.polysemous()[["word", "senses", "count"]].to_numpy().tolist() == [["bass", 2, 316]]
    assert second.senses("bass", by="topics")[0].share == pytest.approx(0.5353, abs=1e-3)
    assert second.similarity("bass", "fishab", MUSIC, FISHING) == pytest.approx(0.6191, abs=1e-3)


def test_format_2_has_its_lines_and_metadata(second):
    uses = second.uses("bass")
    assert uses.value_counts(["subject", "sense"]).to_dict() == {("music", 1): 169, ("fish", 2): 146, ("fish", 1): 1}
    assert uses.loc[0, ["document", "start", "end", "sense", "year"]].tolist() == [0, 655, 659, 1, 1800]
    rows = second.uses("café 16")[["document", "word", "title"]].to_numpy().tolist()
    assert rows == [[16, "Cafe\u0301 16", "On fish, 16"]]


@pytest.fixture(params=["as saved", "refreshed"])
def third(request, tmp_path):
    """With a named, split, taught and checked *bass*, a word with written senses, and a redrafted query."""
    if request.param == "as saved":
        return polyseme.Model(Contents.open(FORMAT_3))
    request.getfixturevalue("executor")
    copy = shutil.copytree(FORMAT_3, tmp_path / "model")
    assert request.getfixturevalue("run")("refresh", copy)[0] == 0
    return polyseme.load(copy)


def rows_of(table):
    return json.loads(table.to_json(orient="values"))


def test_format_3_has_its_names_definitions_answers_checks_and_history(third):
    """`format-3-answers.json` has what the release itself answered."""
    then = json.loads(FORMAT_3.with_name("format-3-answers.json").read_bytes())
    assert (contents_of(third).damaged, third.entries()["follows"].tolist()) == ({}, [True] * 4)
    for word, senses in then["senses"].items():
        assert sorted([one.id, one.label, one.definition, one.annotated] for one in third.senses(word)) == sorted(
            senses
        )
    assert rows_of(third.annotations().drop(columns=["before", "after"])) == then["annotations"]
    assert rows_of(third.history("bass")) == then["history"]
    assert (
        third.confusion("bass").select_dtypes("number").sum().sum() == third.accuracy("bass")["checked"].iloc[-1] == 12
    )
    # Answers now take fewer lines along, so more of the music's lines stay in the half that was split off.
    assert third.uses("bass")["label"].eq("fish").tolist() == [tag == "fish" for tag in then["tags"]]
    assert (third.senses("bass", by="topics")[0].label, contents_of(third).topic_names[0]) == (
        "by topics",
        "named topic",
    )


def test_format_3_keeps_its_drafts_and_takes_further_changes(tmp_path):
    model = polyseme.Model(Contents.open(shutil.copytree(FORMAT_3, tmp_path / "model")))
    assert (len(model.polysemous()), len(model.senses("commontb")), len(model.senses("commonab"))) == (26, 4, 1)
    model.redo("bass")
    model.merge("bass", ["music", 3])
    assert model.tag([MUSIC, FISHING], "bass")["label"].tolist() == ["music", "perch"]
