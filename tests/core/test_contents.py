"""One rule says what is stale, and a damaged optional part costs only itself."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import altered
import polyseme
from polyseme.errors import ModelWarning
from polyseme.senses.by_topics import grouping
from polyseme.storage.folder import Part
from polyseme.storage.migration import checksum
from polyseme_pipelines.evaluation.report import Report, save_report

FORMAT_1 = Path(__file__).parents[1] / "storage" / "format-1"


@pytest.fixture
def folder(tmp_path):
    """A model with a control, a map and Bi-RAE."""
    return Path(shutil.copytree(FORMAT_1, tmp_path / "model"))


def retrain_birae(folder):
    model = polyseme.load(folder)
    old = model.parts["birae"]
    model.save_part("birae", Part(old.info, old.arrays | {"gates": old.arrays["gates"] * 2}))


@pytest.mark.parametrize("saved_in_format_1", [False, True])
def test_new_birae_weights_make_the_benchmarks_that_used_them_stale(folder, saved_in_format_1):
    for benchmark in ("scws", "mrpc"):
        save_report(polyseme.load(folder), Report(benchmark, "", {}, {}))
    if saved_in_format_1:
        parts = json.loads((folder / "manifest.json").read_text())["parts"]
        del parts["added-scws"]["info"]["made_from"]["birae"], parts["derived"]["info"]["with_map"]
        manifest = {"polyseme_format": 1, "crc32": checksum(parts), "parts": parts}
        (folder / "manifest.json").write_text(json.dumps(manifest))
    assert not polyseme.load(folder).is_stale("scws")
    retrain_birae(folder)
    model = polyseme.load(folder)
    assert [name for name in model.parts if model.is_stale(name)] == ["scws"]


def test_a_ranking_by_an_older_grouping_is_named_and_gives_no_rates_until_a_refresh(folder, monkeypatch, run):
    monkeypatch.setattr(grouping, "GROUPING_VERSION", grouping.GROUPING_VERSION + 1)
    with pytest.warns(ModelWarning, match="earlier version.*polyseme refresh"):
        assert "false_discovery_rate" not in polyseme.load(folder).polysemous()
    assert "Warning: The ranking" in run("polysemous", "--model", folder)[2]
    run("refresh", folder, "--no-map")
    assert polyseme.load(folder).problems == []


def test_a_merge_reaches_the_ranking_and_its_exports(folder, run):
    model = polyseme.load(folder)
    assert model.polysemous()["word"].tolist() == ["bass"]
    altered.edited(model, altered.senses_merged(model, "bass")).corrections.save(folder, model.trained.id)
    assert polyseme.load(folder).polysemous().empty
    assert "bass" not in run("export", "--table", "polysemous", "--format", "csv", "--model", folder)[1]


def test_a_model_opens_without_a_birae_file_and_says_so_until_it_is_replaced(folder, run):
    weights = polyseme.load(folder).parts["birae"]
    (folder / "added-birae-1" / "gates.npy").unlink()
    with pytest.warns(ModelWarning, match=r"gates.npy is missing.*polyseme birae"):
        model = polyseme.load(folder)
    with pytest.raises(polyseme.PolysemeError, match=r"gates.npy is missing"):
        model.vector("bass", "fishab bass", metric="birae")
    status, _, said = run("refresh", folder, "--no-map")
    assert (status, "gates.npy is missing" in said) == (1, True)
    model.save_part("birae", weights)
    assert np.any(polyseme.load(folder).vector("bass", "fishab bass", metric="birae"))


def test_a_refresh_draws_no_map_for_a_model_built_without_one(model_copy, run):
    assert "map" not in run("refresh", model_copy)[2].replace(str(model_copy), "")
    assert polyseme.load(model_copy).sense_map is None
