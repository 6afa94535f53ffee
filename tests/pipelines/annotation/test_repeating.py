"""A study's own instructions, followed in an empty folder with an empty cache, give its numbers."""

import json
import shlex
import shutil
import zipfile

import pandas as pd
import pytest

import generated
import polyseme
from polyseme.storage.cache import CACHE_VARIABLE

WORD = generated.TWO_SENSES
QUICK = ("--dim", 8, "--epochs", 2, "--no-map", "--workers", 1)


@pytest.fixture
def follow(run, tmp_path, monkeypatch):
    """Unpacks an archive beside the given files, and runs the command in its method.txt."""

    def follow(archive, *files):
        shutil.unpack_archive(archive, elsewhere := tmp_path / "elsewhere")
        for file in files:
            shutil.move(file, elsewhere)
        monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "empty cache"))
        monkeypatch.chdir(elsewhere)
        (command,) = [line for line in (elsewhere / "method.txt").read_text("utf-8").splitlines() if line[:1] == " "]
        return run(*shlex.split(command)[1:])

    return follow


@pytest.mark.parametrize("encoder", ["own", "demo"])
def test_a_study_that_needs_its_encoder_and_reading_options_repeats(executor, run, follow, tmp_path, encoder):
    table = pd.DataFrame(generated.documents(32)).assign(id=range(32))
    table = table.assign(körper=table["text"], text=table["text"].str[::-1])
    table.to_csv(texts := tmp_path / "my texts.csv", sep=";", encoding="cp1252", index=False)
    table[["id"]].assign(year=range(1900, 1932)).to_csv(years := tmp_path / "years.csv", index=False)
    reading = ("--encoding", "cp1252", "--text-column", "körper", "--metadata", years, "--group-by", "subject")
    assert run("build", texts, *reading, "--encoder", encoder, "--seed", 3, *QUICK, "--out", tmp_path / "m")[0] == 0
    model = polyseme.load(tmp_path / "m")
    model.define(WORD, ["fish", "music"])
    model.annotate(WORD, (lines := model.to_annotate(WORD, 6)).assign(annotation=lines["subject"]), "AB")
    lines = model.to_annotate(WORD, 12, check=True, by="year", bins=[1900, 1911])
    model.annotate(WORD, lines.assign(annotation=lines["subject"]), "AB")
    archive = tmp_path / "study.zip"
    # With no comparison named, it has the periods that were checked.
    comparing = ("--by", "year", "--bins", "1900,1911") if encoder == "own" else ()
    assert run("export", WORD, "--model", model.folder, *comparing, "--out", archive)[0] == 0
    with zipfile.ZipFile(archive) as files:
        assert not any(tmp_path.name.encode() in files.read(name) for name in files.namelist())

    status, printed, said = follow(archive, texts, years)
    assert status == 0 and all(name in printed for name in ("lines", "accuracy", "timeline")), printed + said
    again = polyseme.load("repeated")
    pd.testing.assert_frame_equal(again.uses(WORD), model.uses(WORD))
    pd.testing.assert_frame_equal(again.accuracy(WORD), model.accuracy(WORD))
    pd.testing.assert_frame_equal(*(one.shares(WORD, "year", bins=[1900, 1911]) for one in (again, model)))

    published = pd.read_csv("timeline.csv")
    assert published["group"].nunique() == 2
    published.assign(share=published["share"].mask(published.index == 0, 2)).to_csv("timeline.csv", index=False)
    status, printed, _ = run("repeat", ".", "--out", "repeated")
    assert status == 1 and f"timeline.csv: {len(published) - 1} of {len(published)} rows" in printed
    assert "is a model already" in run("repeat", archive, texts.name, "--out", "repeated")[2]
    assert "--metadata years.csv" in run("repeat", archive, texts.name, "--out", "other")[2]


def test_a_word_with_no_entry_in_a_small_data_frame_repeats(executor, run, follow, tmp_path):
    frame = pd.DataFrame(generated.documents(8)).rename(columns={"text": "words"})
    polyseme.build(frame, tmp_path / "m", text_column="words", epochs=2, map=False, workers=1)
    archive = tmp_path / "study.zip"
    assert run("export", WORD, "--model", tmp_path / "m", "--out", archive)[0] == 0
    assert "Give the study's corpus" in follow(archive)[2]
    with zipfile.ZipFile(archive) as files:
        assert b"first build it in Python" in files.read("method.txt")
        polyseme.build(frame, "repeated", **json.loads(files.read("settings.json")), map=False, workers=1)
    assert run("repeat", ".", "--out", "repeated")[0] == 0


def test_what_is_no_study_is_refused(run, tmp_path):
    (file := tmp_path / "study.zip").write_text("no archive")
    assert "is not a study's archive" in run("repeat", file, "--out", tmp_path / "m")[2]
    assert "has no settings.json" in run("repeat", tmp_path, "--out", tmp_path / "m")[2]
