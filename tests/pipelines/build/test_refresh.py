import shutil

import numpy as np
import pytest

import altered
import polyseme
from polyseme.contents import open_contents
from polyseme.model import Model
from polyseme.storage.folder import Part


def test_a_refresh_keeps_names_and_added_parts_and_marks_the_stale_ones(model_copy, run):
    before = open_contents(model_copy).using("topics")
    named = altered.edited(before, altered.topic_named(0, "First"), altered.sense_named(before, "bass", 0, "Mine"))
    altered.save_entries(named, model_copy)
    before.save_part("plain", Part({"note": 1}, {"weights": np.arange(3)}))
    before.save_part("aligned", Part({"note": 2}), "anchoring")

    status, _, said = run("refresh", model_copy, "--anchors", "random", "--no-map")
    after = open_contents(model_copy).using("topics")
    assert status == 0
    assert "stale: control, aligned." in said
    assert {name for name in after.parts if after.is_stale(name)} == {"control", "aligned"}
    assert after.parts["plain"].arrays["weights"].tolist() == [0, 1, 2]
    assert "false_discovery_rate" not in Model(after).polysemous()
    assert after.topic_names[0] == "First"
    assert "Mine" in [sense.label for sense in after.senses("bass")]

    assert "stale" not in run("refresh", model_copy, "--anchors", before.space.anchoring.strategy, "--no-map")[2]
    assert "false_discovery_rate" in polyseme.load(model_copy).polysemous(by="topics")


@pytest.mark.parametrize("damage", [shutil.rmtree, lambda part: (part / "rotations.npy").write_bytes(b"?")])
def test_a_refresh_mends_a_damaged_derived_part(built_contents, model_copy, run, damage):
    damage(model_copy / "derived-1")
    assert run("refresh", model_copy, "--no-map")[0] == 0
    mended = open_contents(model_copy).derived.to_part().arrays
    for name, array in built_contents.derived.to_part().arrays.items():
        np.testing.assert_allclose(mended[name], array, atol=1e-4, err_msg=name)
    assert not (model_copy / "derived-1").exists()


def test_a_refused_refresh_changes_nothing(model_copy, run):
    manifest = (model_copy / "manifest.json").read_bytes()
    status, _, said = run("refresh", model_copy, "--anchor-count", 2, "--no-map")
    assert status == 1
    assert "anchors cannot fix a rotation" in said
    assert (model_copy / "manifest.json").read_bytes() == manifest
