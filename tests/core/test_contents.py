"""One rule says what is stale, and a damaged optional part costs only itself."""

import json

import numpy as np
import pytest

import altered
import polyseme
from generated import sentence_about
from polyseme.contents import open_contents
from polyseme.errors import ModelWarning
from polyseme.model import Model, contents_of
from polyseme.senses.by_topics import grouping, ranking
from polyseme.storage.folder import Part, publish_parts
from polyseme.storage.provenance import checksum
from polyseme_pipelines.evaluation.report import Report, save_report


@pytest.fixture
def folder(format_1_copy):
    return format_1_copy


def retrain_birae(folder):
    model = open_contents(folder)
    old = model.parts["birae"]
    model.save_part("birae", Part(old.info, old.arrays | {"gates": old.arrays["gates"] * 2}))


@pytest.mark.parametrize("saved_in_format_1", [False, True])
def test_new_birae_weights_make_the_benchmarks_that_used_them_stale(folder, saved_in_format_1):
    for benchmark in ("scws", "mrpc"):
        save_report(open_contents(folder), Report(benchmark, "", {}, {}))
    if saved_in_format_1:
        parts = json.loads((folder / "manifest.json").read_text())["parts"]
        del parts["added-scws"]["info"]["made_from"]["birae"], parts["derived"]["info"]["with_map"]
        manifest = {"polyseme_format": 1, "crc32": checksum(parts), "parts": parts}
        (folder / "manifest.json").write_text(json.dumps(manifest))
    assert not open_contents(folder).is_stale("scws")
    retrain_birae(folder)
    model = open_contents(folder)
    assert [name for name in model.parts if model.is_stale(name)] == ["scws"]


def test_a_ranking_by_an_older_grouping_is_named_and_gives_no_rates_until_a_refresh(folder, monkeypatch, run):
    monkeypatch.setattr(grouping, "GROUPING_VERSION", grouping.GROUPING_VERSION + 1)
    with pytest.warns(ModelWarning, match="earlier version.*polyseme refresh"):
        assert "false_discovery_rate" not in polyseme.load(folder).polysemous()
    assert "Warning: The ranking" in run("polysemous", "--model", folder)[2]
    run("refresh", folder, "--no-map")
    assert open_contents(folder).problems == []


def test_the_ranking_by_topics_is_the_same_in_any_batches_and_threads(built_model, monkeypatch):
    derived = contents_of(built_model).derived
    monkeypatch.setattr(ranking, "_WORDS_AT_ONCE", 7)
    again, labels = ranking.rank_words(derived.space, lambda _: None, threads=3)
    assert labels.any() and np.array_equal(labels, derived.labels)
    assert np.allclose(again.scores, derived.ranking.scores, atol=1e-3)


def test_a_merge_reaches_the_ranking_and_its_exports(folder, run):
    model = open_contents(folder)
    assert Model(model).polysemous()["word"].tolist() == ["bass"]
    altered.save_entries(altered.edited(model, altered.senses_merged(model, "bass")), folder)
    assert polyseme.load(folder).polysemous().empty
    assert "bass" not in run("export", "--table", "polysemous", "--format", "csv", "--model", folder)[1]


def test_a_model_opens_without_a_birae_file_and_says_so_until_it_is_replaced(folder, run):
    weights = open_contents(folder).parts["birae"]
    (folder / "added-birae-1" / "gates.npy").unlink()
    with pytest.warns(ModelWarning, match=r"gates.npy is missing.*polyseme birae"):
        model = polyseme.load(folder)
    with pytest.raises(polyseme.PolysemeError, match=r"gates.npy is missing"):
        model.vector("bass", "fishab bass", metric="birae")
    status, _, said = run("refresh", folder, "--no-map")
    assert (status, "gates.npy is missing" in said) == (1, True)
    contents_of(model).save_part("birae", weights)
    assert np.any(polyseme.load(folder).vector("bass", "fishab bass", metric="birae"))


def test_a_refresh_draws_no_map_for_a_model_built_without_one(model_copy, run):
    assert "map" not in run("refresh", model_copy)[2].replace(str(model_copy), "")
    assert open_contents(model_copy).sense_map is None


@pytest.fixture(params=["no text", "format 1"])
def without_text(request):
    if request.param == "format 1":
        return polyseme.load(request.getfixturevalue("format_1_copy"))
    folder = request.getfixturevalue("model_copy")
    publish_parts(folder, {"corpus": None}, open_contents(folder).trained.id)
    return polyseme.load(folder)


def test_a_model_with_no_text_answers_all_that_needs_none(without_text):
    model, fishing, music = without_text, sentence_about("fish"), sentence_about("music")
    assert len(model.senses("bass")) == len(model.mixture("bass").weights) == 2
    senses = model.disambiguate_many("bass", [fishing, music]).argmax(axis=1)
    assert sorted(senses) == [0, 1]
    assert model.tag([fishing, music], "bass")["sense"].tolist() == list(senses + 1)
    assert model.similarity("bass", "fishab", fishing, fishing) > model.similarity("bass", "fishab", music, fishing)
    assert "bass" in model.polysemous(1000)["word"].tolist()
    assert polyseme.DocumentFeatures(model).fit_transform([fishing]).any()


def test_a_model_with_no_text_says_what_the_other_calls_need(without_text, run):
    with pytest.raises(polyseme.PolysemeError, match=r"does not keep its corpus's text.*polyseme reread"):
        without_text.uses("bass")
    with pytest.raises(polyseme.PolysemeError, match="--language"):
        without_text.forms("bass")
    with pytest.raises(polyseme.UnknownWordError):
        without_text.senses("fishab bass")
    for command in (("uses", "bass", "--model"), ("refresh", "--encoder", "own", "--no-map")):
        status, printed, said = run(*command, without_text.folder)
        assert (status, printed, "polyseme reread" in said.splitlines()[-1]) == (1, "", True)


def test_format_1_says_how_to_get_senses_by_uses(folder):
    with pytest.raises(polyseme.PolysemeError, match=r"by topics only.*polyseme reread"):
        polyseme.load(folder).senses("bass", by="uses")
