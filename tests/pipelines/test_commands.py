import csv
import io
import json

import pytest

from generated import TWO_SENSES, sentence_about


def test_senses_prints_what_the_model_holds(run, built_folder, built_model):
    senses = built_model.senses(TWO_SENSES)
    status, output, _ = run("senses", "Bass", "--model", built_folder, "--json")
    assert status == 0
    found = [(sense["share"], sense["topics"], sense["neighbours"]) for sense in json.loads(output)]
    assert found == [(sense.share, sense.topics, sense.neighbours) for sense in senses]
    _, output, _ = run("senses", "bass", "--model", built_folder)
    assert all(sense.label in output and f"support     {sense.support:.2f}" in output for sense in senses)


def test_polysemous_prints_the_ranking(run, built_folder):
    assert run("polysemous", "--model", built_folder)[1].split()[1] == TWO_SENSES
    assert json.loads(run("polysemous", "1", "--model", built_folder, "--json")[1])[0]["senses"] == 2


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
