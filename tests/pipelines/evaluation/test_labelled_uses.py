"""`polyseme evaluate senses`."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from generated import TWO_SENSES
from polyseme_pipelines.evaluation.statistics import b_cubed


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_b_cubed_equals_its_definition(pairs):
    found, labelled = np.array(pairs).T
    together, alike = found == found[:, None], labelled == labelled[:, None]
    precision, recall = (((together & alike).sum(1) / both.sum(1)).mean() for both in (together, alike))
    assert b_cubed(found, labelled) == pytest.approx(2 / (1 / precision + 1 / recall))


@pytest.fixture
def evaluate(run, built_folder):
    return lambda file, *options: run("evaluate", "senses", file, "--model", built_folder, "--json", *options)


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "utf-8-sig")])
def test_a_sample_of_the_concordance_with_labels_of_ones_own(built_model, evaluate, tmp_path, separator, encoding):
    sample = built_model.uses(TWO_SENSES).iloc[::6]
    sample = sample.assign(Mine=["", *sample["subject"][1:]])
    sample.to_csv(tmp_path / "sample.csv", sep=separator, encoding=encoding, index=False)
    report = json.loads(evaluate(tmp_path / "sample.csv", "--label-column", "mine")[1])
    rows = report["tables"]["scores"]["rows"]
    assert list(rows) == ["default", "topics", "one-sense"]
    assert rows["default"]["figures"]["ari"]["value"] > 90
    commonest = 100 * sample["subject"][1:].value_counts(normalize=True).max()
    assert rows["one-sense"]["figures"]["purity"]["value"] == pytest.approx(commonest, abs=0.01)
    assert "1 rows have no label, and were left out." in report["notes"]
    assert "mean nothing until" in evaluate(tmp_path / "sample.csv", "--label-column", "sense")[1]


def test_classes_are_scored_apart_and_an_unknown_word_has_one_sense(evaluate, tmp_path):
    rows = ["bass,noun,fishab fishac,bass,fishad,a", "bass,noun,musicab,Bass,musicac musicad,b"]
    rows += ["zebra,verb,a,zebras,b,x", "zebra,verb,,zebra,,y"]
    (tmp_path / "uses.csv").write_text("\n".join(["word,class,before,form,after,sense", *rows]))
    tables = json.loads(evaluate(tmp_path / "uses.csv")[1])["tables"]
    purities = {key: row["figures"]["purity"]["value"] for key, row in tables["scores"]["rows"].items()}
    assert (purities["noun-default"], purities["verb-default"], purities["default"]) == (100, 50, 75)
    assert tables["words"]["rows"]["zebra, verb"]["remark"] == "not in the model"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,before,sense\nbass,a,1\n", "lacks 'after'"),
        ("word,before,after,gold\nbass,a,b,1\n", "--label-column"),
        ("word,before,after,sense\nbass,a,b,\n", "has a label"),
    ],
)
def test_a_table_that_cannot_be_scored(evaluate, tmp_path, text, cause):
    (tmp_path / "uses.csv").write_text(text)
    status, _, said = evaluate(tmp_path / "uses.csv")
    assert status == 1 and cause in said
