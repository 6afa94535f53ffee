import csv
import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from generated import TWO_SENSES, sentence_about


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
        (["label", "bass", "no-such-file.txt"], "no-such-file.txt"),
    ],
)
def test_a_mistake_is_one_line(run, built_folder, arguments, cause):
    status, output, errors = run(*arguments, "--model", built_folder)
    assert status != 0 and output == ""
    assert cause in errors and len(errors.splitlines()) == 1


def test_label_gives_every_occurrence_a_row_and_keeps_text_as_text(run, built_folder, built_model, tmp_path):
    fishing, music = sentence_about("fish"), sentence_about("music", "BASS")
    file = tmp_path / "mine.jsonl"
    rows = [{"title": "=1+1", "text": f'@{fishing}, "{fishing}". No such word here.'}, {"title": "b", "text": music}]
    file.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    status, output, errors = run("label", "bass", file, "--model", built_folder)
    labelled = list(csv.DictReader(io.StringIO(output)))
    assert status == 0 and "Labelled 3 occurrences" in errors
    assert [(row["document"], row["word"]) for row in labelled] == [("'=1+1", "bass"), ("'=1+1", "bass"), ("b", "BASS")]
    assert labelled[0]["before"].startswith("'@")
    expected = built_model.disambiguate_many(TWO_SENSES, [fishing, fishing, music]).argmax(axis=1) + 1
    assert [int(row["sense"]) for row in labelled] == expected.tolist() and expected[0] != expected[2]


def test_label_takes_several_words_and_puts_new_columns_after_the_released_ones(run, built_folder, tmp_path):
    rows = [{"text": "Commonaa bass.", "start": "=1"}, {"text": ""}, {"text": "Fishab bass", "start": "", "year": 1990}]
    (file := tmp_path / "mine.jsonl").write_text("\n".join(map(json.dumps, rows)))
    output = run("label", "bass,commonaa", file, "--word", "fishab", "--model", built_folder, "--by", "topics")[1]
    header, *lines = csv.reader(io.StringIO(output))
    assert header[:8] == ["document", "before", "word", "after", "sense", "label", "p1", "p2"]
    assert header[8:] == ["query", "row", "start", "end", "start_metadata", "year"]
    assert [line[8:] for line in lines] == [
        ["commonaa", "0", "0", "8", "'=1", ""],
        ["bass", "0", "9", "13", "'=1", ""],
        ["fishab", "2", "0", "6", "", "1990"],
        ["bass", "2", "7", "11", "", "1990"],
    ]
    assert lines[0][6:8] == ["1.000", ""]


@pytest.mark.parametrize("query", ["bass", "zzz"])
def test_uses_prints_the_librarys_rows_in_batches(run, built_model, monkeypatch, query):
    monkeypatch.setattr("polyseme_pipelines.cli.uses._USES_AT_ONCE", 250)
    status, output, said = run("uses", query, "--model", built_model.folder)
    expected = built_model.uses(query)
    printed = pd.read_csv(
        io.StringIO(output), dtype=expected.dtypes.to_dict(), keep_default_na=False, na_values={"sense": ""}
    )
    assert (status, said) == (0, f"{len(expected)} uses of {query}.\n")
    pd.testing.assert_frame_equal(printed, expected, atol=1e-3)


def test_a_console_that_lacks_a_words_letters_gets_escapes():
    command = [sys.executable, "-m", "polyseme_pipelines.cli", "senses", "α"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert done.stdout.startswith(rb"\u03b1 1:")
