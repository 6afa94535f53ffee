"""`--encoder pretrained`, with a tiny encoder whose readings may be planted."""

import numpy as np
import pytest

import polyseme
from polyseme.analysis.word.method import method_of
from polyseme.contents import open_contents
from polyseme.encoders.pretrained.encoder import PretrainedEncoder
from polyseme.maths.vectors import unit
from polyseme.text.tokenised import GAP, PARAGRAPH
from polyseme_pipelines.build import close_stages, passages, sense_stages
from pretrained import write_tiny_encoder


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoders") / "tiny", num_hidden_layers=1)


@pytest.fixture
def planted(executor, monkeypatch):
    """A word means one thing after a word of even length, and another otherwise. No bag of words can see that."""

    def read_passages(self, passages):
        meanings = [len((["", *text[:start].split()])[-1]) % 2 for text, spans in passages for start, _ in spans]
        noise = np.random.default_rng(len(meanings)).normal(size=(len(meanings), self.width)) / 50
        return unit(np.eye(self.width)[meanings] + noise).astype(np.float32)

    monkeypatch.setattr(PretrainedEncoder, "read_passages", read_passages)
    monkeypatch.setattr(sense_stages, "MIN_USES", 102)


def test_passages_cover_the_text_and_hold_each_words_uses_as_written(built_contents):
    corpus, words = built_contents.corpus, built_contents.vocabulary.words[:200]
    edges = passages.passage_edges(corpus)
    assert (edges[0], edges[-1], np.diff(edges).max() <= 48) == (0, len(corpus.tokens), True)
    assert np.isin(np.flatnonzero(corpus.tokens & GAP >= PARAGRAPH), edges).all()

    selection = passages.select_uses(corpus, words, 30, 30)
    assert np.bincount(selection.words).tolist() == [30] * len(words)
    written = [text[start:end].lower() for text, spans in passages.texts_of(corpus, selection) for start, end in spans]
    assert written == [words[word] for word in selection.words]
    assert selection.passage_lengths.sum() < 3 * len(selection.places)
    assert min(np.ptp(selection.places[selection.words == word]) for word in range(200)) > len(corpus.tokens) / 4

    more = passages.select_uses(corpus, words, 30, 60)
    assert 30 <= np.bincount(more.words).min() < np.bincount(more.words).max() == 60
    assert len(more.places) / more.passage_lengths.sum() > len(selection.places) / selection.passage_lengths.sum()


def test_a_build_reads_with_the_real_network_and_resumes(build, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(close_stages, "_WORDS_IN_A_TASK", 1000)
    monkeypatch.setattr(close_stages, "BESIDE_BAGS", close_stages.Budget(4000, 10, 20))
    options = ("--encoder", tiny, "--work", tmp_path / "work")
    assert "Reading closely is" in build(*options)
    read = [folder for folder in build.executor.ran if folder.parent.name.startswith("close-")]
    assert len(read) > 1
    assert open_contents(build.out).parts["senses"].info["pretrained"].startswith("tiny@sha256-")
    assert str(tiny) not in (build.out / "manifest.json").read_text()

    (read[0] / "readings.npy").unlink()
    build(*options)
    assert build.executor.ran == read[:1]


def test_the_lines_that_were_read_keep_their_senses_through_a_renaming(build, tiny, planted, run):
    build("--encoder", tiny)
    contents, model = open_contents(build.out), polyseme.load(build.out)
    part = contents.by_uses.part
    word = next(word for word in contents.vocabulary.words if part.found(contents.query(word)).settled)
    uses = model.uses(word)
    even = uses["before"].map(lambda before: len(["", *before.split()][-1]) % 2)
    assert uses.groupby("sense").apply(lambda own: even[own.index].value_counts().max()).sum() > 0.85 * len(uses)
    assert [sense.count for sense in model.senses(word)] == uses["sense"].value_counts().tolist()
    assert "tiny@" in method_of(contents, word)

    model.rename(word, 1, "mine")
    assert model.uses(word)["sense"].equals(uses["sense"])
    assert "Give that folder" in run("reread", build.corpus, "--model", build.out)[2]


def test_a_build_with_bags_offers_the_pretrained_encoder(build):
    assert "--encoder pretrained reads the common words closely" in build("--dry-run")
