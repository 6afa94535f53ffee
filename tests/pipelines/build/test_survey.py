"""A build with a pretrained encoder, here a tiny one."""

import numpy as np
import pytest

import polyseme
from polyseme.analysis.word.method import method_of
from polyseme.analysis.word.polysemous import unfinished_ranking
from polyseme.contents import open_contents
from polyseme.encoders.pretrained.encoder import PretrainedEncoder
from polyseme.encoders.pretrained.network import Network
from polyseme.errors import ModelWarning
from polyseme.senses.drafts import draft, survey
from polyseme.storage.cache import CACHE_VARIABLE
from polyseme_pipelines.build import resensing, sense_stages
from polyseme_pipelines.build import run as building
from pretrained import write_tiny_encoder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoders") / "tiny", num_hidden_layers=1)


@pytest.fixture
def read(executor, monkeypatch, tmp_path):
    """How many uses were read in each call. A word means one thing after a word of even length, and else another."""
    sizes, read = [], PretrainedEncoder.read

    def vectors(self, passages):
        meanings = [len((["", *text[:start].split()])[-1]) % 2 for text, spans in passages for start, _ in spans]
        return np.eye(32, dtype=np.float32)[meanings]

    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(survey, "LEAST_USES", 90)
    monkeypatch.setattr(Network, "vectors", vectors)
    monkeypatch.setattr(PretrainedEncoder, "read", lambda *given: sizes.append(given[2].size) or read(*given))
    monkeypatch.setattr(draft.Drafter, "limit", 0.5)
    monkeypatch.setattr(sense_stages, "_USES_READ_IN_A_TASK", 200)
    return sizes


def test_a_build_reads_with_the_real_network_and_records_no_path(build, tiny, monkeypatch):
    monkeypatch.setattr(survey, "LEAST_USES", 95)
    monkeypatch.setattr(draft, "_ORDINARY_WORDS_IF_SLOW", 4)
    assert "Reading the common words is" in build("--encoder", tiny)
    assert "tiny@sha256-" in method_of(open_contents(build.out), "bass")
    assert str(tiny) not in (build.out / "manifest.json").read_text()


def test_the_survey_resumes_and_leaves_its_readings_for_the_pages(build, tiny, read, tmp_path):
    build(*(options := ("--encoder", tiny, "--work", tmp_path / "work")))
    files = sorted((tmp_path / "work").glob("*/readings-*/0*/readings.npy"))
    assert len(files) == len(read) > 2
    files[0].unlink()
    read.clear()
    build(*options)
    assert read == [200]

    model = polyseme.load(build.out)
    uses = model.uses(model.polysemous(1)["word"][0])
    even = uses["before"].str.rpartition(".")[2].map(lambda before: len(["", *before.split()][-1]) % 2)
    assert (uses.groupby("sense")["start"].size() > 0).sum() == 2 and (even.groupby(uses["sense"]).nunique() == 1).all()
    assert read == [200]


def test_a_model_opens_before_its_survey_and_has_the_same_senses_after_it(build, tiny, read, run, monkeypatch):
    monkeypatch.setattr(building, "survey_model", lambda *_: None)
    build("--encoder", tiny)
    early = polyseme.load(build.out)
    with pytest.warns(ModelWarning, match="none is ranked yet"):
        assert early.polysemous().empty
    assert run("refresh", build.out)[0] == 0
    later = polyseme.load(build.out)
    word = later.polysemous(1)["word"][0]
    assert [(one.id, one.count) for one in later.senses(word)] == [(one.id, one.count) for one in early.senses(word)]


def test_the_commonest_words_are_ranked_early_and_no_sentence_is_read_twice(
    build, tiny, read, run, monkeypatch, assert_same_arrays, tmp_path
):
    monkeypatch.setattr(sense_stages, "_TASKS_IN_EARLY_ROUNDS", ())
    monkeypatch.setattr(sense_stages, "_WORDS_IN_A_TASK", 12)
    build("--encoder", tiny)
    at_once, uses = build.out.rename(tmp_path / "at-once"), sum(read)
    read.clear()
    monkeypatch.setattr(sense_stages, "_TASKS_IN_EARLY_ROUNDS", (1, 2))
    notes, publish = [], resensing.publish_parts

    def publish_and_look(folder, *given):
        publish(folder, *given)
        notes.append((unfinished_ranking(open_contents(folder)), sum(read)))

    monkeypatch.setattr(resensing, "publish_parts", publish_and_look)
    build("--encoder", tiny)
    (first, second, last), counts = zip(*notes, strict=True)
    assert first.startswith("Only the 12 commonest") and second.startswith("Only the 24 commonest") and not last
    assert counts[0] < counts[2] == uses
    assert_same_arrays(build.out, at_once)


def test_without_its_text_a_model_leaves_no_readings_in_the_cache(build, tiny, read, run, tmp_path, few_drafts):
    few_drafts(90)
    build("--encoder", tiny)
    assert list((tmp_path / "cache").rglob("*.sqlite"))
    assert run("reread", build.corpus, "--model", build.out, "--no-text")[0] == 0
    assert not list((tmp_path / "cache").rglob("*.sqlite"))
    assert len(polyseme.load(build.out).polysemous())


def test_a_build_with_bags_offers_the_pretrained_encoder(build):
    assert "--encoder pretrained takes longer" in build("--dry-run")
