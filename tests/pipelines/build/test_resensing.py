"""`polyseme reread`, and the senses that `polyseme refresh` finds anew."""

import shutil

import pytest

import generated
import polyseme
from polyseme.contents import open_contents
from polyseme.errors import ModelWarning
from polyseme.model import contents_of
from polyseme.senses.drafts import survey
from polyseme.senses.finding import finder


def test_rereading_gives_what_a_build_with_text_has_and_takes_it_away_again(
    build, run, assert_same_arrays, tmp_path, few_drafts
):
    few_drafts(100)
    build("--no-text")
    shutil.copytree(build.out, tmp_path / "without")
    assert run("reread", build.corpus, "--model", build.out)[0] == 0
    assert_same_arrays(build.out, build.shared())
    assert run("reread", build.corpus, "--model", build.out, "--no-text")[0] == 0
    assert_same_arrays(build.out, tmp_path / "without", ("trained", "derived", "senses"))
    assert not list(build.out.glob("corpus*"))
    assert build.beside == ["model"]


def test_the_smallest_model_keeps_its_senses_compressed(build, corpus_file, monkeypatch):
    monkeypatch.setattr(survey, "LEAST_USES", 600)
    build(*generated.BUILD_OPTIONS, "--precision", "int4", "--no-text", corpus=corpus_file)
    small = polyseme.load(build.out)
    assert not list(build.out.glob("senses-*/cluster*"))
    assert small.polysemous(1)["word"].tolist() == [generated.TWO_SENSES]
    sentences = [generated.sentence_about(subject) for subject in ("fish", "music")]
    assert sorted(small.disambiguate_many(generated.TWO_SENSES, sentences).argmax(axis=1)) == [0, 1]


def test_other_text_is_refused(build, run, contents, tmp_path):
    build.copy()
    before = contents(build.out)
    status, _, said = run("reread", generated.write_corpus(tmp_path / "other.jsonl", 8), "--model", build.out)
    assert (status, "built from 28,800 words, and these files have 4,800" in said) == (1, True)
    assert contents(build.out) == before


@pytest.mark.parametrize("text", ["--text", "--no-text"])
def test_format_1_gains_senses_by_uses_and_keeps_all_that_it_had(
    format_1_copy, corpus_file, executor, run, monkeypatch, few_drafts, text
):
    monkeypatch.setattr(survey, "LEAST_USES", 1200)
    few_drafts(750)
    monkeypatch.setattr("polyseme_pipelines.build.deriving.add_map", lambda folder: None)
    before = polyseme.load(format_1_copy).senses("bass")
    status, _, said = run("reread", corpus_file, "--model", format_1_copy, text)
    model = polyseme.load(format_1_copy)
    opened = contents_of(model)
    assert (status, opened.kinds, opened.tokeniser.version, opened.problems) == (0, ["uses", "topics"], 1, [])
    assert [(one.label, one.share) for one in model.senses("bass", by="topics")] == [
        (one.label, one.share) for one in before
    ]
    if text == "--text":
        assert len(model.uses("bass")) == 635
    else:
        assert "none of the corpus's sentences" in said and not list(format_1_copy.rglob("*example*"))


@pytest.mark.parametrize("cause", ["a newer method", "damage"])
def test_a_refresh_finds_senses_again(build, run, monkeypatch, cause):
    build.copy()
    if cause == "damage":
        (build.out / "senses-2" / "usual.npy").unlink()
    else:
        monkeypatch.setattr(finder, "CLUSTERING_VERSION", finder.CLUSTERING_VERSION + 1)
    with pytest.warns(ModelWarning, match="polyseme refresh"):
        polyseme.load(build.out)
    assert run("refresh", build.out)[0] == 0
    model = open_contents(build.out)
    assert (model.by, model.problems) == ("uses", [])
