import json

import pandas as pd
import pytest

from polyseme.alignment.anchoring import Anchoring
from polyseme.alignment.quality import HeldOutTest


@pytest.fixture
def compare(run, built_folder):
    return lambda *arguments: run("anchors", *arguments, "--model", built_folder)


def test_one_run_prints_and_writes_every_strategy(compare, built_contents, tmp_path):
    (listed := tmp_path / "list.txt").write_text(
        "\n".join(f"{n}\t{w}" for n, w in enumerate(built_contents.vocabulary.words))
    )
    files = ["--out", tmp_path / "all.csv", "--out", tmp_path / "all.svg"]
    status, out, said = compare("--anchor-count", 40, "--anchor-count", 900, "--anchor-list", listed, *files)
    assert status == 0 and "With 40 anchors, centred" in out and "Gain over random" in out
    assert "monosemous is left out" in said and "a number" in said
    table = pd.read_csv(tmp_path / "all.csv").set_index(["strategy", "anchors_asked"])
    space = built_contents.realigned(Anchoring("spanning", 40)).space
    assert table["found"]["spanning", 40] == pytest.approx(
        HeldOutTest(space.spaces).score(space.rotations).accuracy, 1e-5
    )
    assert table["most_anchors"]["paper", 900] < table["most_anchors"]["list", 900] < 900
    assert "Your list" in (tmp_path / "all.svg").read_text(encoding="utf-8")


def test_scws_is_scored_under_each_alignment(run, shared_data):
    scws = shared_data / "benchmarks" / "scws"
    out = run("anchors", "paper", "--against", "frequent", "--anchor-count", 200, "--scws", scws, "--json")[1]
    paper, frequent = json.loads(out)
    assert paper["scws_gain_low"] < paper["scws_gain"] == pytest.approx(paper["scws"] - frequent["scws"], abs=0.01)
    assert 50 < paper["scws"] != frequent["scws"] and frequent["scws_gain"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["best"], "is no anchor strategy"),
        (["--anchor-count", 5], "cannot fix a rotation"),
        (["list"], "needs --anchor-list"),
        (["monosemous"], "--wordnet"),
        (["--out", "a.docx"], "must end in"),
        (["--scws", "missing"], "does not exist"),
    ],
)
def test_a_mistake_gets_a_message(compare, arguments, message):
    status, out, error = compare(*arguments)
    assert (status, out) == (1, "") and message in error
