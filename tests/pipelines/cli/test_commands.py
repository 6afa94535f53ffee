import csv
import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import polyseme
from generated import TWO_SENSES, sentence_about
from polyseme_pipelines.export.tables import to_csv


def test_senses_prints_what_the_model_holds(run, built_folder, built_model):
    senses = built_model.senses(TWO_SENSES)
    status, output, _ = run("senses", "Bass", "--model", built_folder, "--json")
    assert status == 0
    found = [(sense["share"], sense["topics"], sense["neighbours"]) for sense in json.loads(output)]
    assert found == [(sense.share, sense.topics, sense.neighbours) for sense in senses]
    _, output, _ = run("senses", "bass", "--model", built_folder)
    assert len(senses) == 2
    assert all(sense.label in output and f"support     {sense.support:.2f}" in output for sense in senses)


def test_polysemous_prints_the_ranking(run, built_folder, built_model):
    assert run("polysemous", "--model", built_folder, "--by", "topics")[1].split()[1] == TWO_SENSES
    (first,) = json.loads(run("polysemous", "1", "--model", built_folder, "--json")[1])
    assert first["senses"] == len(built_model.senses(first["word"])) > 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["senses", "basss"], "Did you mean bass"),
        (["senses"], "Missing argument"),
        (["senses", "bass", "--colour"], "--colour"),
        (["tag", "bass", "no-such-file.txt"], "no-such-file.txt"),
    ],
)
def test_a_mistake_is_one_line(run, built_folder, arguments, cause):
    status, output, errors = run(*arguments, "--model", built_folder)
    assert status != 0 and output == ""
    assert cause in errors and len(errors.splitlines()) == 1


def test_tag_gives_every_use_a_row_and_keeps_text_as_text(run, built_folder, built_model, tmp_path):
    fishing, music = sentence_about("fish"), sentence_about("music", "BASS")
    file = tmp_path / "mine.jsonl"
    rows = [{"title": "=1+1", "text": f'@{fishing}, "{fishing}". No such word here.'}, {"title": "b", "text": music}]
    file.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    status, output, errors = run("tag", "bass", file, "--model", built_folder)
    tagged = list(csv.DictReader(io.StringIO(output)))
    assert status == 0 and "Tagged 3 uses" in errors
    assert [(row["title"], row["word"]) for row in tagged] == [("'=1+1", "bass"), ("'=1+1", "bass"), ("b", "BASS")]
    assert tagged[0]["before"].startswith("'@")
    expected = built_model.disambiguate_many(TWO_SENSES, [fishing, fishing, music]).argmax(axis=1) + 1
    assert [int(row["sense"]) for row in tagged] == expected.tolist() and expected[0] != expected[2]


@pytest.mark.parametrize("by", ["uses", "topics"])
def test_tag_prints_the_librarys_rows(run, built_model, tmp_path, by):
    rows = [{"text": "Commonaa bass.", "start": "=1"}, {"text": ""}, {"text": "Fishab bass", "start": "", "year": 1990}]
    (file := tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, rows)))
    output = run("tag", "bass,commonaa", file, "--word", "fishab", "--model", built_model.folder, "--by", by)[1]
    expected = built_model.tag(polyseme.read(file), ["bass", "commonaa", "fishab"], by=by)
    assert output == to_csv(expected, digits=15) and expected["document"].tolist() == [0, 0, 2, 2]


@pytest.mark.parametrize("query", ["bass", "zzz"])
def test_uses_prints_the_librarys_rows_in_batches(run, built_model, monkeypatch, query):
    monkeypatch.setattr("polyseme_pipelines.cli.words._USES_AT_ONCE", 250)
    status, output, said = run("uses", query, "--model", built_model.folder)
    expected = built_model.uses(query)
    printed = pd.read_csv(
        io.StringIO(output),
        dtype=expected.dtypes.to_dict(),
        keep_default_na=False,
        na_values=dict.fromkeys(["sense", "label", "annotation"], ""),
    )
    assert (status, said) == (0, f"{len(expected)} uses of {query}.\n")
    pd.testing.assert_frame_equal(printed, expected, atol=1e-3)


def test_a_console_that_lacks_a_words_letters_gets_escapes():
    command = [sys.executable, "-m", "polyseme_pipelines.cli", "senses", "α"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert done.stdout.startswith(rb"\u03b1 1:")
